package operator

import (
	"context"
	"math"
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/internal/order"
	"github.com/tarn-sql/tarn/exec/internal/window"
	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/spill"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Window gives its input's columns at Keep, and then each call's result. Every expression in it is an input column.
// It divides the rows by the hash of their partition, so that each worker sorts and computes a share alone.
type Window struct {
	Input     Stream
	Partition []plan.Expr
	Order     []plan.SortKey
	Calls     []window.Call
	RankLimit int
	Keep      []int
}

const windowPurpose = "a window"

// sortedBlock is some rows with their order.
type sortedBlock struct {
	*vector.Batch
	sorted order.Sorted
}

// Run implements pipeline.Operator.
func (w *Window) Run(ctx context.Context, to *pipeline.Sink) error {
	input, by := w.Input, firstRadix
	input.Operator = (prunedInput{w})
	if len(w.Partition) == 0 {
		by = radix{}
	}
	shares, err := input.divideByHash(ctx, by, input.indexesOf(w.Partition), windowPurpose)
	if err != nil {
		return err
	}
	shares = slices.DeleteFunc(shares, func(share spill.Set) bool { return share.Count() == 0 })
	return input.X.Produce(ctx, len(shares), to, func(push pipeline.Push) (pipeline.Task, error) {
		alone := *w
		alone.Input = w.Input.on(max(input.X.Workers/len(shares), 1))
		return func(ctx context.Context, share int) error { return alone.computeShare(ctx, shares[share], push) }, nil
	})
}

func (w *Window) keys() (keys []plan.SortKey) {
	for _, column := range w.Partition {
		keys = append(keys, plan.SortKey{Expr: column})
	}
	return append(keys, w.Order...)
}

func (w *Window) computeShare(ctx context.Context, share spill.Set, push pipeline.Push) error {
	x := w.Input.X
	memory := x.Memory.NewReservation(windowPurpose)
	defer memory.Release()
	const bytesPerCall = 64 // for its inputs in order, its tree and its results
	perRow := int64(order.BytesPerRow + window.BytesPerRow + bytesPerCall*len(w.Calls))
	if piecesOf(x, share, perRow) > 1 && !fitsAtOnce(x, share, perRow) {
		return w.computeInBlocks(ctx, share, memory, push)
	}
	all, sorted, err := w.Input.sort(ctx, share, w.keys(), memory)
	if err != nil {
		return err
	}
	return w.compute(ctx, 1, func(int) (sortedBlock, error) { return sortedBlock{all, sorted}, nil }, memory, push)
}

// computeInBlocks sorts a share that does not fit into chunks, which then are the blocks.
func (w *Window) computeInBlocks(ctx context.Context, share spill.Set, memory *mem.Reservation, push pipeline.Push) error {
	columns := append(w.Input.types(), types.Integer)
	keeper := w.Input.X.Spill.NewKeeper(w.Input.X.Memory, columns, 1, windowPurpose)
	defer keeper.Part(0).Release()
	if err := w.sortInto(ctx, share, keeper); err != nil {
		return err
	}
	chunks := keeper.Part(0).Chunks()
	return w.compute(ctx, len(chunks), func(number int) (sortedBlock, error) {
		batch, err := (&spill.Reader{Columns: columns}).Read(chunks[number])
		if err != nil {
			return sortedBlock{}, err
		}
		block := sortedBlock{batch, order.Sorted{Rows: vector.Identity(batch.Rows), Tied: make([]uint16, batch.Rows)}}
		for row, keys := range vector.Values[int32](batch.Columns[len(columns)-1]) {
			block.sorted.Tied[row] = uint16(keys)
		}
		return block, nil
	}, memory, push)
}

// sortInto keeps a share's rows in order, each followed by the number of keys in which it ties with the one before.
func (w *Window) sortInto(ctx context.Context, share spill.Set, keeper *spill.Keeper) error {
	keys, tied := w.keys(), vector.New(types.Integer)
	ranges, err := w.Input.ranges(ctx, share, keys, math.MaxInt, windowPurpose)
	keyColumns := picker{indexes: w.Input.indexesOf(plan.SortExprs(keys))}
	seam := vector.NewBatch(plan.TypesOf(plan.SortExprs(keys))) // the last row of one range, and the first of the next
	for i := 0; i < len(ranges) && err == nil; i++ {
		err = w.Input.eachSorted(ctx, ranges[i], keys, windowPurpose, func(all *vector.Batch, sorted order.Sorted) error {
			seam.AppendRows(keyColumns.whole(all), sorted.Rows[:1])
			across, err := order.Sort(ctx, orderKeys(seam.Columns, keys), seam.Rows, 1)
			if err != nil {
				return err
			}
			sorted.Tied[0] = across.Tied[seam.Rows-1]
			seam.Reset()
			seam.AppendRows(keyColumns.whole(all), sorted.Rows[all.Rows-1:])
			counts := vector.Resize[int32](tied, all.Rows)
			for place, row := range sorted.Rows {
				counts[row] = int32(sorted.Tied[place])
			}
			return keeper.Add(0, &vector.Batch{Rows: all.Rows, Columns: append(slices.Clip(all.Columns), tied)}, sorted.Rows)
		})
	}
	if err != nil {
		return err
	}
	return keeper.Finish()
}

// compute gives the rows of so many blocks with their results.
func (w *Window) compute(
	ctx context.Context, blocks int, load func(int) (sortedBlock, error), memory *mem.Reservation, push pipeline.Push,
) error {
	rows, err := window.NewRows(ctx, blocks, func(number int) (window.Block, error) {
		block, err := load(number)
		return window.Block{Tied: block.sorted.Tied, Column: func(column plan.Expr) *vector.Vector {
			inOrder := vector.New(column.Type())
			inOrder.Take(block.Columns[w.Input.indexOf(column)], block.sorted.Rows)
			return inOrder
		}}, err
	}, len(w.Partition), len(w.Partition)+len(w.Order))
	if err != nil {
		return err
	}
	computations, states := make([]*window.Computation, len(w.Calls)), make([]*mem.Reservation, len(w.Calls))
	for i, call := range w.Calls {
		states[i] = w.Input.X.Memory.NewReservation(windowPurpose)
		defer states[i].Release()
		computations[i] = w.newComputation(call, rows, states[i])
	}
	held := memory.Size()
	for number := range blocks {
		block, err := load(number)
		if err != nil {
			return err
		}
		results := &vector.Batch{Rows: block.Rows}
		for i := range computations {
			result, err := computations[i].Block(number)
			if err != nil {
				return err
			}
			results.Columns = append(results.Columns, result)
			if number == blocks-1 {
				computations[i] = nil
				states[i].Release()
			}
			if err := memory.Resize(held + int64(block.Rows*min(blocks, window.RecentBlocks))*window.BytesPerRow + results.Size()); err != nil {
				return err
			}
		}
		if err := w.pushBlock(ctx, block, results, push); err != nil {
			return err
		}
	}
	return nil
}

func (w *Window) newComputation(call window.Call, rows *window.Rows, memory *mem.Reservation) *window.Computation {
	c := &window.Computation{Call: call, Rows: rows, Reserve: memory.Resize}
	if len(w.Order) > 0 {
		c.Order = w.Order[0]
	}
	call.Args = plan.SubstituteAll(call.Args, w.Input.Constants)
	c.NewAccumulator = func() (function.Accumulator, error) { return NewAccumulator(call.AggregateCall, w.Input.X.Session) }
	return c
}

func (w *Window) pushBlock(ctx context.Context, block sortedBlock, results *vector.Batch, push pipeline.Push) error {
	computed, done := picker{indexes: firstIndexes(len(w.Calls))}, 0
	var positions []uint32
	return pushRows(ctx, w.Input.X, &picker{indexes: w.Keep}, block.Batch, block.sorted.Rows, func(batch *vector.Batch) error {
		positions, done = rowRange(positions, done, done+batch.Rows), done+batch.Rows
		batch.Columns = append(batch.Columns, computed.pick(results, positions, false).Columns...)
		return push(batch)
	})
}
