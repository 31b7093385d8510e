package engine

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/apache/iceberg-go"
	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/commit"
	"github.com/tarn-sql/tarn/catalog/iceberg/schema"
	"github.com/tarn-sql/tarn/catalog/iceberg/write"
	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/binder"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// findTarget resolves table or table.branch_name.
func (st *statement) findTarget(name ast.Name) (lake.Target, error) {
	if st.temporaryName(name) != "" {
		return lake.Target{}, sqlerr.New(sqlerr.WrongObjectType, "%q is a view, not a table", name).At(name[0].Pos)
	}
	if st.isSystem(name) {
		return lake.Target{}, onlyQueried(name)
	}
	stored, selector, err := (&resolver{statement: st, searchPath: st.searchPath()}).splitSelector(name)
	if err != nil {
		return lake.Target{}, err
	}
	branch, isBranch := strings.CutPrefix(selector, "branch_")
	if selector != "" && !isBranch {
		return lake.Target{}, sqlerr.New(sqlerr.WrongObjectType, "%q cannot be written to", name).At(name[0].Pos)
	}
	t, err := st.openTarget(stored, branch)
	return t, at(name[0].Pos, err)
}

func (st *statement) openTarget(name metastore.Name, branch string) (lake.Target, error) {
	found := lake.Target{Name: name, Branch: branch}
	t, err := st.transaction.Table(st.ctx, name)
	if err != nil {
		return found, err
	}
	for refName, ref := range t.Metadata.Refs() {
		if refName == branch && ref.SnapshotRefType == icebergtable.TagRef {
			return found, sqlerr.New(sqlerr.WrongObjectType, "%q is a tag, which cannot be written to", branch)
		}
	}
	if branch == "" {
		found.Version, err = st.version(t, types.Value{})
	} else {
		found.Version, err = commit.Head(t, branch)
	}
	if err == nil {
		found.Fields, err = schema.Fields(t.Metadata.CurrentSchema())
	}
	return found, err
}

func (st *statement) relationOf(t lake.Target) binder.Relation {
	return binder.Relation{Path: []string{st.engine.config.CatalogName, t.Name.Schema, t.Name.Table}, Table: t.Version}
}

// tableWriter writes the files of one snapshot, from any number of plans. The caller defers abort.
type tableWriter struct {
	*statement
	lake.Target
	files   *write.Files
	workers pipeline.Local[write.Worker]
	written []iceberg.DataFile
}

func (st *statement) newWriter(t lake.Target) (*tableWriter, error) {
	x := st.execution
	files, err := write.NewFiles(st.ctx, st.engine.lake.Store, t.Version.Table, x.Memory, x.Spill, st.transaction.Track)
	return &tableWriter{statement: st, Target: t, files: files, workers: pipeline.NewLocal[write.Worker](x)}, err
}

func (w *tableWriter) abort() { w.files.Abort() }

func (w *tableWriter) worker(number int) *write.Worker {
	if w.workers[number] == nil {
		w.workers[number] = w.files.NewWorker()
	}
	return w.workers[number]
}

// add writes the rows of a plan that has the table's columns, and returns their number. Every worker encodes,
// unless the table or the plan has an order to keep.
func (w *tableWriter) add(rows plan.Node) (int64, error) {
	first := len(w.workers.Started()) == 0
	if keys, exact := w.sortKeys(rows.Output()); len(keys) > 0 {
		rows = (&plan.Sort{Input: rows, Keys: keys})
		if exact && first {
			w.files.SetSorted()
		}
	}
	var count atomic.Int64
	open := func(number int) (pipeline.Push, error) {
		worker := w.worker(number)
		return func(batch *vector.Batch) error {
			count.Add(int64(batch.Rows))
			return worker.Write(batch)
		}, nil
	}
	sink := w.execution.NewSink(open)
	if plan.IsOrdered(rows) {
		push, _ := open(0)
		sink = w.execution.InOrder(push)
	}
	err := w.run(rows, sink)
	return count.Load(), err
}

// sortKeys returns the table's sort order over the given columns, as far as it is on whole columns and keeps their
// order, and whether that is all of it.
func (w *tableWriter) sortKeys(columns []*plan.Column) (keys []plan.SortKey, exact bool) {
	for _, field := range w.Metadata().SortOrder().Fields() {
		index := slices.IndexFunc(w.Fields, func(f types.Field) bool { return f.ID == field.SourceID() })
		if index < 0 || !field.Transform.PreservesOrder() {
			return keys, false
		}
		keys = append(keys, plan.SortKey{
			Expr: columns[index], Descending: field.Direction == icebergtable.SortDESC,
			NullsFirst: field.NullOrder == icebergtable.NullsFirst,
		})
		if _, identity := field.Transform.(iceberg.IdentityTransform); !identity {
			return keys, len(keys) == w.Metadata().SortOrder().Len()
		}
	}
	return keys, true
}

// finish makes the data files durable, and returns them.
func (w *tableWriter) finish() (written []iceberg.DataFile, err error) {
	if w.written != nil {
		return w.written, nil
	}
	workers := w.workers.Started()
	if err := w.execution.Each(w.ctx, len(workers), func(_ context.Context, i int) error { return workers[i].Flush() }); err != nil {
		return nil, err
	}
	w.written, err = w.files.Finish()
	w.written = append([]iceberg.DataFile{}, w.written...)
	return w.written, err
}

// commit stages a snapshot that also adds the data files. One that changes nothing is made only if always is set.
func (w *tableWriter) commit(snapshot commit.Snapshot, always bool) error {
	written, err := w.finish()
	if err != nil {
		return err
	}
	snapshot.Base, snapshot.Branch, snapshot.Added = w.Version.Table, w.Branch, append(snapshot.Added, written...)
	if len(snapshot.Added)+len(snapshot.Removed) == 0 && !always {
		return nil
	}
	return w.transaction.Change(w.ctx, w.Name, snapshot.Apply)
}
