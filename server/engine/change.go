package engine

import (
	"strings"

	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/commit"
	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/exec/expr"
	"github.com/tarn-sql/tarn/exec/physical"
	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/vector"
)

// The values of write.delete.mode, write.update.mode and write.merge.mode.
const (
	copyOnWrite = "copy-on-write"
	mergeOnRead = "merge-on-read"
)

// The columns of a plan of changes. The added row's follow them.
const (
	changedFile = iota
	changedPosition
	changeAdds
	changeColumns
)

func (st *statement) delete(syntax *ast.Delete) (action, error) {
	return st.changing("DELETE", syntax.Table, func(t lake.Target) (plan.Node, error) { return st.binder.Delete(syntax, st.relationOf(t)) })
}

func (st *statement) update(syntax *ast.Update) (action, error) {
	return st.changing("UPDATE", syntax.Table, func(t lake.Target) (plan.Node, error) { return st.binder.Update(syntax, st.relationOf(t)) })
}

func (st *statement) merge(syntax *ast.Merge) (action, error) {
	return st.changing("MERGE", syntax.Table, func(t lake.Target) (plan.Node, error) { return st.binder.Merge(syntax, st.relationOf(t)) })
}

func (st *statement) changing(verb string, ref *ast.TableRef, bind func(lake.Target) (plan.Node, error)) (action, error) {
	if ref.Version != nil || ref.Timestamp != nil {
		return action{}, sqlerr.New(sqlerr.WrongObjectType, "an earlier version of a table cannot be changed").At(ref.Pos)
	}
	t, err := st.findTarget(ref.Name)
	if err != nil {
		return action{}, err
	}
	changes, err := bind(t)
	return counting(verb, changes, func() (int64, error) {
		w, err := st.newWriter(t)
		if err != nil {
			return 0, err
		}
		defer w.abort()
		return w.applyChanges(changes, t.Metadata().Properties().Get("write."+strings.ToLower(verb)+".mode", copyOnWrite))
	}), err
}

// applyChanges runs a plan of changes, commits them, and returns their number. Both modes first find the positions of
// the rows to remove. One then writes those down, and the other writes their files again without them.
func (w *tableWriter) applyChanges(changes plan.Node, mode string) (int64, error) {
	changes, err := w.optimize(changes)
	if err != nil {
		return 0, err
	}
	positions, count, err := w.runChanges(changes)
	if err != nil {
		return 0, err
	}
	snapshot := commit.Snapshot{Operation: icebergtable.OpDelete, Reads: new(w.rowsRead(changes))}
	tasks, err := w.Version.Files(w.ctx, *snapshot.Reads)
	if err != nil {
		return 0, err
	}
	var partly []table.Task
	// Format 1 has no delete files, and format 3 only deletion vectors, which are not written here.
	keepsFiles := strings.EqualFold(mode, mergeOnRead) && w.Metadata().Version() == 2
	for _, task := range tasks {
		removed := positions.Count(task.File.FilePath())
		if removed == task.File.Count() || removed > 0 && !keepsFiles {
			snapshot.Removed = append(snapshot.Removed, task)
		}
		if removed == task.File.Count() {
			delete(positions, task.File.FilePath())
		} else if removed > 0 {
			partly = append(partly, task)
		}
	}
	if keepsFiles {
		snapshot.Added, err = w.files.Deletes(w.Version, partly, positions)
	} else {
		err = w.rewrite(partly, positions)
	}
	if err != nil {
		return 0, err
	}
	if len(w.workers.Started()) > 0 {
		snapshot.Operation = icebergtable.OpOverwrite
	}
	return count, w.commit(snapshot, false)
}

// rowsRead returns what the scans of the target in an optimized plan may read.
func (w *tableWriter) rowsRead(root plan.Node) prune.Predicate {
	read := prune.Predicate{Op: prune.Or}
	plan.WalkAll(root, func(n plan.Node) {
		if scan, ok := n.(*plan.Scan); ok && scan.Table == plan.Table(w.Version) {
			read.Operands = append(read.Operands, boundsOf(scan))
		}
	})
	return read
}

// boundsOf returns what a scan's filters demand of its table's columns.
func boundsOf(scan *plan.Scan) prune.Predicate {
	byIndex := make([]*plan.Column, len(scan.Table.Columns()))
	for i, index := range scan.Indexes {
		byIndex[index] = scan.Columns[i]
	}
	return physical.Bounds(scan.Filters, byIndex)
}

// changeWorker is one worker's share of a plan of changes.
type changeWorker struct {
	count   int64
	removed *table.Collector
	adding  vector.Selection
	added   *vector.Batch
}

// runChanges writes the added rows, and returns the positions of the removed ones.
func (w *tableWriter) runChanges(changes plan.Node) (positions table.Positions, count int64, err error) {
	workers := pipeline.NewLocal[changeWorker](w.execution)
	err = w.runOptimized(changes, w.execution.NewSink(func(number int) (pipeline.Push, error) {
		c := &changeWorker{removed: w.newCollector()}
		workers[number] = c
		return func(batch *vector.Batch) error {
			if added := c.addedRows(batch); added != nil {
				if err := w.worker(number).Write(added); err != nil {
					return err
				}
			}
			c.count += int64(batch.Rows)
			return c.removed.Add(batch.Columns[changedFile], batch.Columns[changedPosition])
		}, nil
	}), nil)
	if err != nil {
		return nil, 0, err
	}
	removed := w.newCollector()
	for _, c := range workers.Started() {
		count += c.count
		if err := removed.Absorb(c.removed); err != nil {
			return nil, 0, err
		}
	}
	if removed.Repeats() {
		return nil, 0, sqlerr.New(sqlerr.CardinalityViolation, "MERGE command cannot affect row a second time").
			WithHint("Ensure that not more than one source row matches any one target row.")
	}
	return removed.Positions, count, nil
}

func (w *tableWriter) newCollector() *table.Collector {
	return table.NewCollector(w.execution.Memory.NewReservation("the positions of changed rows"))
}

func (c *changeWorker) addedRows(batch *vector.Batch) *vector.Batch {
	if len(batch.Columns) <= changeAdds {
		return nil
	}
	rows := &vector.Batch{Rows: batch.Rows, Columns: batch.Columns[changeColumns:]}
	switch c.adding = expr.TrueRows(batch.Columns[changeAdds], c.adding); len(c.adding) {
	case 0:
		return nil
	case batch.Rows:
		return rows
	}
	if c.added == nil {
		c.added = rows.Clone()
	}
	c.added.Take(rows, c.adding)
	return c.added
}
