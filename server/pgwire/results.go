package pgwire

import (
	"github.com/jackc/pgproto3/v2"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// results sends what the statements of a Query or an Execute message return.
type results struct {
	c       *connection
	formats formats
	simple  bool // a simple query describes its rows unasked

	encoder   rowEncoder
	completed bool
}

func (r *results) Columns(columns []types.Field) error {
	r.encoder = newRowEncoder(columns, r.formats, r.c.session.Zone())
	if r.simple {
		r.c.out.send(rowDescription(columns, nil))
	}
	return nil
}

func (r *results) Rows(batch *vector.Batch) error {
	return r.encoder.send(r.c.session.Context(), &r.c.out, batch, 0, batch.Rows)
}

func (r *results) Complete(tag string) error {
	r.completed = true
	r.c.out.send(&pgproto3.CommandComplete{CommandTag: []byte(tag)})
	return nil
}
