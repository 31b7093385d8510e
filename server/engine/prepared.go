package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tarn-sql/tarn/server/internal/pgtype"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/binder"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// errShapeChanged has the routine on which pgjdbc prepares the statement again by itself.
var errShapeChanged = &sqlerr.Error{
	Code: sqlerr.FeatureNotSupported, Message: "cached plan must not change result type",
	Hint: "Prepare the statement again.", Routine: "RevalidateCachedQuery",
}

// Prepared is a statement that PREPARE or the protocol has named. It is bound anew each time that it runs, so it stays
// right as tables change.
type Prepared struct {
	Text   string
	Params []types.Type
	// OIDs has PostgreSQL's type of each parameter: as the client declared it, or else as it was inferred.
	OIDs []uint32
	// Columns is nil if the statement gives no rows.
	Columns []types.Field
	// Deferred says that the columns depend on the arguments. Some of Params may then be unknown.
	Deferred bool

	syntax  ast.Statement
	dialect dialect.Dialect
	created time.Time
	fromSQL bool
	told    *description // shared by the copies of a deferred statement
}

// Empty reports whether the text had no statement.
func (p *Prepared) Empty() bool { return p.syntax == nil }

// Prepare checks a statement, finds the types of its result and of the parameters whose oid is 0, and names it.
// Only the empty name may be given again.
func (s *Session) Prepare(ctx context.Context, name, text string, oids []uint32) (err error) {
	ctx = s.enter(ctx, text)
	defer s.leave()
	if name == "" {
		s.Deallocate(name)
	}
	p := &Prepared{Text: text, Params: make([]types.Type, len(oids)), dialect: s.dialectOf(text)}
	entry := s.record(text, p.dialect)
	defer func() { entry.EndStep(ctx, "PREPARE", err) }()
	for i, oid := range oids {
		if p.Params[i], err = pgtype.TypeOf(oid); err != nil {
			return s.failing(ctx, err)
		}
	}
	declared := slices.Clone(p.Params)
	if p.syntax, err = s.parse(ctx, text); err != nil {
		return err
	}
	return s.withStatement(ctx, p.syntax, p.dialect, func(st *statement) error {
		if err := st.infer(p); err != nil {
			return err
		}
		for i, t := range declared {
			if t.Kind != types.KindUnknown {
				p.OIDs[i] = oids[i]
			}
		}
		return s.keep(name, p)
	})
}

// FindPrepared returns a prepared statement.
func (s *Session) FindPrepared(name string) (*Prepared, error) {
	switch p := s.prepared[name]; {
	case p != nil:
		return p, nil
	case name == "":
		return nil, sqlerr.New(sqlerr.InvalidSQLStatementName, "unnamed prepared statement does not exist")
	}
	return nil, sqlerr.New(sqlerr.InvalidSQLStatementName, "prepared statement %q does not exist", name)
}

// Deallocate forgets a prepared statement, if there is one.
func (s *Session) Deallocate(name string) { delete(s.prepared, name) }

func (s *Session) keep(name string, p *Prepared) error {
	if s.prepared[name] != nil {
		return sqlerr.New(sqlerr.DuplicatePreparedStatement, "prepared statement %q already exists", name)
	}
	s.prepared[name], p.created = p, time.Now()
	return nil
}

// bindPrepared binds a prepared statement as a part of st.
func (st *statement) bindPrepared(p *Prepared, parameters *binder.Parameters) (action, error) {
	if p.Empty() {
		return sessionOnly("", func() error { return nil }), nil
	}
	if st.depth == 2 { // the protocol may prepare an EXECUTE, which allows chains of any length
		return action{}, sqlerr.Unsupported("EXECUTE of a statement that executes another")
	}
	inner := *st.binder
	inner.Dialect, inner.Parameters = p.dialect, parameters
	descend := func() (ascend func()) {
		outer := st.binder
		st.binder, st.depth = &inner, st.depth+1
		return func() { st.binder, st.depth = outer, st.depth-1 }
	}
	defer descend()()
	a, err := st.bindAtOneMoment(p.syntax)
	run := a.run
	a.run = func() (string, error) {
		defer descend()()
		return run()
	}
	return a, err
}

// infer completes the types of a statement's parameters and result.
func (st *statement) infer(p *Prepared) error {
	parameters := &binder.Parameters{Types: slices.Clone(p.Params)}
	// The second round binds with the types that the first one found, as every execution will.
	for round := 0; round == 0 || round == 1 && len(parameters.Types) > 0; round++ {
		a, err := st.bindPrepared(p, parameters)
		if errors.Is(err, binder.ErrNeedsArguments) {
			p.postpone(parameters.Types)
			return nil
		}
		if err != nil {
			return err
		}
		for i, t := range parameters.Types {
			parameters.Types[i] = t.Known()
		}
		p.Columns = a.columns
	}
	p.Params = parameters.Types
	for _, t := range p.Params {
		p.OIDs = append(p.OIDs, pgtype.Describe(t).OID)
	}
	return nil
}

