package engine

import (
	"context"
	"net/netip"
	"time"

	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/server/internal/journal"
	"github.com/tarn-sql/tarn/server/internal/setting"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/parser"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Output takes the results of statements: for each, Columns and Rows if it gives rows, and then Complete.
type Output interface {
	Columns([]types.Field) error
	// Rows borrows a batch. Calls come one at a time, from any goroutine.
	Rows(*vector.Batch) error
	Complete(tag string) error
}

// Client is whom a session serves.
type Client struct {
	User string
	// ReadOnly refuses every statement that writes. Administrator allows seeing and stopping other users' sessions.
	ReadOnly, Administrator bool
	// Address and ServerAddress are the two ends of the connection, if there is one.
	Address, ServerAddress netip.AddrPort
	// Notify gets notices and warnings, from any goroutine.
	Notify func(*sqlerr.Error)
	// HangUp, if there is a connection, ends it. It must not wait for the session.
	HangUp func(cause error)
}

// Session is one client's settings, temporary objects, statements and transaction. It is for one goroutine at a time.
type Session struct {
	engine *Engine
	client Client
	state
	defaults    setting.Values
	reported    *int // the revision of the settings that Reported last returned
	catalog     *lake.Private
	transaction *transaction
	prepared    map[string]*Prepared
	portals     map[string]*Portal
	lastPortal  int // the serial number of the newest
	monitor     monitor
	entry       *journal.Entry // of the running statement
	followed    func(context.Context) bool
}

// state is what a rollback restores. Its maps are replaced, never changed.
type state struct {
	settings setting.Values
	views    map[string]*temporaryView
}

// Connect starts a session, which the caller closes.
func (e *Engine) Connect(client Client) *Session {
	s := &Session{
		engine: e, client: client, defaults: e.defaultSettings(client), catalog: e.lake.NewPrivate(e.scratch),
		prepared: map[string]*Prepared{}, portals: map[string]*Portal{},
	}
	s.settings = s.defaults
	e.sessions.add(s)
	return s
}

// NewSession is Connect for a user of this very process, who may do anything.
func (e *Engine) NewSession(user string, notify func(*sqlerr.Error)) *Session {
	return e.Connect(Client{User: user, Administrator: true, Notify: notify})
}

// Close rolls back what is not committed, and removes the temporary tables.
func (s *Session) Close() {
	s.closePortals(everyPortal)
	s.rollback(context.Background())
	_ = s.catalog.Close() // what is left of the files goes at the next start
	s.engine.sessions.remove(s)
}

// Zone returns the session's time zone.
func (s *Session) Zone() *time.Location { return s.settings.Zone }

// Dialect returns the session's dialect.
func (s *Session) Dialect() dialect.Dialect { return s.settings.Dialect }

// Run runs every statement of a text, up to the first error. Unless they say otherwise they are one transaction,
// which is committed before the last of them is reported complete.
func (s *Session) Run(ctx context.Context, text string, out Output) error {
	ctx = s.enter(ctx, text)
	defer s.leave()
	for piece, last := range s.Statements(text) {
		s.Followed(func(context.Context) bool { return !last })
		if !last {
			s.open().scripted = true
		}
		if err := s.runPiece(ctx, piece.Text, last, out); err != nil {
			located := sqlerr.From(err)
			if located.Pos != 0 {
				located.Pos += sqlerr.Pos(piece.Offset)
			}
			return located
		}
	}
	return s.commitImplicit(ctx)
}

func (s *Session) runPiece(ctx context.Context, text string, last bool, out Output) error {
	d := s.dialectOf(text)
	entry := s.record(text, d)
	tag, err := s.runText(ctx, text, d, out)
	if err == nil && last {
		err = s.commitImplicit(ctx)
	}
	entry.End(ctx, tag, err)
	if err != nil {
		return err
	}
	return s.failing(ctx, out.Complete(tag))
}

func (s *Session) runText(ctx context.Context, text string, d dialect.Dialect, out Output) (tag string, err error) {
	syntax, err := s.parse(ctx, text)
	if err != nil {
		return "", err
	}
	err = s.withStatement(ctx, syntax, d, func(st *statement) error {
		a, err := st.ready(func() (action, error) { return st.bindAtOneMoment(syntax) })
		if err == nil {
			tag, err = st.perform(a, out)
		}
		return err
	})
	return tag, err
}

// parse returns the one statement of a text, or nil if it has none.
func (s *Session) parse(ctx context.Context, text string) (ast.Statement, error) {
	statements, err := parser.Parse(text, s.dialectOf(text))
	switch {
	case err != nil || len(statements) == 0:
		return nil, s.failing(ctx, err)
	case len(statements) > 1:
		return nil, s.failing(ctx, sqlerr.New(sqlerr.SyntaxError, "cannot insert multiple commands into a prepared statement"))
	}
	return statements[0], nil
}

var errTimeout = sqlerr.New(sqlerr.QueryCanceled, "canceling statement due to statement timeout")

// withStatement does some work for a statement, within the transaction and the timeout. An error fails the transaction.
func (s *Session) withStatement(
	ctx context.Context, syntax ast.Statement, d dialect.Dialect, work func(*statement) error,
) (err error) {
	if err := s.admit(syntax); err != nil {
		return err
	}
	if limit := s.settings.StatementTimeout; limit > 0 {
		var stop func()
		ctx, stop = context.WithTimeoutCause(ctx, limit, errTimeout)
		defer stop()
	}
	st := s.newStatement(ctx, d)
	s.monitor.ctx = ctx
	s.follow(st.execution)
	if interval := s.settings.ProgressInterval; interval > 0 {
		defer s.reportProgress(interval)()
	}
	defer func() {
		st.close()
		if err != nil && ctx.Err() != nil && !sqlerr.Is(err, sqlerr.StatementCompletionUnknown) {
			err = context.Cause(ctx) // the step that was interrupted may have reported it in its own words
		}
		err = s.failing(ctx, err)
	}()
	defer sqlerr.Recover(&err)
	return work(st)
}

// ready binds a statement that is about to run: with the rows that earlier INSERTs have held back, and only if it may.
func (st *statement) ready(bind func() (action, error)) (action, error) {
	a, err := bind()
	if len(st.transaction.held) > 0 && !a.opensNoTable {
		if err := st.flushHeld(); err != nil {
			return action{}, err
		}
		a, err = bind()
	}
	switch {
	case err != nil || !a.writes:
		return a, err
	case st.session.client.ReadOnly:
		return a, sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied: user %q is read-only", st.session.client.User)
	case st.transaction.readOnly:
		return a, sqlerr.New(sqlerr.ReadOnlySQLTransaction, "cannot write in a read-only transaction")
	}
	return a, nil
}

// perform runs an action to its end.
func (st *statement) perform(a action, out Output) (tag string, err error) {
	if a.columns != nil {
		if err := out.Columns(a.columns); err != nil {
			return "", err
		}
	}
	st.out = out
	if tag, err = a.run(); err != nil {
		return "", err
	}
	return tag, st.finishForWorkers()
}
