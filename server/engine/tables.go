package engine

import (
	"context"
	"fmt"

	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/commit"
	"github.com/tarn-sql/tarn/catalog/iceberg/define"
	"github.com/tarn-sql/tarn/catalog/iceberg/maintain"
	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/server/internal/ddl"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/binder"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// createTable binds the query first, so that a table can be replaced from its own rows.
func (st *statement) createTable(syntax *ast.CreateTable) (action, error) {
	name, err := st.newTableName(syntax)
	if err != nil {
		return action{}, err
	}
	if stored, _, err := st.lookup(syntax.Name, []string{name.Schema}); err == nil {
		name = stored
	}
	rows, fields, err := st.tableContents(syntax)
	if err != nil {
		return action{}, err
	}
	definition, err := ddl.Table(st.binder, syntax, fields)
	if err != nil {
		return action{}, err
	}
	return action{writes: true, plan: rows, run: func() (string, error) {
		if err := st.define(name, syntax.Mode, definition); err != nil {
			return "CREATE TABLE", at(syntax.Name[0].Pos, st.skipping(err, syntax.Mode == ast.CreateIfNotExists, sqlerr.DuplicateTable))
		}
		if rows == nil || syntax.NoData {
			return "CREATE TABLE", nil
		}
		count, err := st.fill(name, rows)
		return fmt.Sprint("SELECT ", count), err
	}}, nil
}

func (st *statement) tableContents(syntax *ast.CreateTable) (rows plan.Node, fields []types.Field, err error) {
	if syntax.Query == nil {
		fields, err = st.binder.Fields(syntax.Columns)
		return nil, fields, err
	}
	if rows, err = st.binder.Query(syntax.Query); err != nil {
		return nil, nil, err
	}
	fields, err = namedFields(rows, syntax.ColumnNames, syntax.Pos)
	return rows, fields, err
}

// namedFields returns the columns of a table or a view that is made of a query, the first of them under new names.
func namedFields(rows plan.Node, names []ast.Ident, pos sqlerr.Pos) ([]types.Field, error) {
	fields := plan.FieldsOf(rows)
	if len(names) > len(fields) {
		return nil, sqlerr.New(sqlerr.SyntaxError, "too many column names were specified").At(pos)
	}
	for i := range fields {
		if i < len(names) {
			fields[i].Name = names[i].Name
		} else if fields[i].Name == binder.Unnamed {
			fields[i].Name = fmt.Sprint("_col", i)
		}
	}
	return fields, nil
}

// define creates an empty table, or empties and redefines the one that has the name.
func (st *statement) define(name metastore.Name, mode ast.CreateMode, definition define.Table) error {
	_, err := st.transaction.Lookup(st.ctx, name)
	switch {
	case err == nil && (mode == ast.CreateOrReplace || mode == ast.ReplaceExisting):
		return st.replace(name, definition)
	case err == nil:
		return metastore.TableExists(name)
	case !sqlerr.Is(err, sqlerr.UndefinedTable) || mode == ast.ReplaceExisting:
		return err
	}
	if definition.Location != "" && name.Schema == lake.TemporarySchema {
		return sqlerr.Unsupported("a temporary table with a location of its own")
	}
	if definition.Location != "" {
		definition.Location = st.absolutePath(definition.Location)
	}
	return st.transaction.Create(st.ctx, name, definition)
}

// replace is refused if another writer changes the rows meanwhile, since the new ones may derive from the old.
func (st *statement) replace(name metastore.Name, definition define.Table) error {
	read, err := st.transaction.Table(st.ctx, name)
	if err != nil {
		return err
	}
	if definition.Location != "" {
		definition.Location = st.absolutePath(definition.Location)
	}
	redefine, err := define.Change(read.Metadata, func(current icebergtable.Metadata) ([]icebergtable.Update, error) {
		return define.Replace(current, definition)
	})
	if err != nil {
		return err
	}
	err = st.transaction.Change(st.ctx, name, func(ctx context.Context, draft *commit.Draft) error {
		if draft.Table != read && headOf(draft.Table) != headOf(read) {
			return commit.Conflict(read, "another writer changed its rows")
		}
		return redefine(ctx, draft)
	})
	if err != nil {
		return err
	}
	replaced, err := st.transaction.Table(st.ctx, name)
	if err == nil && define.HasSpecWithoutSource(replaced.Metadata) {
		st.warn(sqlerr.Warning, "%q was once partitioned by a column that it now lacks, and Trino may fail to read it; "+
			"to avoid that, drop the table and create it anew", name)
	}
	return err
}

func headOf(t *table.Table) int64 {
	if snapshot := t.Metadata.CurrentSnapshot(); snapshot != nil {
		return snapshot.SnapshotID
	}
	return 0
}

// fill gives a table that was just defined its first snapshot.
func (st *statement) fill(name metastore.Name, rows plan.Node) (int64, error) {
	t, err := st.openTarget(name, "")
	if err != nil {
		return 0, err
	}
	return st.appendRows(t, storedAs(rows, t.Fields), true)
}

// storedAs casts rows to the types of a table's columns.
func storedAs(rows plan.Node, fields []types.Field) plan.Node {
	stored := &plan.Project{Input: rows}
	for i, column := range rows.Output() {
		value := plan.Cast(column, fields[i].Type)
		stored.Assignments = append(stored.Assignments, plan.Assignment{Column: plan.NewColumn(column.Name, value.Type()), Expr: value})
	}
	return stored
}

// appendRows adds rows to a table. If there are none, it makes a snapshot only if always is set.
func (st *statement) appendRows(t lake.Target, rows plan.Node, always bool) (int64, error) {
	w, err := st.newWriter(t)
	if err != nil {
		return 0, err
	}
	defer w.abort()
	count, err := w.add(rows)
	if err != nil {
		return 0, err
	}
	return count, w.commit(commit.Snapshot{Operation: icebergtable.OpAppend}, always)
}

func (st *statement) dropTable(syntax *ast.DropTable) action {
	return writing("DROP TABLE", func() error {
		if syntax.Cascade {
			st.notice("views do not track the tables that they use, so CASCADE drops none")
		}
		for _, name := range syntax.Names {
			if err := st.skipping(st.drop(name, false, syntax.Purge), syntax.IfExists, sqlerr.UndefinedTable); err != nil {
				return err
			}
		}
		return nil
	})
}

// drop drops a table or a persistent view. Only purge deletes files, and only once the drop is committed.
func (st *statement) drop(name ast.Name, view, purge bool) error {
	stored, pointer, err := st.existingName(name)
	switch {
	case !view && (pointer.View || st.temporaryName(name) != ""):
		return sqlerr.New(sqlerr.WrongObjectType, "%q is not a table", name).WithHint("Use DROP VIEW.").At(name[0].Pos)
	case err != nil:
		return err
	case view && !pointer.View:
		return sqlerr.New(sqlerr.WrongObjectType, "%q is not a view", name).WithHint("Use DROP TABLE.").At(name[0].Pos)
	}
	if purge {
		t, err := st.transaction.Table(st.ctx, stored)
		if err == nil {
			err = st.purgeAfterCommit(t)
		}
		if err != nil {
			return err
		}
	}
	return st.transaction.Drop(st.ctx, stored)
}

// refresh has only the name to check, since every transaction asks the catalog and lists raw files anew.
func (st *statement) refresh(syntax *ast.Refresh) (action, error) {
	_, err := st.binder.Table(&ast.TableRef{Name: syntax.Table, Pos: syntax.Table[0].Pos})
	return command("REFRESH", func() error { return nil }), err
}

// purgeAfterCommit deletes a table's files once its drop is committed.
func (st *statement) purgeAfterCommit(t *table.Table) error {
	if err := maintain.CheckGC(t); err != nil {
		return sqlerr.From(err).WithHint("Drop it without PURGE, since other tables may use its files.")
	}
	lake := st.engine.lake
	st.transaction.AfterCommit(func(ctx context.Context) error {
		neighbours, err := maintain.Neighbours(ctx, lake.Pointers, t, metastore.Name{})
		if err != nil {
			return err
		}
		return maintain.Purge(ctx, lake.Store, t, neighbours...)
	})
	return nil
}
