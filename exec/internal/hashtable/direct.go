package hashtable

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

const (
	// maxDirectCells bounds the cache. Only the cells in use need to fit the processor's.
	maxDirectCells = 1 << 20
	// cellsPerRow is how many cells may be cleared for each row that the last layout served.
	cellsPerRow = 32
	// retryBatches is how long keys that did not suit are left alone.
	retryBatches = 16
)

// directCache remembers the group of each combination of dictionary codes and small integers, so that most rows
// need no hashing or comparing. It starts anew when a dictionary changes or an integer falls out of range.
type directCache struct {
	domains []domain
	groups  []uint32 // one more than the group, or 0
	served  int
	rest    int

	cells, missed, missedGroups []uint32
	missedKeys                  []*vector.Vector
}

// domain numbers the values of one key: by their codes, or as integers from low, with NULL last.
type domain struct {
	entries *vector.Vector
	// twin is one more than an earlier key that has the same codes, as the columns of one joined row do, or 0.
	twin int
	low  int64
	size uint32
}

// assign does the work of Groups.Assign with slow for what it has not seen, or returns false.
func (c *directCache) assign(keys []*vector.Vector, groups []uint32, slow func([]*vector.Vector, []uint32)) bool {
	c.served += len(groups)
	if c.rest > 0 || len(groups) == 0 {
		c.rest = max(c.rest-1, 0)
		return false
	}
	if located := c.locate(keys, len(groups)) || c.arrange(keys) && c.locate(keys, len(groups)); !located {
		c.rest = retryBatches
		return false
	}
	c.missed = c.missed[:0]
	cells, cache := c.cells[:len(groups)], c.groups
	for row, cell := range cells {
		group := cache[cell]
		groups[row] = group - 1
		if group == 0 {
			cache[cell], c.missed = awaited, append(c.missed, uint32(row))
		}
	}
	if len(c.missed) == 0 {
		return true
	}
	c.missedKeys, c.missedGroups = vector.Sized(c.missedKeys, len(keys)), vector.Sized(c.missedGroups, len(c.missed))
	for i, key := range keys {
		vector.Scratch(&c.missedKeys[i], key.Type()).Take(key, c.missed)
	}
	slow(c.missedKeys, c.missedGroups)
	for i, row := range c.missed {
		cache[cells[row]] = c.missedGroups[i] + 1
	}
	for row, cell := range cells {
		groups[row] = cache[cell] - 1
	}
	return true
}

// awaited marks a cell whose group an earlier row of the batch is about to find.
const awaited = ^uint32(0)

func sameCodes(a, b *vector.Vector) bool {
	entries, codes := a.Dictionary()
	_, others := b.Dictionary()
	return entries != nil && len(codes) == len(others) && (&codes[0] == &others[0] || slices.Equal(codes, others))
}

// arrange lays the cache out for the given keys, if they suit.
func (c *directCache) arrange(keys []*vector.Vector) bool {
	domains, cells := make([]domain, len(keys)), 1
	for i, key := range keys {
		d, ok := domainOf(key)
		if d.twin = 1 + slices.IndexFunc(keys[:i], func(other *vector.Vector) bool { return sameCodes(key, other) }); d.twin > 0 {
			d.size = 1
		}
		if cells *= int(d.size); !ok || cells > min(maxDirectCells, cellsPerRow*c.served) {
			return false
		}
		domains[i] = d
	}
	c.domains, c.groups, c.served = domains, vector.Sized(c.groups, cells), 0
	clear(c.groups)
	return true
}

func domainOf(key *vector.Vector) (domain, bool) {
	if entries, _ := key.Dictionary(); entries != nil {
		return domain{entries: entries, size: uint32(entries.Len())}, entries.Len() <= maxDirectCells
	}
	if key.Layout() == types.LayoutBool {
		return domain{size: 3}, true
	}
	low, high, ok := IntegerRange(key)
	span := uint64(high) - uint64(low)
	if !ok || span > maxDirectCells {
		return domain{}, false
	}
	// Leave room on both sides, since the next batches will have other extremes. Wrapping around does no harm.
	margin := int64(span/4 + 1)
	return domain{low: low - margin, size: uint32(span) + 2*uint32(margin) + 2}, true
}

// locate computes each row's cell, or reports that the layout does not cover the keys.
func (c *directCache) locate(keys []*vector.Vector, rows int) bool {
	if c.domains == nil {
		return false
	}
	c.cells = vector.Sized(c.cells, rows)
	cells := c.cells
	clear(cells)
	for i, key := range keys {
		d := c.domains[i]
		entries, codes := key.Dictionary()
		switch {
		case entries != d.entries, d.twin > 0 && !sameCodes(key, keys[d.twin-1]):
			return false
		case d.twin > 0:
		case entries != nil:
			for row, code := range codes[:len(cells)] {
				cells[row] = cells[row]*d.size + code
			}
		case key.Layout() == types.LayoutBool:
			for row, value := range vector.Values[bool](key) {
				cells[row] = cells[row]*d.size + uint32(max(vector.Bit(value), 2*vector.Bit(key.IsNull(row))))
			}
		case key.Layout() == types.LayoutInt32 && !locateIntegers[int32](cells, key, d),
			key.Layout() == types.LayoutInt64 && !locateIntegers[int64](cells, key, d):
			return false
		}
	}
	return true
}

func locateIntegers[T int32 | int64](cells []uint32, key *vector.Vector, d domain) bool {
	null, validity := uint64(d.size-1), key.Validity()
	for row, value := range vector.Values[T](key)[:len(cells)] {
		offset := uint64(int64(value) - d.low)
		if len(validity) > 0 && !validity.Has(row) {
			offset = null
		} else if offset >= null {
			return false
		}
		cells[row] = cells[row]*d.size + uint32(offset)
	}
	return true
}

// IntegerRange returns the least and greatest value of a flat vector, if it is stored as integers and has any.
func IntegerRange(v *vector.Vector) (low, high int64, ok bool) {
	switch v.Layout() {
	case types.LayoutInt32:
		return extremes[int32](v)
	case types.LayoutInt64:
		return extremes[int64](v)
	}
	return 0, 0, false
}

func extremes[T int32 | int64](v *vector.Vector) (low, high int64, ok bool) {
	low, high = 1<<63-1, -1<<63
	validity := v.Validity()
	for row, value := range vector.Values[T](v) {
		if len(validity) == 0 || validity.Has(row) {
			low, high = min(low, int64(value)), max(high, int64(value))
		}
	}
	return low, high, low <= high
}
