// Package pipeline runs operators on every core. An operator that has rows to give divides them into pieces; each
// worker takes the next piece and pushes its batches, by plain calls, through private copies of the operators above,
// down to a sink that merges the workers' states when all are done.
//
// Workers are goroutines, at most Execution.Workers for each pipeline. Go's scheduler is the fixed pool that runs
// them, so that statements share the cores fairly and one that waits for a file or a client holds none.
package pipeline

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/spill"
)

// Operator is a node of a physical plan.
type Operator interface {
	// Run pushes all the operator's rows into a sink. It may be called again, as for each round of a recursive query.
	Run(ctx context.Context, to *Sink) error
}

// Execution is what the operators of one statement share.
type Execution struct {
	Workers   int
	BatchRows int
	Memory    *mem.Account
	Spill     *spill.Area
	Session   *function.Session
	Progress  *Progress
	// Busy and Pruning are set for one operator that is being measured. Parallel adds to Busy what its workers
	// took beyond the time that the call itself took.
	Busy    *atomic.Int64
	Pruning *scan.Pruning
}

// Close gives back all the memory and disk space that the statement still holds.
func (x *Execution) Close() {
	x.Spill.Close()
	x.Memory.Close()
}

// Progress counts the rows that a statement's scans have found to read so far, and those that they have read.
type Progress struct {
	Found, Read atomic.Int64
}

// Task does one piece of work.
type Task func(ctx context.Context, piece int) error

// Parallel does pieces 0 to n-1, started in order, and stops at the first error. start is called once by each worker
// that gets a piece, with a number below Workers, and returns its task.
func (x *Execution) Parallel(ctx context.Context, n int, start func(worker int) (Task, error)) error {
	ctx, stop := context.WithCancelCause(ctx)
	var next atomic.Int64
	work := func(worker int) (err error) {
		defer sqlerr.Recover(&err)
		var task Task
		for ctx.Err() == nil { // a piece once taken is begun, since those after it may wait for its turn to end
			piece := int(next.Add(1)) - 1
			if piece >= n {
				break
			}
			if task == nil {
				if task, err = start(worker); err != nil {
					return err
				}
			}
			if err := task(ctx, piece); err != nil {
				return err
			}
		}
		return nil
	}
	defer x.charge(time.Now(), -1)
	run := func(worker int) {
		defer x.charge(time.Now(), 1)
		if err := work(worker); err != nil {
			stop(err)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(x.Workers, n); worker++ {
		others.Go(func() { run(worker) })
	}
	run(0)
	others.Wait()
	stop(errFinished)
	if errors.Is(context.Cause(ctx), errFinished) {
		return nil
	}
	return context.Cause(ctx)
}

func (x *Execution) charge(since time.Time, sign int64) {
	if x.Busy != nil {
		x.Busy.Add(sign * int64(time.Since(since)))
	}
}

var errFinished = errors.New("the pipeline has finished")

// Each is Parallel for tasks that keep nothing between pieces.
func (x *Execution) Each(ctx context.Context, n int, task Task) error {
	return x.Parallel(ctx, n, func(int) (Task, error) { return task, nil })
}

// Produce is Parallel for pieces whose rows go to a sink.
func (x *Execution) Produce(ctx context.Context, n int, to *Sink, start func(push Push) (Task, error)) error {
	first := to.order.reserve(n)
	open := func(worker int) (Task, error) {
		push, err := to.worker(worker)
		if err != nil {
			return nil, err
		}
		return start(push)
	}
	if to.order == nil {
		return x.Parallel(ctx, n, open)
	}
	return x.Parallel(ctx, n, func(worker int) (Task, error) {
		var task Task
		return func(ctx context.Context, piece int) error {
			return to.order.run(worker, first+piece, func() (err error) {
				if task == nil { // within the piece, so that a failure wakes the workers that wait for it
					if task, err = open(worker); err != nil {
						return err
					}
				}
				return task(ctx, piece)
			})
		}, nil
	})
}

// ProduceOne is Produce for rows that come as a single piece.
func (x *Execution) ProduceOne(ctx context.Context, to *Sink, produce func(ctx context.Context, push Push) error) error {
	return x.Produce(ctx, 1, to, func(push Push) (Task, error) {
		return func(ctx context.Context, _ int) error { return produce(ctx, push) }, nil
	})
}
