package operator

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/tarn-sql/tarn/exec/expr"
	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Scan reads a source. It decodes a column only when a test or the output needs it, and only for the rows still left.
type Scan struct {
	X      *pipeline.Execution
	Source scan.Source
	plan.Picked
	Filters []plan.Expr
	// Bounds is what Filters demand of the columns' statistics.
	Bounds prune.Predicate
	Sieves []ScanSieve
	// Keep lists the output, as indexes into Columns.
	Keep []int
}

// ScanSieve applies a sieve to one of a scan's columns.
type ScanSieve struct {
	Sieve
	Column int
}

// Run implements pipeline.Operator.
func (s *Scan) Run(ctx context.Context, to *pipeline.Sink) error {
	ctx, stopPrefetching := context.WithCancel(ctx)
	defer stopPrefetching()
	bounds := prune.Predicate{Operands: []prune.Predicate{s.Bounds}}
	for _, sieve := range s.Sieves {
		bounds.Operands = append(bounds.Operands, sieve.bounds(sieve.Column))
	}
	var ending atomic.Bool
	splits, err := s.Source.Splits(ctx, scan.Request{
		Columns: s.Indexes, Filter: bounds, BatchRows: s.X.BatchRows, Workers: s.X.Workers, Memory: s.X.Memory,
		Pruning: s.X.Pruning, Ending: ending.Load,
	})
	if err != nil {
		return err
	}
	splits = scan.Balance(splits, s.X.Workers)
	for _, split := range splits {
		s.X.Progress.Found.Add(split.Rows())
	}
	var prefetched atomic.Int64
	return s.X.Produce(ctx, len(splits), to, func(push pipeline.Push) (pipeline.Task, error) {
		reader, err := s.newReader(push)
		return func(pieceCtx context.Context, piece int) error {
			if s.X.Workers > 1 && piece >= len(splits)-s.X.Workers {
				ending.Store(true)
			}
			prefetch(ctx, splits[:min(piece+2*s.X.Workers, len(splits))], piece, &prefetched)
			return reader.read(pieceCtx, splits[piece])
		}, err
	})
}

// prefetch starts to fetch the splits after the current one, each once among all workers. done counts those dealt with.
func prefetch(ctx context.Context, splits []scan.Split, current int, done *atomic.Int64) {
	for next := done.Load(); next < int64(len(splits)); next = done.Load() {
		if split, ok := splits[next].(scan.Prefetcher); done.CompareAndSwap(next, next+1) && ok && next > int64(current) {
			split.Prefetch(ctx)
		}
	}
}

// scanTest narrows a batch by some of its columns.
type scanTest struct {
	columns []int
	sift    func(*vector.Batch) (vector.Selection, error)
	// optional says that the test only saves work, and may be left out while it removes too little.
	optional       bool
	seen, kept     int
	batchesToSleep int
}

const (
	trialRows     = 16 << 10
	sleepBatches  = 128
	worthwhileCut = 0.2
)

// observe puts an optional test to sleep for a while if it has not paid for itself.
func (t *scanTest) observe(seen, kept int) {
	if t.seen, t.kept = t.seen+seen, t.kept+kept; t.optional && t.seen >= trialRows {
		if float64(t.kept) > (1-worthwhileCut)*float64(t.seen) {
			t.batchesToSleep = sleepBatches
		}
		t.seen, t.kept = 0, 0
	}
}

// scanReader is one worker's state.
type scanReader struct {
	*Scan
	push    pipeline.Push
	tests   []*scanTest
	lastUse []int // for each column, the last test that needs it, or past the last if it is output

	cursor   scan.Cursor
	selected vector.Selection
	narrowed vector.Selection
	columns  []*vector.Vector    // those decoded so far, with just the selected rows
	buffers  [][2]*vector.Vector // taken in turn, since a column cannot be narrowed into itself
	batch    vector.Batch
}

func (s *Scan) newReader(push pipeline.Push) (*scanReader, error) {
	n := len(s.Columns)
	r := &scanReader{
		Scan: s, push: push, lastUse: make([]int, n), columns: make([]*vector.Vector, n), buffers: make([][2]*vector.Vector, n),
	}
	for _, filter := range s.Filters {
		used := plan.Used(filter)
		predicate, err := expr.CompilePredicate(filter, used, s.X.Session)
		if err != nil {
			return nil, err
		}
		test := &scanTest{sift: predicate.Select}
		for _, column := range used {
			test.columns = append(test.columns, slices.Index(s.Columns, column))
		}
		r.tests = append(r.tests, test)
	}
	for _, sieve := range s.Sieves {
		if sift := sieve.newSifter(); sift != nil {
			r.tests = append(r.tests, &scanTest{columns: []int{sieve.Column}, optional: true,
				sift: func(batch *vector.Batch) (vector.Selection, error) { return sift(batch.Columns[0]), nil }})
		}
	}
	for i, test := range r.tests {
		for _, column := range test.columns {
			r.lastUse[column] = i
		}
	}
	for _, column := range s.Keep {
		r.lastUse[column] = len(r.tests)
	}
	return r, nil
}

func (r *scanReader) read(ctx context.Context, split scan.Split) (err error) {
	if r.cursor, err = split.Open(ctx); err != nil {
		return err
	}
	defer r.cursor.Close()
	unreported := split.Rows()
	defer func() {
		if err == nil { // the rest was skipped, and not given up
			r.X.Progress.Read.Add(unreported)
		}
	}()
	for ctx.Err() == nil {
		var rows int
		if rows, r.selected, err = r.cursor.Next(); err != nil || rows == 0 {
			return err
		}
		if err := r.readBatch(); err != nil {
			return err
		}
		reported := min(unreported, int64(rows))
		unreported -= reported
		r.X.Progress.Read.Add(reported)
	}
	return context.Cause(ctx)
}

func (r *scanReader) readBatch() error {
	clear(r.columns)
	for i := 0; i < len(r.tests) && len(r.selected) > 0; i++ {
		test := r.tests[i]
		if test.batchesToSleep > 0 {
			test.batchesToSleep--
			continue
		}
		if err := r.decode(test.columns); err != nil {
			return err
		}
		kept, err := test.sift(&r.batch)
		if err != nil {
			return err
		}
		test.observe(len(r.selected), len(kept))
		r.narrow(kept, i)
	}
	if len(r.selected) == 0 {
		return nil
	}
	if err := r.decode(r.Keep); err != nil {
		return err
	}
	return r.push(&r.batch)
}

// decode makes batch the selected rows of the given columns.
func (r *scanReader) decode(columns []int) (err error) {
	r.batch.Rows, r.batch.Columns = len(r.selected), r.batch.Columns[:0]
	for _, column := range columns {
		if r.columns[column] == nil {
			if r.columns[column], err = r.cursor.Column(column, r.selected); err != nil {
				return err
			}
		}
		r.batch.Columns = append(r.batch.Columns, r.columns[column])
	}
	return nil
}

// narrow keeps the rows that a test kept, in the selection and in the decoded columns that are still needed.
func (r *scanReader) narrow(kept vector.Selection, test int) {
	if len(kept) == len(r.selected) {
		return
	}
	r.narrowed = vector.Sized(r.narrowed, len(kept))
	vector.Gather(r.narrowed, r.selected, kept) // safe in place, since kept ascends
	r.selected = r.narrowed
	for i, column := range r.columns {
		if column != nil && r.lastUse[i] > test && len(kept) > 0 {
			r.columns[i] = vector.Scratch(&r.buffers[i][vector.Bit(column == r.buffers[i][0])], column.Type())
			r.columns[i].Take(column, kept)
		}
	}
}
