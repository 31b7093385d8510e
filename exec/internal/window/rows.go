// Package window computes window functions over rows that are already sorted into partitions. The rows come in blocks:
// one if they fit in memory, and otherwise many, of which only those at the ends of the current frame are loaded.
//
// Rows are numbered across all blocks. Inside the package an error is a panic with a *sqlerr.Error.
package window

import (
	"context"
	"slices"
	"sort"

	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Block is some consecutive rows, at least one.
type Block struct {
	// Tied has the number of leading keys in which each row ties with the one before, be that in the previous block.
	Tied []uint16
	// Column returns one of the rows' columns, flat and in order, for the caller to keep.
	Column func(plan.Expr) *vector.Vector
}

// Rows describes sorted rows. It is for one goroutine at a time.
type Rows struct {
	ctx    context.Context
	places []place
	blocks recent[*block]
	latest int // the block last looked for
}

// place says where a block lies, and how far its first and last partition and group of peers reach beyond it.
type place struct {
	span
	partitionReach, peerReach span
	// firstGroup numbers the first row's group of peers, and partitionGroup the first group of its partition.
	firstGroup, partitionGroup int
}

// block is a loaded Block.
type block struct {
	*place
	column func(plan.Expr) *vector.Vector
	// partitions and peers list where each partition and each group of peers starts, and where the last one ends.
	partitions, peers []int
	// partitionOf and peersOf index those lists by the row's place in the block.
	partitionOf, peersOf []uint32
}

// BytesPerRow is about the memory that a loaded block and one call's frames take.
const BytesPerRow = 32

// NewRows finds the partitions and peers of so many blocks, which load gives as often as it is asked.
func NewRows(ctx context.Context, blocks int, load func(int) (Block, error), partitionKeys, allKeys int) (r *Rows, err error) {
	defer sqlerr.Recover(&err)
	r = &Rows{ctx: ctx, places: make([]place, blocks)}
	loaded := func(number int) Block {
		sqlerr.Check(context.Cause(ctx))
		b, err := load(number)
		sqlerr.Check(err)
		return b
	}
	r.survey(func(number int) []uint16 { return loaded(number).Tied }, partitionKeys, allKeys)
	r.blocks.make = func(number int) *block {
		given := loaded(number)
		b := &block{place: &r.places[number], column: given.Column}
		b.partitions, b.partitionOf = runs(given.Tied, partitionKeys, b.from, b.partitionReach)
		b.peers, b.peersOf = runs(given.Tied, allKeys, b.from, b.peerReach)
		return b
	}
	return r, nil
}

// survey fills in the places.
func (r *Rows) survey(tiedOf func(int) []uint16, partitionKeys, allKeys int) {
	var row, partition, peers, group, partitionGroup int
	openPartitions, openPeers := 0, 0 // the first blocks whose reach has no end yet
	for number := range r.places {
		for i, keys := range tiedOf(number) {
			if row > 0 && int(keys) < allKeys {
				for peers, group = row, group+1; openPeers < number; openPeers++ {
					r.places[openPeers].peerReach.to = row
				}
			}
			if row > 0 && int(keys) < partitionKeys {
				for partition, partitionGroup = row, group; openPartitions < number; openPartitions++ {
					r.places[openPartitions].partitionReach.to = row
				}
			}
			if i == 0 {
				r.places[number] = place{span{from: row}, span{from: partition}, span{from: peers}, group, partitionGroup}
			}
			row++
		}
		r.places[number].to = row
	}
	for ; openPeers < len(r.places); openPeers++ {
		r.places[openPeers].peerReach.to = row
	}
	for ; openPartitions < len(r.places); openPartitions++ {
		r.places[openPartitions].partitionReach.to = row
	}
}

// runs finds the runs of a block's rows that tie in so many keys.
func runs(tied []uint16, keys, first int, reach span) (starts []int, runOf []uint32) {
	starts, runOf = []int{reach.from}, make([]uint32, len(tied))
	for i := 1; i < len(tied); i++ {
		if int(tied[i]) < keys {
			starts = append(starts, first+i)
		}
		runOf[i] = uint32(len(starts) - 1)
	}
	return append(starts, reach.to), runOf
}

func (r *Rows) count() int { return r.places[len(r.places)-1].to }

// blockOf returns the number of the block that has a row.
func (r *Rows) blockOf(row int) int {
	if p := &r.places[r.latest]; row < p.from || row >= p.to {
		r.latest = sort.Search(len(r.places), func(number int) bool { return r.places[number].to > row })
	}
	return r.latest
}

// groupStart returns the first row of a group of peers, or the end of all rows.
func (r *Rows) groupStart(near *block, group int) int {
	if group = max(group, 0); group < near.firstGroup || group >= near.firstGroup+len(near.peers) {
		near = r.blocks.of(sort.Search(len(r.places), func(number int) bool { return r.places[number].firstGroup > group }) - 1)
	}
	return near.peers[min(group-near.firstGroup, len(near.peers)-1)]
}

// span is the rows in [from, to).
type span struct{ from, to int }

func (s span) size() int { return max(s.to-s.from, 0) }

func (s span) within(other span) span { return span{max(s.from, other.from), min(s.to, other.to)} }

func (b *block) partition(row int) span {
	at := b.partitionOf[row-b.from]
	return span{b.partitions[at], b.partitions[at+1]}
}

func (b *block) peerGroup(row int) span {
	at := b.peersOf[row-b.from]
	return span{b.peers[at], b.peers[at+1]}
}

// group numbers a row's group of peers.
func (b *block) group(row int) int { return b.firstGroup + int(b.peersOf[row-b.from]) }

// RecentBlocks is how many blocks stay loaded: more than a row, its frame and what that excludes can touch.
const RecentBlocks = 8

// recent keeps what was made for the blocks last used.
type recent[T any] struct {
	make    func(number int) T
	numbers []int // the latest first
	values  []T
}

func (c *recent[T]) of(number int) T {
	if len(c.numbers) > 0 && c.numbers[0] == number {
		return c.values[0]
	}
	at := slices.Index(c.numbers, number)
	if at < 0 {
		kept := min(len(c.numbers), RecentBlocks-1)
		at, c.numbers, c.values = kept, append(c.numbers[:kept], number), append(c.values[:kept], c.make(number))
	}
	value := c.values[at]
	copy(c.numbers[1:], c.numbers[:at])
	copy(c.values[1:], c.values[:at])
	c.numbers[0], c.values[0] = number, value
	return value
}
