package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/catalog/files"
	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/binder"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// temporaryView is a query, or raw files with their options, that one session has named.
type temporaryView struct {
	definition *ast.CreateView
	view       binder.View // without its Catalog
	searchPath []string
	columns    []types.Field // as they were when it was made
	// pattern and options are set for CREATE TEMPORARY VIEW ... USING.
	pattern string
	options files.Options
}

func (st *statement) createView(syntax *ast.CreateView) (action, error) {
	if !syntax.Temporary {
		return st.createPersistentView(syntax)
	}
	if len(syntax.Name) > 1 {
		return action{}, sqlerr.New(sqlerr.InvalidTableDefinition, "a temporary view's name cannot have a schema").At(syntax.Name[0].Pos)
	}
	name := strings.ToLower(syntax.Name[0].Name)
	view, err := st.defineTemporaryView(syntax)
	if err != nil {
		return action{}, err
	}
	views := map[string]*temporaryView{}
	maps.Copy(views, st.session.views)
	views[name] = view
	if err := st.checkTemporaryView(syntax, views); err != nil {
		return action{}, err
	}
	return command("CREATE VIEW", func() error {
		if st.session.views[name] != nil && syntax.Mode != ast.CreateOrReplace {
			exists := sqlerr.New(sqlerr.DuplicateTable, "relation %q already exists", name)
			return st.skipping(exists, syntax.Mode == ast.CreateIfNotExists, sqlerr.DuplicateTable)
		}
		st.session.views = views
		return nil
	}), nil
}

func (st *statement) defineTemporaryView(syntax *ast.CreateView) (*temporaryView, error) {
	view := &temporaryView{
		definition: syntax, view: binder.View{Query: syntax.Query, Dialect: st.binder.Dialect}, searchPath: st.searchPath(),
	}
	for _, column := range syntax.Columns {
		view.view.Columns = append(view.view.Columns, column.Name)
	}
	if syntax.Query != nil {
		return view, nil
	}
	if !files.IsFormat(strings.ToLower(syntax.Using.Name)) || len(syntax.Columns) > 0 {
		return nil, sqlerr.Unsupported("a view USING %s, or with columns that have no types,", syntax.Using.Name).At(syntax.Using.Pos)
	}
	view.options = files.Options{}
	for _, property := range syntax.Properties {
		value, err := st.binder.Constant(property.Value, types.Unknown, "OPTIONS")
		if err != nil {
			return nil, err
		}
		view.options[strings.ToLower(property.Key)] = value
	}
	if view.options["path"].Text() == "" {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the view needs the option path").At(syntax.Using.Pos)
	}
	view.pattern = st.pattern(view.options["path"].Text())
	delete(view.options, "path")
	return view, st.declareFileColumns(syntax, view.options)
}

// declareFileColumns turns the columns of a view of CSV files into the option that names and types them.
func (st *statement) declareFileColumns(syntax *ast.CreateView, options files.Options) error {
	if syntax.FileColumns == nil {
		return nil
	}
	fields, err := st.binder.Fields(syntax.FileColumns)
	if err != nil {
		return err
	}
	if !strings.EqualFold(syntax.Using.Name, "csv") || slices.ContainsFunc(fields, func(f types.Field) bool { return f.NotNull }) {
		return sqlerr.Unsupported("declaring columns of files that are not CSV, or as NOT NULL,").At(syntax.Using.Pos)
	}
	typeNames := make([]types.Value, len(fields))
	for i, field := range fields {
		typeNames[i], fields[i].Type = types.NewText(field.Type.String()), types.Text
	}
	options["columns"] = types.NewNested(types.Struct(fields...), typeNames...)
	return nil
}

// checkTemporaryView binds a view as it is written, so that errors point into it, and then as it will be used.
func (st *statement) checkTemporaryView(syntax *ast.CreateView, views map[string]*temporaryView) error {
	if syntax.Query != nil {
		if _, err := st.binder.Query(syntax.Query); err != nil {
			return err
		}
	}
	afterwards := *st.binder
	afterwards.Catalog = &resolver{statement: st, searchPath: st.searchPath(), views: views}
	node, err := afterwards.Table(&ast.TableRef{Name: syntax.Name, Pos: syntax.Name[0].Pos})
	if err == nil {
		views[strings.ToLower(syntax.Name[0].Name)].columns = plan.FieldsOf(node)
	}
	return err
}

func (r *resolver) temporaryView(name string, view *temporaryView) (found binder.Relation, err error) {
	found.Path = []string{name}
	if view.definition.Query == nil {
		found.Table, err = r.openPatterns(strings.ToLower(view.definition.Using.Name), []string{view.pattern}, view.options)
		return found, err
	}
	found.View = new(view.view)
	found.View.Catalog = &resolver{statement: r.statement, searchPath: view.searchPath, views: r.views}
	return found, nil
}

func (st *statement) dropView(syntax *ast.DropView) action {
	a := command("DROP VIEW", func() error {
		if syntax.Cascade {
			return sqlerr.Unsupported("DROP VIEW with CASCADE").WithHint("Views do not track what uses them.")
		}
		for _, name := range syntax.Names {
			if temporary := st.temporaryName(name); temporary != "" {
				st.session.views = maps.Clone(st.session.views)
				delete(st.session.views, temporary)
			} else if err := st.skipping(st.drop(name, true, false), syntax.IfExists, sqlerr.UndefinedTable); err != nil {
				return err
			}
		}
		return nil
	})
	for _, name := range syntax.Names {
		a.writes = a.writes || st.temporaryName(name) == ""
	}
	return a
}

// temporaryName returns the key of the temporary view of a name, or nothing.
func (st *statement) temporaryName(name ast.Name) string {
	if key := temporaryKey(name); st.session.views[key] != nil {
		return key
	}
	return ""
}

// temporaryKey returns nothing for a name that cannot be a temporary view's.
func temporaryKey(name ast.Name) string {
	if len(name) == 1 || len(name) == 2 && strings.EqualFold(name[0].Name, lake.TemporarySchema) {
		return strings.ToLower(name.Last().Name)
	}
	return ""
}
