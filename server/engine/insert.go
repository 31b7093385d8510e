package engine

import (
	"fmt"
	"slices"

	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/commit"
	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/prune"
)

func (st *statement) insert(syntax *ast.Insert) (action, error) {
	t, err := st.findTarget(syntax.Table)
	if err != nil {
		return action{}, err
	}
	rows, err := st.binder.Insert(syntax, t.Fields)
	if err != nil {
		return action{}, err
	}
	if !syntax.Overwrite && isPlainValues(rows) {
		a := counting("INSERT 0", rows, func() (int64, error) { return st.hold(t, rows) })
		a.opensNoTable = true
		return a, nil
	}
	return counting("INSERT 0", rows, func() (int64, error) {
		w, err := st.newWriter(t)
		if err != nil {
			return 0, err
		}
		defer w.abort()
		count, err := w.add(rows)
		switch {
		case err != nil:
			return 0, err
		case syntax.Overwrite:
			return count, w.overwrite(syntax)
		}
		return count, w.commit(commit.Snapshot{Operation: icebergtable.OpAppend}, false)
	}), nil
}

// overwrite replaces, as Spark does, the partitions that were written, those that PARTITION names, or all rows.
func (w *tableWriter) overwrite(syntax *ast.Insert) error {
	snapshot := commit.Snapshot{Operation: icebergtable.OpOverwrite, Reads: &prune.Predicate{}}
	named := &ast.Logical{Op: ast.And}
	for _, partition := range syntax.Partition {
		if partition.Value != nil {
			column := &ast.ColumnRef{Name: ast.Name{partition.Column}, Pos: partition.Column.Pos}
			named.Operands = append(named.Operands, &ast.Binary{Op: ast.OpNotDistinct, Left: column, Right: partition.Value})
		}
	}
	if len(named.Operands) > 0 && !w.settings.DynamicOverwrite {
		removals, err := w.binder.Delete(&ast.Delete{Table: &ast.TableRef{Name: syntax.Table}, Where: named}, w.relationOf(w.Target))
		if err != nil {
			return err
		}
		_, err = w.applyChanges(removals, copyOnWrite)
		return err
	}
	var err error
	if snapshot.Removed, err = w.Version.Files(w.ctx, prune.Predicate{}); err != nil {
		return err
	}
	if w.settings.DynamicOverwrite {
		if snapshot.Removed, err = w.inWrittenPartitions(snapshot.Removed); err != nil {
			return err
		}
	}
	return w.commit(snapshot, false)
}

func (w *tableWriter) inWrittenPartitions(tasks []table.Task) ([]table.Task, error) {
	written, err := w.finish()
	if err != nil {
		return nil, err
	}
	spec := w.Metadata().DefaultPartitionSpec()
	if slices.ContainsFunc(tasks, func(task table.Task) bool { return task.SpecID != spec }) {
		return nil, sqlerr.Unsupported("a dynamic overwrite of a table that has files of an older partitioning").
			WithHint("Rewrite its data files first.")
	}
	partitions := map[string]bool{}
	for _, file := range written {
		values, err := w.Version.Partition(file)
		if err != nil {
			return nil, err
		}
		partitions[fmt.Sprint(values)] = true
	}
	return slices.DeleteFunc(tasks, func(task table.Task) bool { return !partitions[fmt.Sprint(task.Partition)] }), nil
}

func (st *statement) truncate(syntax *ast.Truncate) action {
	return writing("TRUNCATE TABLE", func() error {
		for _, name := range syntax.Tables {
			t, err := st.findTarget(name)
			if err != nil {
				return err
			}
			if err := st.removeAll(t); err != nil {
				return err
			}
		}
		return nil
	})
}

func (st *statement) removeAll(t lake.Target) error {
	tasks, err := t.Version.Files(st.ctx, prune.Predicate{})
	if err != nil || len(tasks) == 0 {
		return err
	}
	return st.transaction.Change(st.ctx, t.Name, commit.Snapshot{
		Base: t.Version.Table, Branch: t.Branch, Operation: icebergtable.OpDelete, Removed: tasks, Reads: &prune.Predicate{},
	}.Apply)
}

// rewrite writes anew the rows of some files, without those at the given positions.
func (w *tableWriter) rewrite(tasks []table.Task, without table.Positions) error {
	if len(tasks) == 0 {
		return nil
	}
	_, err := w.add(plan.ScanOf(w.Version.Only(tasks, without)))
	return err
}
