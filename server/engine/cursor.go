package engine

import (
	"fmt"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var errForwardOnly = sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "cursor can only scan forward")

// declare binds the query at once, which pins the snapshots that it reads. Nothing is read until the first FETCH.
// Snapshots do not change, so a cursor WITH HOLD simply goes on after the commit.
func (st *statement) declare(syntax *ast.Declare) (action, error) {
	described, err := st.bind(syntax.Query)
	a := command("DECLARE CURSOR", func() error {
		if !syntax.Hold && !st.transaction.explicit && !st.transaction.scripted {
			return outsideTransaction("DECLARE CURSOR")
		}
		p := &Portal{name: syntax.Name, hold: syntax.Hold, Statement: &Prepared{
			Text: syntax.Text, Columns: described.columns, syntax: syntax.Query, dialect: st.binder.Dialect,
		}}
		if given := st.binder.Parameters; given != nil {
			p.args = given.Values
		}
		if err := st.session.addPortal(p); err != nil {
			return err
		}
		return p.start(st)
	})
	a.plan = described.plan
	return a, err
}

// fetchedColumns returns nothing for MOVE, and for a cursor that is not there yet.
func (s *Session) fetchedColumns(syntax *ast.Fetch) []types.Field {
	if p := s.portals[syntax.Cursor]; p != nil && !syntax.Move {
		return p.Statement.Columns
	}
	return nil
}

func (st *statement) fetch(syntax *ast.Fetch) action {
	return action{columns: st.session.fetchedColumns(syntax), opensNoTable: true, run: func() (string, error) {
		p, err := st.session.FindPortal(syntax.Cursor)
		if err == nil {
			err = p.start(st)
		}
		if err != nil {
			return "", unplaced(err)
		}
		verb, deliver := "FETCH ", st.out.Rows
		if syntax.Move {
			verb, deliver = "MOVE ", dropRows
		}
		rows, err := p.move(st, syntax, deliver)
		return fmt.Sprint(verb, rows), unplaced(err)
	}}
}

func dropRows(*vector.Batch) error { return nil }

func (p *Portal) move(st *statement, syntax *ast.Fetch, deliver func(*vector.Batch) error) (int, error) {
	ahead, onRow := syntax.Count, p.position > 0 && !p.pastEnd
	if syntax.Motion == ast.Absolute {
		if ahead -= p.position; syntax.Count < 0 || ahead == 0 && p.position > 0 {
			return 0, errForwardOnly
		}
	}
	switch {
	case ahead < 0, ahead == 0 && onRow && !syntax.Move:
		return 0, errForwardOnly
	case ahead == 0 && onRow:
		return 1, nil
	case syntax.Motion == ast.Forward || ahead == 0:
		return p.take(st, ahead, deliver)
	}
	if _, err := p.take(st, ahead-1, dropRows); err != nil {
		return 0, err
	}
	return p.take(st, 1, deliver)
}

func (st *statement) closeCursor(syntax *ast.CloseCursor) action {
	if syntax.Name == "" {
		return sessionOnly("CLOSE CURSOR ALL", func() error {
			st.session.closePortals(everyPortal)
			return nil
		})
	}
	return sessionOnly("CLOSE CURSOR", func() error {
		_, err := st.session.FindPortal(syntax.Name)
		st.session.ClosePortal(syntax.Name)
		return err
	})
}
