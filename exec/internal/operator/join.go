package operator

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/tarn-sql/tarn/exec/internal/hashtable"
	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Join is a hash join, which holds its right side and streams its left past it. Without keys every pair of rows is
// a candidate. It gives the left columns at KeepLeft, the right ones at KeepRight, and for a mark join the mark.
type Join struct {
	Kind        plan.JoinKind
	Left, Right Stream
	Keys        []Key
	// Residual is what a pair of rows must meet besides the keys, if anything.
	Residual plan.Expr
	// Test is a mark join's, if it has one. TestIsKey says that the one key is the test, so that NULLs there count.
	Test                plan.Expr
	TestIsKey           bool
	KeepLeft, KeepRight []int
}

// Key is a pair of columns that must be equal.
type Key struct {
	Left, Right int
	NullsMatch  bool
	// Sieve, if set, learns the right side's values.
	Sieve *KeySieve
}

// buildSide is a join's right side, indexed. Its rows count from 1, as the index's do.
type buildSide struct {
	rows  *vector.Batch
	index *hashtable.Index
	// hasNulls is for each column, and leaves out the row of NULLs that follows the others if the join pads.
	hasNulls []bool
	matched  []atomic.Bool // if the join tells right rows with a match from those without
	whole    rightSummary
	carry    *carried // if the rows are one of several blocks
}

// rightSummary is what a mark join needs to know of all its right rows.
type rightSummary struct{ rows, nullKeys int }

const (
	joinPurpose = "a join"
	// joinBytesPerRow is about the most that the index takes.
	joinBytesPerRow = 32
)

// Run implements pipeline.Operator.
func (j *Join) Run(ctx context.Context, to *pipeline.Sink) error {
	right, err := j.Right.collect(ctx, joinPurpose)
	if err != nil || right.Count() == 0 && !j.Kind.KeepsLeft() {
		return err
	}
	if !fitsAtOnce(j.Left.X, right, joinBytesPerRow) {
		return j.runInShares(ctx, right, to)
	}
	memory := j.Left.X.Memory.NewReservation(joinPurpose)
	defer memory.Release()
	rows, err := j.Right.take(ctx, right, memory)
	if err != nil {
		return err
	}
	var sieves []func()
	for _, key := range j.Keys {
		if column := rows.Columns[key.Right]; key.Sieve != nil {
			key.Sieve.present = nil
			if !key.NullsMatch || !column.MayHaveNulls() {
				sieves = append(sieves, func() { key.Sieve.fill(column) })
			}
		}
	}
	build, err := j.build(ctx, rows, memory, sieves...)
	if err != nil {
		return err
	}
	build.whole.rows = rows.Rows
	if j.TestIsKey {
		build.whole.nullKeys = rows.Columns[j.Keys[0].Right].NullCount()
	}
	return j.probeAll(ctx, j.Left, build, to)
}

// build indexes right rows. Its workers also do some other tasks.
func (j *Join) build(ctx context.Context, rows *vector.Batch, memory *mem.Reservation, others ...func()) (*buildSide, error) {
	build := j.index(rows)
	if err := memory.Grow(build.index.Size() + int64(4*len(build.matched))); err != nil {
		return nil, err
	}
	regions := build.index.Regions()
	return build, j.Left.X.Each(ctx, regions+len(others), func(_ context.Context, piece int) error {
		if piece < regions {
			build.index.Fill(piece)
		} else {
			others[piece-regions]()
		}
		return nil
	})
}

func (j *Join) probeAll(ctx context.Context, left Stream, build *buildSide, to *pipeline.Sink) error {
	err := left.Run(ctx, to.After(func(next pipeline.Push) (pipeline.Push, error) {
		p, err := j.newProbe(build, next)
		return func(batch *vector.Batch) error { return p.probe(ctx, batch) }, err
	}))
	if err != nil || build.matched == nil {
		return err
	}
	return j.pushRightRows(ctx, build, to)
}

func (j *Join) index(rows *vector.Batch) *buildSide {
	build := &buildSide{rows: rows}
	keys, nullsMatch := make([]*vector.Vector, len(j.Keys)), make([]bool, len(j.Keys))
	for i, key := range j.Keys {
		keys[i], nullsMatch[i] = rows.Columns[key.Right], key.NullsMatch
	}
	for i, column := range rows.Columns {
		build.hasNulls = append(build.hasNulls, column.MayHaveNulls())
		if j.Kind.KeepsLeft() && slices.Contains(j.KeepRight, i) {
			if slices.Contains(keys, column) {
				rows.Columns[i] = column.Clone()
			}
			rows.Columns[i].AppendNull()
		}
	}
	build.index = hashtable.NewIndex(keys, nullsMatch, rows.Rows, j.Left.X.Workers)
	if j.Kind.KeepsRight() || j.Kind == plan.RightSemiJoin {
		build.matched = make([]atomic.Bool, rows.Rows+1)
	}
	return build
}

// pushRightRows gives, after the probing, the right rows that had no match, or for a semi join those that had one.
func (j *Join) pushRightRows(ctx context.Context, build *buildSide, to *pipeline.Sink) error {
	x, wanted := j.Left.X, j.Kind == plan.RightSemiJoin
	pieces := (build.rows.Rows + x.BatchRows - 1) / x.BatchRows
	return x.Produce(ctx, pieces, to, func(push pipeline.Push) (pipeline.Task, error) {
		right := rightPicker{build: build, indexes: j.KeepRight}
		var rows []uint32
		var nulls, padding []*vector.Vector
		for _, index := range j.KeepLeft {
			t := j.Left.Columns[index].Type()
			nulls, padding = append(nulls, vector.Of(t, types.Null(t))), append(padding, vector.New(t))
		}
		return func(_ context.Context, piece int) error {
			rows = rows[:0]
			for row := piece * x.BatchRows; row < min((piece+1)*x.BatchRows, build.rows.Rows); row++ {
				if build.matched[row+1].Load() == wanted {
					rows = append(rows, uint32(row))
				}
			}
			if len(rows) == 0 {
				return nil
			}
			for i, column := range padding {
				column.SetConstant(nulls[i], len(rows))
			}
			return push(&vector.Batch{Rows: len(rows), Columns: right.appendTo(slices.Clip(padding), rows, false)})
		}, nil
	})
}

// dictionaryRows is the size up to which a build side's numbers, and not only its strings, leave as dictionaries.
const dictionaryRows = 1 << 12

// rightPicker takes rows of a build side. It makes a column a dictionary over the build side, which copies nothing
// and lets later operators work once for each right row.
type rightPicker struct {
	build          *buildSide
	indexes        []int
	buffers, flats []*vector.Vector
}

// appendTo appends a vector for each column. rows count from 0, and padded says that some may be the row of NULLs.
func (p *rightPicker) appendTo(columns []*vector.Vector, rows []uint32, padded bool) []*vector.Vector {
	p.buffers, p.flats = vector.Sized(p.buffers, len(p.indexes)), vector.Sized(p.flats, len(p.indexes))
	for i, index := range p.indexes {
		source := p.build.rows.Columns[index]
		column := vector.Scratch(&p.buffers[i], source.Type())
		column.BorrowDictionary(source, rows, padded || p.build.hasNulls[index])
		if source.Offsets() == nil && source.Len() > dictionaryRows {
			column = column.Flat(vector.Scratch(&p.flats[i], source.Type()))
		}
		columns = append(columns, column)
	}
	return columns
}