// bindArguments binds a prepared statement so that its result is what the client was told.
func (st *statement) bindArguments(p *Prepared, args []types.Value) (action, error) {
	a, err := st.bindPrepared(p, &binder.Parameters{Values: append([]types.Value{}, args...)})
	if err != nil || describes(p.Columns, a.columns) {
		return a, err
	}
	// If the statement would still be described as it was, then no table has changed: a type depends on an argument.
	again, err := st.bindPrepared(p, &binder.Parameters{Types: slices.Clone(p.Params)})
	if _, isQuery := p.syntax.(*ast.Query); err != nil || !isQuery || !describes(p.Columns, again.columns) {
		return action{}, errShapeChanged
	}
	return st.query(widened(a.plan, p.Columns))
}

// describes reports whether what a client was told of some columns is true of those that have come.
func describes(told, got []types.Field) bool {
	return (told == nil) == (got == nil) && slices.EqualFunc(told, got, func(a, b types.Field) bool {
		x, y := pgtype.Describe(a.Type), pgtype.Describe(b.Type)
		return a.Name == b.Name && x.OID == y.OID && (x.Modifier == y.Modifier || x.Modifier == pgtype.NoModifier)
	})
}

// widened gives rows the wire types of the told columns, where that loses nothing. A decimal keeps its own scale.
func widened(rows plan.Node, told []types.Field) (plan.Node, error) {
	fields := plan.FieldsOf(rows)
	if len(fields) != len(told) {
		return nil, errShapeChanged
	}
	for i, field := range fields {
		wanted := told[i].Type
		if wanted.Kind == types.KindDecimal {
			wanted = types.Numeric
		}
		switch {
		case pgtype.Describe(field.Type).OID == pgtype.Describe(wanted).OID:
		case types.CoercionOf(field.Type, wanted) <= types.Implicit:
			fields[i].Type = wanted
		default:
			return nil, sqlerr.Unsupported("a result whose type depends on a parameter's value").
				WithDetail("Column %q was described as %s, and is %s.", field.Name, told[i].Type, field.Type).
				WithHint("Cast the column.")
		}
	}
	return storedAs(rows, fields), nil
}

func (st *statement) prepare(syntax *ast.Prepare) action {
	return sessionOnly("PREPARE", func() error {
		p := &Prepared{Text: syntax.Text, syntax: syntax.Statement, dialect: st.binder.Dialect, fromSQL: true}
		for _, name := range syntax.Types {
			t, err := st.binder.Type(name)
			if err != nil {
				return err
			}
			p.Params = append(p.Params, t)
		}
		if err := st.infer(p); err != nil {
			return err
		}
		return st.session.keep(syntax.Name, p)
	})
}

func (st *statement) executePrepared(syntax *ast.ExecutePrepared) (a action, err error) {
	p, err := st.session.FindPrepared(syntax.Name)
	if err != nil {
		return action{}, err
	}
	if len(syntax.Args) != len(p.Params) {
		return action{}, sqlerr.New(sqlerr.SyntaxError, "wrong number of parameters for prepared statement %q", syntax.Name).
			WithDetail("Expected %d parameters but got %d.", len(p.Params), len(syntax.Args))
	}
	args := make([]types.Value, len(p.Params))
	for i, arg := range syntax.Args {
		if args[i], err = st.binder.Constant(arg, p.Params[i], "EXECUTE"); err != nil {
			return action{}, err
		}
	}
	if p.Deferred {
		a, err = st.bindPrepared(p, &binder.Parameters{Values: args})
	} else if given := st.binder.Parameters; given != nil && given.Values == nil {
		a, err = st.bindPrepared(p, &binder.Parameters{Types: slices.Clone(p.Params)})
	} else {
		a, err = st.bindArguments(p, args)
	}
	return a, unplaced(err)
}

// unplaced drops an error's position, which is in the text of another statement.
func unplaced(err error) error {
	if err == nil {
		return nil
	}
	failure := sqlerr.From(err)
	failure.Pos = 0
	return failure
}

func (st *statement) deallocate(syntax *ast.Deallocate) action {
	if syntax.Name == "" {
		return sessionOnly("DEALLOCATE ALL", func() error {
			st.session.deallocateAll()
			return nil
		})
	}
	return sessionOnly("DEALLOCATE", func() error {
		_, err := st.session.FindPrepared(syntax.Name)
		st.session.Deallocate(syntax.Name)
		return err
	})
}

func (s *Session) deallocateAll() {
	maps.DeleteFunc(s.prepared, func(name string, _ *Prepared) bool { return name != "" })
}
