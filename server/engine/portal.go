package engine

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tarn-sql/tarn/server/internal/journal"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// maxPortals bounds the statements that one session can keep half run.
const maxPortals = 1000

// Portal is one run of a statement, whose rows may be taken a few at a time. The protocol's portals and SQL's cursors
// are the same thing, and share their names.
type Portal struct {
	// Statement has the portal's text and columns.
	Statement *Prepared
	// Formats are the protocol's codes for the columns.
	Formats []int16

	name    string
	args    []types.Value
	hold    bool // it outlives a commit
	serial  int
	created time.Time

	described bool
	started   bool
	rows      *stream // nil before the start, and if all was taken at once
	tag       string  // empty unless the run has completed
	// position counts the rows taken, and pastEnd says that more were asked for than there are.
	position int
	pastEnd  bool
	// suspended is the journal's entry between two calls of Execute, which are one statement to it.
	suspended *journal.Entry
}

// Bind names a portal of a prepared statement. Only the empty name may be given again.
func (s *Session) Bind(name string, statement *Prepared, args []types.Value, formats []int16) error {
	if err := s.admit(statement.syntax); err != nil {
		return err
	}
	if name == "" {
		s.ClosePortal(name)
	}
	if fetch, ok := statement.syntax.(*ast.Fetch); ok { // its cursor may have been declared since
		current := *statement
		current.Columns, statement = s.fetchedColumns(fetch), &current
	}
	return s.addPortal(&Portal{Statement: statement, Formats: formats, name: name, args: args})
}

func (s *Session) addPortal(p *Portal) error {
	switch {
	case s.portals[p.name] != nil:
		return sqlerr.New(sqlerr.DuplicateCursor, "cursor %q already exists", p.name)
	case len(s.portals) >= maxPortals:
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "a session can have at most %d open cursors and portals", maxPortals)
	}
	s.lastPortal++
	s.portals[p.name], p.serial, p.created = p, s.lastPortal, time.Now()
	return nil
}

// FindPortal returns a portal or a cursor.
func (s *Session) FindPortal(name string) (*Portal, error) {
	if p := s.portals[name]; p != nil {
		return p, nil
	}
	return nil, sqlerr.New(sqlerr.InvalidCursorName, "cursor %q does not exist", name)
}

// ClosePortal stops and forgets a portal, if there is one. That does not affect the transaction.
func (s *Session) ClosePortal(name string) {
	if p := s.portals[name]; p != nil {
		p.stop()
		delete(s.portals, name)
	}
}

func (s *Session) closePortals(chosen func(*Portal) bool) {
	for name, p := range s.portals {
		if chosen(p) {
			s.ClosePortal(name)
		}
	}
}

func everyPortal(*Portal) bool { return true }

// openedAfter chooses the portals that are newer than a serial number.
func openedAfter(serial int) func(*Portal) bool {
	return func(p *Portal) bool { return p.serial > serial }
}

// stop frees what the run holds, and leaves a portal that cannot be run.
func (p *Portal) stop() {
	if p.rows != nil {
		p.rows.close()
	}
	p.suspended.End(context.Background(), "SELECT "+strconv.Itoa(p.position), nil)
	p.started, p.rows, p.tag, p.suspended = true, nil, "", nil
}

// Execute gives a portal's next rows, all of them unless limit is positive. Unless it reports that the portal is
// suspended, it completes the statement. It leaves an implicit transaction open until Sync.
func (s *Session) Execute(ctx context.Context, p *Portal, limit int, out Output) (suspended bool, err error) {
	ctx = s.enter(ctx, p.Statement.Text)
	defer s.leave()
	if limit <= 0 || p.Statement.Columns == nil {
		limit = math.MaxInt
	}
	if s.entry, p.suspended = p.suspended, nil; s.entry == nil {
		s.record(p.Statement.Text, p.Statement.dialect)
	}
	var tag string
	err = s.withStatement(ctx, p.Statement.syntax, p.Statement.dialect, func(st *statement) (err error) {
		if err := p.checkDescription(); err != nil {
			return err
		}
		if !p.started && limit == math.MaxInt {
			tag, err = p.runWhole(st, out)
		} else {
			tag, suspended, err = p.runPart(st, limit, out)
		}
		return err
	})
	if err == nil && suspended {
		p.suspended = s.entry
		return true, nil
	}
	s.entry.End(ctx, cmp.Or(p.tag, tag), err)
	if err != nil {
		return suspended, err
	}
	return false, s.failing(ctx, out.Complete(tag))
}

func (p *Portal) ready(st *statement) (action, error) {
	return st.ready(func() (action, error) { return st.bindArguments(p.Statement, p.args) })
}

// runWhole needs no goroutine, since the run will not be suspended.
func (p *Portal) runWhole(st *statement, out Output) (tag string, err error) {
	p.started = true
	a, err := p.ready(st)
	if err == nil {
		tag, err = st.perform(a, out)
	}
	if err == nil {
		p.tag = tag
	}
	return tag, err
}

func (p *Portal) runPart(st *statement, limit int, out Output) (tag string, suspended bool, err error) {
	if err := p.start(st); err != nil {
		return "", false, err
	}
	columns := p.Statement.Columns
	if p.rows != nil {
		columns = p.rows.action.columns
	}
	if err := out.Columns(columns); err != nil {
		return "", false, err
	}
	taken, err := p.take(st, limit, out.Rows)
	if verb, _, _ := strings.Cut(p.tag, " "); verb == "SELECT" || verb == "FETCH" {
		return verb + " " + strconv.Itoa(taken), false, err // PostgreSQL counts the rows of this Execute alone
	}
	return p.tag, p.tag == "", err
}

// start binds the portal's statement, if that is yet to be done, and checks that there are rows to take.
func (p *Portal) start(st *statement) (err error) {
	if !p.started && p.Statement.Columns != nil {
		p.started = true
		p.rows, err = st.newStream(p.Statement.dialect, p.ready)
		return err
	}
	// A portal is busy if it fetches from itself.
	if p.Statement.Columns == nil || p.rows == nil && p.tag == "" || p.rows != nil && p.rows.busy {
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "portal %q cannot be run", p.name)
	}
	return nil
}

// take hands over the next rows, as many as there are up to limit, and returns their number.
func (p *Portal) take(st *statement, limit int, deliver func(*vector.Batch) error) (taken int, err error) {
	if rows := p.rows; rows != nil {
		st.session.follow(rows.statement.execution)
		if taken, err = rows.take(st.ctx, limit, deliver); err != nil {
			p.stop()
			return taken, err
		}
		p.tag = rows.tag
	}
	p.position, p.pastEnd = p.position+taken, p.pastEnd || taken < limit
	return taken, nil
}
