package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/server/internal/setting"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// savepoint is a state that a transaction can return to.
type savepoint struct {
	name       string
	mark       *lake.Mark
	state      state
	readOnly   bool
	local      map[*setting.Setting]string
	held       []heldRows
	lastPortal int
}

func outsideTransaction(statement string) error {
	return sqlerr.New(sqlerr.NoActiveSQLTransaction, "%s can only be used in transaction blocks", statement)
}

func (st *statement) savepoint(syntax *ast.Savepoint) action {
	return sessionOnly("SAVEPOINT", func() error {
		s, t := st.session, st.transaction
		if !t.explicit {
			return outsideTransaction("SAVEPOINT")
		}
		t.savepoints = append(t.savepoints, savepoint{
			name: syntax.Name, mark: t.Mark(), state: s.state, readOnly: t.readOnly, local: maps.Clone(t.local),
			held: slices.Clone(t.held), lastPortal: s.lastPortal,
		})
		return nil
	})
}

// findSavepoint returns the index of the newest savepoint of a name.
func (t *transaction) findSavepoint(name, statement string) (int, error) {
	if !t.explicit {
		return 0, outsideTransaction(statement)
	}
	for i, candidate := range slices.Backward(t.savepoints) {
		if candidate.name == name {
			return i, nil
		}
	}
	return 0, sqlerr.New(sqlerr.InvalidSavepoint, "savepoint %q does not exist", name)
}

func (st *statement) release(syntax *ast.Release) action {
	return sessionOnly("RELEASE", func() error {
		t := st.transaction
		i, err := t.findSavepoint(syntax.Name, "RELEASE SAVEPOINT")
		if err == nil {
			t.readOnly, t.savepoints = t.savepoints[i].readOnly, slices.Delete(t.savepoints, i, len(t.savepoints))
		}
		return err
	})
}

func (st *statement) rollbackTo(syntax *ast.RollbackTo) action {
	return sessionOnly("ROLLBACK", func() error {
		t := st.transaction
		i, err := t.findSavepoint(syntax.Name, "ROLLBACK TO SAVEPOINT")
		if err != nil {
			return err
		}
		t.savepoints, t.failed = slices.Delete(t.savepoints, i+1, len(t.savepoints)), false
		st.session.closePortals(openedAfter(t.savepoints[i].lastPortal))
		st.session.returnTo(st.ctx, t.savepoints[i])
		return t.reserveHeld()
	})
}

// returnTo undoes all that came after a savepoint. Portals stop first, since they may read the files that then go.
func (s *Session) returnTo(ctx context.Context, to savepoint) {
	for _, p := range s.portals {
		if p.serial > to.lastPortal {
			p.stop()
		}
	}
	t := s.transaction
	t.ReturnTo(ctx, to.mark)
	s.state, t.readOnly, t.local, t.held = to.state, to.readOnly, maps.Clone(to.local), nil
	for _, held := range to.held {
		t.held = append(t.held, held.restored())
	}
}
