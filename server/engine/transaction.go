package engine

import (
	"context"
	"time"

	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/server/internal/setting"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/mem"
)

// Status is where a session stands between statements, as the wire protocol spells it.
type Status byte

// The statuses.
const (
	Idle          Status = 'I'
	InTransaction Status = 'T'
	Failed        Status = 'E'
)

// transaction is open from a session's first statement until Sync, or after BEGIN until COMMIT or ROLLBACK.
type transaction struct {
	*lake.Transaction
	started  time.Time
	before   state
	explicit bool
	// scripted says that it is of several statements in one text, which may use cursors without BEGIN.
	scripted bool
	readOnly bool
	// failed says that the changes since the last savepoint are undone, and only the client's ROLLBACK is awaited.
	failed bool
	// local has the values that SET LOCAL hid.
	local      map[*setting.Setting]string
	lastPortal int // before it began
	savepoints []savepoint

	held       []heldRows
	memory     *mem.Account // nil until rows are held
	heldMemory *mem.Reservation
}

// Status returns the session's status.
func (s *Session) Status() Status {
	switch {
	case s.transaction == nil || !s.transaction.explicit:
		return Idle
	case s.transaction.failed:
		return Failed
	}
	return InTransaction
}

// open returns the transaction, which it begins if there is none.
func (s *Session) open() *transaction {
	if s.transaction == nil {
		s.transaction = &transaction{
			Transaction: s.catalog.Begin(), started: time.Now(), before: s.state,
			readOnly: s.settings.ReadOnly, local: map[*setting.Setting]string{}, lastPortal: s.lastPortal,
		}
	}
	return s.transaction
}

// admit opens a transaction if there is none, and refuses work in one that has failed.
func (s *Session) admit(syntax ast.Statement) error {
	switch t := s.open(); syntax.(type) {
	case nil, *ast.Commit, *ast.Rollback, *ast.RollbackTo:
	default:
		if t.failed {
			return sqlerr.New(sqlerr.InFailedSQLTransaction,
				"current transaction is aborted, commands ignored until end of transaction block")
		}
	}
	return nil
}

// Sync commits the implicit transaction, if there is one.
func (s *Session) Sync(ctx context.Context) error {
	ctx = s.enter(ctx, "")
	defer s.leave()
	if s.transaction == nil || s.transaction.explicit {
		return nil
	}
	entry := s.record("COMMIT", dialect.Postgres)
	err := s.commit(ctx)
	entry.EndStep(ctx, "COMMIT", err)
	return err
}

func (s *Session) commitImplicit(ctx context.Context) error {
	if s.transaction == nil || s.transaction.explicit {
		return nil
	}
	return s.commit(ctx)
}

func (s *Session) commit(ctx context.Context) (err error) {
	t := s.transaction
	s.closePortals(func(p *Portal) bool { return !p.hold })
	if err := s.flushForCommit(ctx); err != nil {
		s.rollback(ctx)
		return err
	}
	s.endTransaction()
	for hidden, value := range t.local {
		s.settings, _ = s.settings.With(hidden, value) // it was valid before
	}
	defer func() {
		if err != nil {
			s.state = t.before
			s.closePortals(openedAfter(t.lastPortal))
		}
	}()
	defer sqlerr.Recover(&err)
	return t.Commit(ctx, func(err error) {
		s.client.Notify(sqlerr.New(sqlerr.Warning, "the change is committed, but some unused files remain: %w", err))
	})
}

func (s *Session) flushForCommit(ctx context.Context) (err error) {
	if len(s.transaction.held) == 0 {
		return nil
	}
	st := s.newStatement(ctx, s.settings.Dialect)
	defer st.close()
	defer sqlerr.Recover(&err)
	return st.flushHeld()
}

func (s *Session) endTransaction() {
	if memory := s.transaction.memory; memory != nil {
		memory.Close()
	}
	s.transaction = nil
}

// start returns the savepoint that every transaction has, before its first statement.
func (t *transaction) start() savepoint {
	return savepoint{mark: &lake.Mark{}, state: t.before, lastPortal: t.lastPortal}
}

func (s *Session) rollback(ctx context.Context) {
	if t := s.transaction; t != nil {
		s.closePortals(openedAfter(t.lastPortal))
		s.returnTo(ctx, t.start())
		s.endTransaction()
	}
}

// Fail aborts the transaction as a failed statement does.
func (s *Session) Fail() {
	s.fail(context.Background())
	s.publish()
}

func (s *Session) fail(ctx context.Context) {
	switch t := s.transaction; {
	case s.Status() == Idle:
		s.rollback(ctx)
	case !t.failed:
		last := t.start()
		if len(t.savepoints) > 0 {
			last = t.savepoints[len(t.savepoints)-1]
		}
		s.returnTo(ctx, last)
		t.failed = true
		_ = t.reserveHeld() // ROLLBACK TO reports it, if the copy of a savepoint's rows does not fit
	}
}

// failing returns err, after aborting the transaction unless it is nil.
func (s *Session) failing(ctx context.Context, err error) error {
	if err != nil {
		s.fail(ctx)
	}
	return err
}

func (st *statement) begin(syntax *ast.Begin) action {
	return sessionOnly("BEGIN", func() error {
		if st.transaction.explicit {
			st.warn(sqlerr.ActiveSQLTransaction, "there is already a transaction in progress")
		}
		if err := st.setModes(syntax.Modes); err != nil {
			return err
		}
		st.transaction.explicit = true
		return nil
	})
}

// setModes accepts the isolation levels that stable snapshots satisfy.
func (st *statement) setModes(modes ast.TransactionModes) error {
	if modes.ReadOnly != nil {
		st.transaction.readOnly = *modes.ReadOnly
	}
	if modes.Isolation == "" {
		return nil
	}
	return setting.CheckIsolation(modes.Isolation)
}

func (st *statement) setTransaction(syntax *ast.SetTransaction) action {
	return sessionOnly("SET", func() error {
		if !syntax.Session {
			return st.setModes(syntax.Modes)
		}
		if readOnly := syntax.Modes.ReadOnly; readOnly != nil {
			if err := st.changeSetting("default_transaction_read_only", setting.OnOff(*readOnly), false); err != nil {
				return err
			}
		}
		return st.setModes(ast.TransactionModes{Isolation: syntax.Modes.Isolation})
	})
}

// end is COMMIT and ROLLBACK.
func (st *statement) end(commit bool) action {
	return action{opensNoTable: true, run: func() (string, error) {
		if !st.transaction.explicit {
			st.warn(sqlerr.NoActiveSQLTransaction, "there is no transaction in progress")
		}
		if commit && !st.transaction.failed {
			return "COMMIT", st.session.commit(st.ctx)
		}
		st.session.rollback(st.ctx)
		return "ROLLBACK", nil
	}}
}

// bindAtOneMoment is bind for a statement that must see all of another session's commit to several tables, or none.
func (st *statement) bindAtOneMoment(syntax ast.Statement) (a action, err error) {
	if st.transaction.explicit {
		st.transaction.Freeze()
	}
	err = st.transaction.AtOneMoment(st.ctx, func() (err error) {
		a, err = st.bind(syntax)
		return err
	})
	return a, err
}
