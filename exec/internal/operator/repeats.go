package operator

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tarn-sql/tarn/exec/internal/hashtable"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

const (
	// freeSetBatches is the size, in batches, to which a set grows whether or not it pays.
	freeSetBatches = 64
	// cachedSetRows is the most rows whose repeats are found with one set.
	cachedSetRows = 1 << 17
)

// repeatFilter drops the rows that a DISTINCT aggregate has had for their group. A large set misses the cache for
// each row, and workers' sets would have to be merged, so it grows only in step with the rows that are kept, and lets
// the others pass for withoutRepeats. The kept rows thus never take much more memory than a full set would.
type repeatFilter struct {
	seen *hashtable.Groups // each row after its group's number
	// missed says that the kept rows may have repeats.
	missed bool

	picked                  picker
	numbers, unseen, groups []uint32
}

func newRepeatFilter(columns []types.Type) *repeatFilter {
	return &repeatFilter{
		seen: hashtable.NewGroups(append([]types.Type{types.Integer}, columns...)), picked: picker{indexes: firstIndexes(len(columns))},
	}
}

func (f *repeatFilter) size() int64 { return f.seen.Size() }

// thin returns the rows to keep and their groups, borrowed until the next call.
func (f *repeatFilter) thin(groups []uint32, rows *vector.Batch, keptBytes int64) ([]uint32, *vector.Batch) {
	known := f.seen.Len()
	if known > freeSetBatches*len(groups) && 2*f.size() > keptBytes {
		f.missed = true
		return groups, rows
	}
	f.numbers = vector.Sized(f.numbers, len(groups))
	f.seen.Assign(append([]*vector.Vector{numbersOf(groups)}, rows.Columns...), f.numbers)
	f.unseen = appendFirsts(f.unseen[:0], f.numbers, known, f.seen.Len())
	f.groups = vector.Sized(f.groups, len(f.unseen))
	vector.Gather(f.groups, groups, f.unseen)
	return f.groups, f.picked.pick(rows, f.unseen, len(f.unseen) == len(groups))
}

// appendFirsts appends, in order, the place at which each of the numbers in [from, to) first occurs.
func appendFirsts(places, numbers []uint32, from, to int) []uint32 {
	met := make([]bool, to-from)
	for place := 0; from < to && place < len(numbers); place++ {
		if at := int(numbers[place]) - from; at >= 0 && !met[at] {
			met[at], places = true, append(places, uint32(place))
		}
	}
	return places
}

// withoutRepeats returns the first of each group's equal rows, and moves the groups' ends to match.
// Many rows are divided by hash, so that each set stays in the cache, and the cores share them.
func withoutRepeats(rows *vector.Batch, ends []int) (*vector.Batch, error) {
	keys := rows
	if len(ends) > 1 || len(rows.Columns) == 0 {
		keys = &vector.Batch{Rows: rows.Rows, Columns: append([]*vector.Vector{numbersOf(groupsEnding(ends))}, rows.Columns...)}
	}
	parts := []vector.Selection{vector.Identity(min(rows.Rows, cachedSetRows))}
	if rows.Rows > cachedSetRows {
		parts, _ = firstRadix.router(firstIndexes(len(keys.Columns)))(keys) // hashing cannot fail
	}
	isFirst := make([]bool, rows.Rows)
	var workers errgroup.Group
	for share := range slices.Chunk(parts, 1+(len(parts)-1)/runtime.GOMAXPROCS(0)) {
		workers.Go(func() (err error) {
			defer sqlerr.Recover(&err)
			markFirsts(isFirst, keys, share)
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	firsts, count, row := make([]uint32, rows.Rows+1), 0, 0
	for group, end := range ends {
		for ; row < end; row++ {
			firsts[count] = uint32(row)
			count += vector.Bit(isFirst[row])
		}
		ends[group] = count
	}
	return (&picker{indexes: firstIndexes(len(rows.Columns))}).pick(rows, firsts[:count], count == rows.Rows), nil
}

// markFirsts marks the rows of each part whose keys no earlier row of it has.
func markFirsts(isFirst []bool, keys *vector.Batch, parts []vector.Selection) {
	var columns []types.Type
	for _, key := range keys.Columns {
		columns = append(columns, key.Type())
	}
	seen, picked := hashtable.NewGroups(columns), picker{indexes: firstIndexes(len(columns))}
	var numbers, places []uint32
	for _, part := range parts {
		seen.Reset()
		for rows := range slices.Chunk(part, vector.BatchRows) {
			known := seen.Len()
			numbers = vector.Sized(numbers, len(rows))
			seen.Assign(picked.pick(keys, rows, false).Columns, numbers)
			places = appendFirsts(places[:0], numbers, known, seen.Len())
			for _, place := range places {
				isFirst[rows[place]] = true
			}
		}
	}
}
