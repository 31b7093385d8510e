package engine

import (
	"context"

	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// stream is a statement whose rows are pulled. It runs in a goroutine of its own, which waits inside Rows until more
// are wanted, so that the rest of the result is not even computed. It and the session's goroutine take turns.
type stream struct {
	statement *statement
	action    action
	cancel    context.CancelCauseFunc

	wanted  chan struct{}      // gives the run its turn; nil until it starts
	batches chan *vector.Batch // ends its turn, and is closed after the last
	busy    bool               // during its turn
	batch   *vector.Batch
	used    int // of the batch's rows

	ended bool
	tag   string
	err   error
}

// newStream binds a statement that outlives st. The caller closes it.
func (st *statement) newStream(d dialect.Dialect, bind func(*statement) (action, error)) (_ *stream, err error) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(st.ctx))
	r := &stream{statement: st.session.newStatement(ctx, d), cancel: cancel}
	err = r.during(st.ctx, func() (err error) {
		defer sqlerr.Recover(&err)
		r.action, err = bind(r.statement)
		return err
	})
	if err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

// during lets ctx cancel the stream while work runs.
func (r *stream) during(ctx context.Context, work func() error) error {
	stop := context.AfterFunc(ctx, func() { r.cancel(context.Cause(ctx)) })
	err := work()
	if !stop() {
		return context.Cause(ctx)
	}
	return err
}

func (r *stream) take(ctx context.Context, limit int, deliver func(*vector.Batch) error) (taken int, err error) {
	err = r.during(ctx, func() error {
		for taken < limit && !r.ended {
			if r.batch == nil || r.used == r.batch.Rows {
				r.advance()
				continue
			}
			part := r.next(limit - taken)
			taken += part.Rows
			if err := deliver(part); err != nil {
				return err
			}
		}
		return r.err
	})
	return taken, err
}

// next returns a copy of some of the batch's rows, since the one who gets them may be a stream that is then suspended.
func (r *stream) next(limit int) *vector.Batch {
	part := &vector.Batch{}
	for _, column := range r.batch.Columns {
		part.Columns = append(part.Columns, vector.New(column.Type()))
	}
	part.AppendRange(r.batch, r.used, r.used+min(limit, r.batch.Rows-r.used))
	r.used += part.Rows
	return part
}

// advance gives the run a turn, which ends with its next batch or with its end.
func (r *stream) advance() {
	r.busy = true
	if r.wanted == nil {
		r.wanted, r.batches = make(chan struct{}), make(chan *vector.Batch)
		go r.run()
	} else {
		r.wanted <- struct{}{}
	}
	r.batch, r.used = <-r.batches, 0
	r.busy = false
	if r.batch == nil {
		r.end()
	}
}

func (r *stream) run() {
	defer close(r.batches)
	defer sqlerr.Recover(&r.err)
	r.tag, r.err = r.statement.perform(r.action, r)
}

func (r *stream) end() {
	r.ended = true
	r.cancel(nil)
	r.statement.close()
}

func (r *stream) close() {
	r.cancel(nil)
	if r.wanted == nil && !r.ended {
		r.end()
	}
	for !r.ended {
		r.advance()
	}
}

// Rows implements Output.
func (r *stream) Rows(batch *vector.Batch) error {
	r.batches <- batch
	<-r.wanted
	return context.Cause(r.statement.ctx)
}

// Columns implements Output. Whoever pulls has them from the action.
func (*stream) Columns([]types.Field) error { return nil }

// Complete implements Output. Whoever pulls has the tag from the action.
func (*stream) Complete(string) error { return nil }
