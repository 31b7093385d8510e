package slt

import (
	"errors"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// postgres runs the sessions of one file in a schema of their own.
type postgres struct {
	t        *testing.T
	url      string
	sessions map[string]*pgconn.PgConn
}

func newPostgres(t *testing.T, url string) postgres {
	return postgres{t: t, url: url, sessions: map[string]*pgconn.PgConn{}}
}

func (p postgres) connect(session string) {
	conn, err := pgconn.Connect(p.t.Context(), p.url)
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { _ = conn.Conn().Close() })
	p.sessions[session] = conn
	schema := `"` + p.t.Name() + `"`
	setup := "CREATE SCHEMA IF NOT EXISTS " + schema + "; SET search_path = " + schema + "; SET TIME ZONE 'UTC'; SET jit = off"
	if err := p.run(session, setup).Err; err != nil {
		p.t.Fatal(err)
	}
}

func (p postgres) run(session, sql string) (last Result) {
	if p.sessions[session] == nil {
		p.connect(session)
	}
	results := p.sessions[session].Exec(p.t.Context(), sql)
	for results.NextResult() {
		last = readResult(results.ResultReader())
	}
	err := results.Close()
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return Result{Err: sqlerr.New(sqlerr.Code(failure.Code), "%s", failure.Message)}
	} else if err != nil {
		p.t.Fatal(err)
	}
	return last
}

func readResult(reader *pgconn.ResultReader) (result Result) {
	for _, field := range reader.FieldDescriptions() {
		result.Names = append(result.Names, field.Name)
	}
	for reader.NextRow() {
		cells := make([]string, len(result.Names))
		for i, value := range reader.Values() {
			cells[i] = Null
			if value != nil {
				cells[i] = Cell(string(value))
			}
		}
		result.Rows = append(result.Rows, cells)
	}
	tag, _ := reader.Close() // closing all the results reports the error again
	result.Tag = tag.String()
	return result
}
