package table

import (
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/vector"
)

const (
	// bitmapBytes is what a bitmap and its entry in a map take when it is empty.
	bitmapBytes = 256
	// measureEvery is how many positions are reserved at a guess of guessedBytes each, since measuring visits every bitmap.
	measureEvery, guessedBytes = 1 << 16, 4
)

// Positions has row numbers by the path of their data file.
type Positions map[string]*roaring64.Bitmap

// Count returns how many positions a file has.
func (p Positions) Count(path string) int64 {
	if p[path] == nil {
		return 0
	}
	return int64(p[path].GetCardinality())
}

// heldBytes allows for the room that a bitmap's arrays have to grow in.
func heldBytes(bitmap *roaring64.Bitmap) int64 {
	return bitmapBytes + int64(bitmap.GetSizeInBytes())*3/2
}

// Collector gathers Positions, in any order, and keeps them reserved. It is for one goroutine at a time.
type Collector struct {
	Positions Positions

	added      int64
	measuredAt int64 // what added was then
	measured   int64
	memory     *mem.Reservation
	flat       *vector.Vector
	run        []uint64
}

// NewCollector returns an empty collector.
func NewCollector(memory *mem.Reservation) *Collector {
	return &Collector{Positions: Positions{}, memory: memory, flat: vector.New(types.BigInt)}
}

// Add takes a column of paths and one of positions. It skips the rows whose position is NULL.
func (c *Collector) Add(paths, positions *vector.Vector) error {
	positions = positions.Flat(c.flat)
	values := vector.Values[int64](positions)
	for from, to := 0, 0; from < paths.Len(); from = to {
		to = from + 1
		if positions.IsNull(from) {
			continue
		}
		to = endOfRun(paths, positions, from)
		c.run = vector.Sized(c.run, to-from)
		for i, position := range values[from:to] {
			c.run[i] = uint64(position)
		}
		entries, row := paths.Locate(from)
		c.bitmapOf(entries.Text(row)).AddMany(c.run)
		c.added += int64(to - from)
	}
	if c.added-c.measuredAt > measureEvery+int64(len(c.Positions)) {
		c.measure()
	}
	return c.memory.Resize(c.measured + (c.added-c.measuredAt)*guessedBytes)
}

// endOfRun returns the first row after from that has no position, or may have another path.
func endOfRun(paths, positions *vector.Vector, from int) int {
	to := from + 1
	if _, codes := paths.Dictionary(); !paths.IsFlat() {
		for to < len(codes) && codes[to] == codes[from] && !positions.IsNull(to) {
			to++
		}
		return to
	}
	for to < paths.Len() && !positions.IsNull(to) && paths.Text(to) == paths.Text(from) {
		to++
	}
	return to
}

func (c *Collector) bitmapOf(path string) *roaring64.Bitmap {
	bitmap := c.Positions[path]
	if bitmap == nil {
		bitmap = roaring64.New()
		c.Positions[strings.Clone(path)], c.measured = bitmap, c.measured+bitmapBytes+int64(len(path))
	}
	return bitmap
}

func (c *Collector) measure() {
	c.measured, c.measuredAt = 0, c.added
	for path, bitmap := range c.Positions {
		c.measured += heldBytes(bitmap) + int64(len(path))
	}
}

// Absorb moves all of another collector's positions into this one.
func (c *Collector) Absorb(other *Collector) error {
	for path, bitmap := range other.Positions {
		c.bitmapOf(path).Or(bitmap)
		delete(other.Positions, path)
	}
	other.memory.Release()
	c.added += other.added
	c.measure()
	return c.memory.Resize(c.measured)
}

// Repeats reports whether any position was given twice.
func (c *Collector) Repeats() bool {
	var distinct int64
	for path := range c.Positions {
		distinct += c.Positions.Count(path)
	}
	return distinct < c.added
}
