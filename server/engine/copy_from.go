package engine

import (
	"github.com/tarn-sql/tarn/catalog/files"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/binder"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// copyFrom inserts a file's columns by name if the table has them all, and otherwise by position.
func (st *statement) copyFrom(syntax *ast.Copy, format string, options files.Options) (action, error) {
	t, err := st.findTarget(syntax.Table)
	if err != nil {
		return action{}, err
	}
	insert := &ast.Insert{Columns: syntax.Columns, Pos: syntax.Pos}
	if syntax.Columns == nil {
		for _, field := range t.Fields {
			insert.Columns = append(insert.Columns, ast.Ident{Name: field.Name, Pos: syntax.Pos})
		}
	}
	file := files.Copied{Opener: st.opener(), Format: format, Path: st.path(syntax.Path)}
	for _, column := range insert.Columns {
		found := types.FindField(t.Fields, column.Name)
		if found < 0 {
			return action{}, sqlerr.New(sqlerr.UndefinedColumn, "column %q of the table does not exist", column.Name).
				Suggesting(column.Name, types.Names(t.Fields)).At(column.Pos)
		}
		file.Columns = append(file.Columns, t.Fields[found])
	}
	source, byName, err := file.Open(st.ctx, options)
	if err != nil {
		return action{}, at(syntax.Pos, err)
	}
	if byName {
		insert.Columns, insert.ByName = nil, true
	}
	rows, err := st.insertAll(source, insert, t.Fields)
	if err != nil {
		return action{}, sqlerr.From(err).WithDetail("The columns of %q are %q.", syntax.Path, files.VisibleNames(source))
	}
	rows = storedAs(rows, t.Fields)
	return counting("COPY", rows, func() (int64, error) {
		count, err := st.appendRows(t, rows, false)
		if skipped := files.SkippedRows(source); err == nil && skipped > 0 {
			st.warn(sqlerr.Warning, "rows without any value were skipped: %d; to load them as NULLs, add the option NULL ''", skipped)
		}
		return count, err
	}), nil
}

// openedFile answers FROM 'path' with files that were opened with options.
type openedFile struct {
	binder.Catalog
	source plan.Table
}

// File implements binder.Catalog.
func (f openedFile) File(string) (plan.Table, error) { return f.source, nil }
