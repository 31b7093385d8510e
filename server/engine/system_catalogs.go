package engine

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/exec/builtin"
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/server/internal/pgcatalog"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/binder"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// stateTables gives rows to the system catalogs that show the engine's state. Each is called as a statement is bound,
// so it may read the session; pgcatalog has the columns and their types.
var stateTables = map[string]func(*statement) pgcatalog.Content{
	"pg_settings":            (*statement).settingsTable,
	"pg_stat_activity":       (*statement).activityTable,
	"pg_prepared_statements": (*statement).preparedTable,
	"pg_cursors":             (*statement).cursorsTable,
}

// stateFunctions are the functions that need the engine's state. They run in workers, and their function.Session's
// Host is the statement.
var stateFunctions = append([]function.Function{setConfig, cancelBackend, terminateBackend}, connectionFunctions...)

// Functions returns every function that a statement may call.
var Functions = sync.OnceValue(func() *function.Registry {
	return builtin.Functions().With(pgcatalog.Family(stateFunctions...))
})

// SystemCatalog implements pgcatalog.Host.
func (st *statement) SystemCatalog() *pgcatalog.Catalog { return st.system }

func (st *statement) openSystemCatalog() *pgcatalog.Catalog {
	s := st.session
	user := pgcatalog.Role{Name: s.client.User, Administrator: s.client.Administrator, ReadOnly: s.client.ReadOnly}
	asker := pgcatalog.Session{User: user, Lake: st.transaction.Browse(), SearchPath: st.settings.SearchPath}
	for _, name := range slices.Sorted(maps.Keys(s.views)) {
		asker.TemporaryViews = append(asker.TemporaryViews,
			pgcatalog.TemporaryView{Name: name, SQL: s.views[name].definition.QueryText, Columns: s.views[name].columns})
	}
	return st.engine.system.Open(st.ctx, asker)
}

// findSystem finds a name in the system catalogs. pg_catalog comes before every search path.
func (r *resolver) findSystem(name ast.Name) (pgcatalog.Definition, bool) {
	table := strings.ToLower(name.Last().Name)
	if len(name) > 1 {
		return pgcatalog.Find(r.schemaName(name[:len(name)-1]), table)
	}
	if found, ok := pgcatalog.Find(pgcatalog.SystemSchema, table); ok {
		return found, true
	}
	for _, schema := range r.searchPath[:slices.Index(r.searchPath, pgcatalog.InformationSchema)+1] {
		if found, ok := pgcatalog.Find(schema, table); ok {
			return found, true
		}
		if _, _, err := r.lookup(name, []string{schema}); !sqlerr.Is(err, sqlerr.UndefinedTable) {
			break
		}
	}
	return pgcatalog.Definition{}, false
}

func (st *statement) isSystem(name ast.Name) bool {
	_, ok := (&resolver{statement: st, searchPath: st.searchPath()}).findSystem(name)
	return ok
}

func onlyQueried(name ast.Name) error {
	return sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied for %q: the system catalogs can only be queried", name).
		At(name[0].Pos)
}

// list returns a schema's tables and views, also if it is a system schema.
func (st *statement) list(schema string) ([]metastore.Entry, error) {
	if pgcatalog.IsSystem(schema) {
		return pgcatalog.List(schema), nil
	}
	return st.transaction.List(st.ctx, schema)
}

func (st *statement) systemRelation(d pgcatalog.Definition, version types.Value) (binder.Relation, error) {
	found := binder.Relation{Path: []string{st.engine.config.CatalogName, d.Name().Schema, d.Name().Table}}
	if !version.IsNull() {
		return found, sqlerr.New(sqlerr.WrongObjectType, "%q is a system catalog, which has no snapshots", d.Name().Table)
	}
	query, err := d.Query()
	if query == nil {
		found.Table = st.systemTable(d)
	} else {
		found.View = &binder.View{Query: query, Dialect: dialect.Postgres, Catalog: &resolver{statement: st}}
	}
	return found, err
}

func (st *statement) systemTable(d pgcatalog.Definition) plan.Table {
	if content := stateTables[d.Name().Table]; content != nil {
		return st.system.Source(d, content(st))
	}
	return st.system.Source(d, nil)
}

// systemFunction returns the rows of one of pg_catalog's functions without arguments, or nil.
func (st *statement) systemFunction(name string) plan.Table {
	if name == "pg_get_keywords" {
		return pgcatalog.Keywords()
	}
	if d, ok := pgcatalog.Find(pgcatalog.SystemSchema, pgcatalog.TableFunctions[name]); ok {
		return st.systemTable(d)
	}
	return nil
}

// finishForWorkers does what a statement's workers had to leave to the session's own goroutine.
func (st *statement) finishForWorkers() error {
	for _, message := range st.system.Warnings() {
		st.warn(sqlerr.Warning, "%s", message)
	}
	return st.applySetConfig()
}
