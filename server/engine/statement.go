package engine

import (
	"context"
	"fmt"
	"strings"

	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/physical"
	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/server/internal/pgcatalog"
	"github.com/tarn-sql/tarn/server/internal/setting"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/binder"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// statement is one statement being bound and run.
type statement struct {
	ctx         context.Context
	engine      *Engine
	session     *Session
	settings    setting.Values // as they were when the statement began
	transaction *transaction
	binder      *binder.Binder
	execution   *pipeline.Execution
	out         Output
	depth       int // of prepared statements within it
	// versions and rawFiles let the scans of one table share its manifests, deleted rows and footers.
	versions map[*table.Table]*table.Version
	rawFiles map[string]plan.Table

	system     *pgcatalog.Catalog
	configured configChanges
}

// action is a bound statement. Binding changes nothing, since a client may only want a description: run does the work.
type action struct {
	// columns describes the rows that run gives to the statement's output, and is nil if it gives none.
	columns []types.Field
	writes  bool
	// opensNoTable says that the statement need not see the rows that INSERTs have held back.
	opensNoTable bool
	// plan is what EXPLAIN shows, if the statement reads rows.
	plan plan.Node
	run  func() (tag string, err error)
	// route, if the statement might run on Trino, says whether it would.
	route func() (route, error)
}

// command returns the action of a statement that gives no rows and changes only the session.
func command(tag string, work func() error) action {
	return action{run: func() (string, error) { return tag, work() }}
}

// sessionOnly is command for a statement that does not look at the lake.
func sessionOnly(tag string, work func() error) action {
	a := command(tag, work)
	a.opensNoTable = true
	return a
}

// writing is command for a statement that changes the lake.
func writing(tag string, work func() error) action {
	a := command(tag, work)
	a.writes = true
	return a
}

// counting is writing for a statement that runs a plan, and whose tag ends in a number of rows.
func counting(tag string, node plan.Node, work func() (int64, error)) action {
	return action{writes: true, plan: node, run: func() (string, error) {
		rows, err := work()
		return fmt.Sprint(tag, " ", rows), err
	}}
}

func (s *Session) newStatement(ctx context.Context, d dialect.Dialect) *statement {
	e := s.engine
	st := &statement{
		ctx: ctx, engine: e, session: s, settings: s.settings, transaction: s.transaction,
		versions: map[*table.Table]*table.Version{}, rawFiles: map[string]plan.Table{},
	}
	st.execution = &pipeline.Execution{
		Workers: s.settings.Workers, BatchRows: s.settings.BatchRows, Memory: e.memory.NewAccountUntil(ctx),
		Spill: e.newSpillArea(s.settings), Progress: &pipeline.Progress{},
		Session: &function.Session{
			Zone: s.settings.Zone, Now: s.transaction.started.UnixMicro(), User: s.client.User, Catalog: e.config.CatalogName,
			Schema: st.currentSchema(), Setting: st.show,
			Version: fmt.Sprintf("PostgreSQL %s (tarn %s)", setting.PostgresVersion, e.config.Version),
		},
	}
	st.binder = &binder.Binder{
		Catalog:   &resolver{statement: st, searchPath: st.searchPath(), views: s.views},
		Functions: Functions(), Evaluator: physical.Evaluator{Session: st.execution.Session},
		Dialect: d,
	}
	st.system, st.execution.Session.Host = st.openSystemCatalog(), st
	return st
}

// close frees what the statement holds.
func (st *statement) close() { st.execution.Close() }

// bindLocally dispatches on the kind of statement.
func (st *statement) bindLocally(syntax ast.Statement) (action, error) {
	switch syntax := syntax.(type) {
	case *ast.Query:
		return st.query(st.binder.Query(syntax))
	case *ast.Explain:
		return st.explain(syntax)
	case *ast.Assert:
		return st.assert(syntax)

	case *ast.Insert:
		return st.insert(syntax)
	case *ast.Delete:
		return st.delete(syntax)
	case *ast.Update:
		return st.update(syntax)
	case *ast.Merge:
		return st.merge(syntax)
	case *ast.Truncate:
		return st.truncate(syntax), nil
	case *ast.CallProcedure:
		return st.call(syntax)
	case *ast.Copy:
		return st.copy(syntax)

	case *ast.CreateSchema:
		return st.createSchema(syntax)
	case *ast.DropSchema:
		return st.dropSchema(syntax), nil
	case *ast.CreateTable:
		return st.createTable(syntax)
	case *ast.DropTable:
		return st.dropTable(syntax), nil
	case *ast.CreateView:
		return st.createView(syntax)
	case *ast.DropView:
		return st.dropView(syntax), nil
	case *ast.AlterTable:
		return st.alterTable(syntax)
	case *ast.Comment:
		return st.comment(syntax), nil

	case *ast.ShowObjects:
		return st.showObjects(syntax)
	case *ast.ShowCreate:
		return st.showCreate(syntax)
	case *ast.ShowProperties:
		return st.showProperties(syntax)
	case *ast.Describe:
		return st.describe(syntax)
	case *ast.DescribeSchema:
		return st.describeSchema(syntax)
	case *ast.Refresh:
		return st.refresh(syntax)
	case *ast.Summarize:
		return st.query(st.binder.Summarize(syntax))

	case *ast.Use:
		return st.use(syntax), nil
	case *ast.Set:
		return st.set(syntax), nil
	case *ast.Reset:
		return st.reset(syntax), nil
	case *ast.ShowSetting:
		return st.showSetting(syntax)

	case *ast.Begin:
		return st.begin(syntax), nil
	case *ast.SetTransaction:
		return st.setTransaction(syntax), nil
	case *ast.Commit:
		return st.end(true), nil
	case *ast.Rollback:
		return st.end(false), nil
	case *ast.Savepoint:
		return st.savepoint(syntax), nil
	case *ast.Release:
		return st.release(syntax), nil
	case *ast.RollbackTo:
		return st.rollbackTo(syntax), nil

	case *ast.Prepare:
		return st.prepare(syntax), nil
	case *ast.ExecutePrepared:
		return st.executePrepared(syntax)
	case *ast.Deallocate:
		return st.deallocate(syntax), nil
	case *ast.Declare:
		return st.declare(syntax)
	case *ast.Fetch:
		return st.fetch(syntax), nil
	case *ast.CloseCursor:
		return st.closeCursor(syntax), nil
	case *ast.Discard:
		return st.discard(syntax), nil
	case *ast.Unlisten:
		return sessionOnly("UNLISTEN", func() error { return nil }), nil // LISTEN is refused, so there is nothing to stop
	}
	return action{}, sqlerr.Unsupported("the statement %s", strings.TrimPrefix(fmt.Sprintf("%T", syntax), "*ast."))
}

func (st *statement) notice(format string, args ...any) {
	if !st.settings.Quiet {
		st.warn(sqlerr.SuccessfulCompletion, format, args...)
	}
}

func (st *statement) warn(code sqlerr.Code, format string, args ...any) {
	st.session.client.Notify(sqlerr.New(code, format, args...))
}

// skipping turns the error that IF EXISTS or IF NOT EXISTS allows into a notice.
func (st *statement) skipping(err error, allowed bool, codes ...sqlerr.Code) error {
	for _, code := range codes {
		if allowed && sqlerr.Is(err, code) {
			st.notice("%s, skipping", err)
			return nil
		}
	}
	return err
}

// at gives an error, if there is one, a position.
func at(pos sqlerr.Pos, err error) error {
	if err == nil {
		return nil
	}
	return sqlerr.From(err).At(pos)
}
