package operator

import (
	"slices"
	"sync"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

const (
	// A block is put in order while it is still in the cache, unless it must be larger to give many groups long runs.
	blockRows  = 32 << 10
	blockBytes = 1 << 20
	// longRun is the length from which copying a run beats picking its rows.
	longRun  = 16
	runBytes = 24
)

// groupedRows keeps the rows of each group in the order in which they came. They lie in blocks that are sorted by
// group and never change, so a group is a chain of runs, and merging groups copies no rows.
type groupedRows struct {
	columns []types.Type
	runs    []run
	latest  []uint32 // one more than the index of each group's latest run, or 0
	bytes   int64    // of the rows in runs

	sealing    sync.Mutex // several partitions merge from one worker's table at once
	open       *vector.Batch
	openGroups []uint32
	places     []uint32 // zero for each group, except while sealing
}

type run struct {
	block              *block
	from, to, previous uint32
}

type block struct {
	vector.Batch
	rowBytes int64
}

func newGroupedRows(columns []types.Type) *groupedRows {
	return &groupedRows{columns: columns, open: vector.NewBatch(columns)}
}

func (g *groupedRows) grow(groups int) {
	g.latest = append(g.latest, make([]uint32, groups-len(g.latest))...)
}

func (g *groupedRows) size() int64 {
	return int64(runBytes*cap(g.runs)+4*(cap(g.latest)+cap(g.openGroups)+cap(g.places))) + g.open.Size() + g.bytes
}

func (g *groupedRows) add(groups []uint32, rows *vector.Batch) {
	g.open.AppendAll(rows)
	g.openGroups = append(g.openGroups, groups...)
	scale := 1 + len(g.latest)*longRun/blockRows
	if g.open.Rows >= scale*blockRows || g.open.Rows*g.open.RowBytes() >= scale*blockBytes {
		g.seal()
	}
}

// link puts a run at the end of a group.
func (g *groupedRows) link(group uint32, r run) {
	g.bytes += int64(r.to-r.from) * r.block.rowBytes
	if r.previous = g.latest[group]; r.previous != 0 {
		if before := &g.runs[r.previous-1]; before.block == r.block && before.to == r.from {
			before.to = r.to
			return
		}
	}
	g.runs = append(g.runs, r)
	g.latest[group] = uint32(len(g.runs))
}

// seal makes a block of the open rows, by a counting sort.
func (g *groupedRows) seal() {
	g.sealing.Lock()
	defer g.sealing.Unlock()
	if g.open.Rows == 0 {
		return
	}
	g.places = append(g.places, make([]uint32, len(g.latest)-len(g.places))...)
	var present []uint32
	for _, group := range g.openGroups {
		if g.places[group]++; g.places[group] == 1 {
			present = append(present, group)
		}
	}
	sealed, end := &block{Batch: *vector.NewBatch(g.columns), rowBytes: int64(g.open.RowBytes())}, uint32(0)
	for _, group := range present {
		g.link(group, run{block: sealed, from: end, to: end + g.places[group]})
		g.places[group], end = end, end+g.places[group]
	}
	sorted := make([]uint32, end)
	for row, group := range g.openGroups {
		sorted[g.places[group]] = uint32(row)
		g.places[group]++
	}
	for _, group := range present {
		g.places[group] = 0
	}
	sealed.AppendRows(g.open, sorted)
	g.open.Reset()
	g.openGroups = g.openGroups[:0]
}

// runsOf appends a group's runs, in order. The rows must be sealed.
func (g *groupedRows) runsOf(runs []run, group uint32) []run {
	start := len(runs)
	for at := g.latest[group]; at != 0; at = g.runs[at-1].previous {
		runs = append(runs, g.runs[at-1])
	}
	slices.Reverse(runs[start:])
	return runs
}

// merge adds the rows of other's group from[i] to the group into[i].
func (g *groupedRows) merge(other *groupedRows, from, into []uint32) {
	g.seal()
	other.seal()
	var runs []run
	for i, group := range from {
		runs = other.runsOf(runs[:0], group)
		for _, r := range runs {
			g.link(into[i], r)
		}
	}
}

func rowsIn(runs []run) (rows int) {
	for _, r := range runs {
		rows += int(r.to - r.from)
	}
	return rows
}

// gather copies the rows of runs into one batch.
func (g *groupedRows) gather(runs []run) *vector.Batch {
	rows := vector.NewBatch(g.columns)
	for _, column := range rows.Columns {
		column.Reserve(rowsIn(runs))
	}
	var picked []uint32
	for i, r := range runs {
		if r.to-r.from >= longRun && len(picked) == 0 {
			rows.AppendRange(&r.block.Batch, int(r.from), int(r.to))
			continue
		}
		for row := r.from; row < r.to; row++ {
			picked = append(picked, row)
		}
		if i+1 == len(runs) || runs[i+1].block != r.block {
			rows.AppendRows(&r.block.Batch, picked)
			picked = picked[:0]
		}
	}
	return rows
}
