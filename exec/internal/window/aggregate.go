package window

import (
	"context"
	"slices"

	"github.com/tarn-sql/tarn/exec/expr"
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/vector"
)

// aggregation computes an aggregate over frames, with the accumulator that GROUP BY uses.
type aggregation struct {
	*Computation
	counted recent[vector.Selection] // each block's rows that pass FILTER
	args    []*vector.Vector
	groups  []uint32
}

func newAggregation(c *Computation) blockFunc {
	a := &aggregation{Computation: c}
	a.counted.make = func(number int) vector.Selection {
		if c.Filter != nil {
			return expr.TrueRows(c.blocks.of(number).column(c.Filter), nil)
		}
		return vector.Identity(c.places[number].size())
	}
	for _, input := range c.inputs.of(0) {
		a.args = append(a.args, vector.New(input.Type()))
	}
	fromStart := c.Frame.Start.Kind == plan.Unbounded && c.Frame.Exclude == plan.ExcludeNothing
	switch {
	case fromStart && c.Frame.End.Kind == plan.Unbounded:
		return a.overPartitions()
	case c.Distinct || len(c.Call.Order) > 0 || c.Function.(*function.Overload).Accumulator == nil:
		return a.overFrames(a.foldFrames)
	case fromStart && len(c.places) == 1:
		return a.overFrames(a.mergePrefixes())
	}
	return a.overFrames(a.mergeTrees())
}

func (a *aggregation) newState(groups int) function.Accumulator {
	state, err := a.NewAccumulator()
	sqlerr.Check(err)
	state.Grow(groups)
	return state
}

// fold folds some rows into state in order, each into the group that groupOf names.
func (a *aggregation) fold(state function.Accumulator, rows span, groupOf func(row int) int) {
	for rows.size() > 0 {
		number := a.blockOf(rows.from)
		p, counted := a.places[number], a.counted.of(number)
		from, _ := slices.BinarySearch(counted, uint32(rows.from-p.from))
		to, _ := slices.BinarySearch(counted, uint32(min(rows.to, p.to)-p.from))
		for part := range slices.Chunk(counted[from:to], vector.BatchRows) {
			a.groups = a.groups[:0]
			for _, row := range part {
				a.groups = append(a.groups, uint32(groupOf(p.from+int(row))))
			}
			for i, input := range a.inputs.of(number) {
				a.args[i].Take(input, part)
			}
			sqlerr.Check(state.Update(a.groups, a.args))
			sqlerr.Check(a.Reserve(state.Size()))
			sqlerr.Check(context.Cause(a.ctx))
		}
		rows.from = p.to
	}
}

// overPartitions computes a partition's one result with the block in which it starts.
func (a *aggregation) overPartitions() blockFunc {
	var previous *vector.Vector
	return func(b *block, out *vector.Vector) {
		results, starts := vector.New(out.Type()), b.partitions
		if starts[0] < b.from {
			results.AppendRange(previous, previous.Len()-1, previous.Len())
			starts = starts[1:]
		}
		partition, count := 0, len(starts)-1
		state := a.newState(count)
		a.fold(state, span{starts[0], starts[count]}, func(row int) int {
			for row >= starts[partition+1] {
				partition++
			}
			return partition
		})
		sqlerr.Check(state.Finish(0, count, results))
		out.BorrowDictionary(results, b.partitionOf, true)
		previous = results
	}
}

// frameRows is how many rows' results are computed together.
const frameRows = 256

// fillFunc makes each group of state the aggregate of a frame.
type fillFunc func(state function.Accumulator, frames []frame)

func (a *aggregation) overFrames(fill fillFunc) blockFunc {
	frames := a.frames()
	var some []frame
	return func(b *block, out *vector.Vector) {
		for from := b.from; from < b.to; from += frameRows {
			some = some[:0]
			for row := from; row < min(from+frameRows, b.to); row++ {
				some = append(some, frames.of(b, row))
			}
			state := a.newState(len(some))
			fill(state, some)
			sqlerr.Check(state.Finish(0, len(some), out))
			sqlerr.Check(context.Cause(a.ctx))
			if out.Offsets() != nil {
				sqlerr.Check(a.Reserve(out.Size()))
			}
		}
	}
}

// foldFrames serves the aggregates that need the rows themselves, whose states would grow with each merge.
func (a *aggregation) foldFrames(state function.Accumulator, frames []frame) {
	for group, parts := range frames {
		for _, part := range parts {
			a.fold(state, part, func(int) int { return group })
		}
	}
}
