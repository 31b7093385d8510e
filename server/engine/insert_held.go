package engine

import (
	"slices"

	"github.com/apache/iceberg-go"
	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/commit"
	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/vector"
)

const (
	// Held rows go to a file once they take maxHeldBytes, or one part in heldShare of the memory for statements.
	maxHeldBytes = 64 << 20
	heldShare    = 8
)

// heldRows is what a transaction's INSERTs of plain values have given to one table, and is in no snapshot yet.
// Drivers send a batch as one INSERT for each row, and it is to make one snapshot and few files.
type heldRows struct {
	lake.Target
	// rows only grows, so that a savepoint's copy of this struct stays true of the first count.
	rows  *vector.Batch
	count int
	files []iceberg.DataFile
}

// restored returns a savepoint's copy without the rows that came later.
func (h heldRows) restored() heldRows {
	if later := h.rows; later.Rows > h.count {
		h.rows = emptyBatchFor(h.Target)
		h.rows.AppendRange(later, 0, h.count)
	}
	return h
}

func emptyBatchFor(t lake.Target) *vector.Batch {
	batch := &vector.Batch{}
	for _, field := range t.Fields {
		batch.Columns = append(batch.Columns, vector.New(field.Type))
	}
	return batch
}

// hold adds rows to those held for a table.
func (st *statement) hold(to lake.Target, rows plan.Node) (int64, error) {
	h, err := st.heldFor(to)
	if err != nil {
		return 0, err
	}
	count, size, doubtful := h.count, h.rows.Size(), false
	err = st.runInOrder(rows, func(batch *vector.Batch) error {
		h.rows.AppendAll(batch)
		return nil
	})
	if err != nil {
		return 0, err
	}
	h.count, count = h.rows.Rows, h.rows.Rows-count
	for i, field := range h.Fields {
		doubtful = doubtful || lacksRequired(field, h.rows.Columns[i])
	}
	// The writer is the judge of NOT NULL, and must speak while this statement runs. It also frees memory.
	full := h.rows.Size() > min(maxHeldBytes, st.execution.Memory.Limit()/heldShare)
	if doubtful || full || st.transaction.heldMemory.Grow(h.rows.Size()-size) != nil {
		if err = st.writeHeld(h, false); err == nil {
			err = st.transaction.reserveHeld()
		}
	}
	return int64(count), err
}

func (st *statement) heldFor(to lake.Target) (*heldRows, error) {
	t := st.transaction
	if i := slices.IndexFunc(t.held, func(h heldRows) bool { return h.Name == to.Name && h.Branch == to.Branch }); i >= 0 {
		return &t.held[i], nil
	}
	w, err := st.newWriter(to) // a table that cannot be written is refused now
	if err != nil {
		return nil, err
	}
	w.abort()
	if t.memory == nil {
		t.memory = st.engine.memory.NewAccount()
		t.heldMemory = t.memory.NewReservation("inserted rows")
	}
	t.held = append(t.held, heldRows{Target: to, rows: emptyBatchFor(to)})
	return &t.held[len(t.held)-1], nil
}

// lacksRequired reports whether a NOT NULL field, at any depth, may have a NULL.
func lacksRequired(field types.Field, values *vector.Vector) bool {
	for i, part := range field.Type.Fields {
		if lacksRequired(part, values.Child(i)) {
			return true
		}
	}
	return field.NotNull && values.MayHaveNulls() && values.NullCount() > 0
}

// writeHeld moves held rows into files, and with last stages the snapshot that adds all the files.
func (st *statement) writeHeld(h *heldRows, last bool) error {
	current, err := st.openTarget(h.Name, h.Branch)
	if err != nil {
		return err
	}
	w, err := st.newWriter(current)
	if err != nil {
		return err
	}
	defer w.abort()
	if _, err := w.add(plan.ScanOf(scan.ListingOf("inserted rows", h.Fields, h.rows))); err != nil {
		return err
	}
	if last {
		return w.commit(commit.Snapshot{Operation: icebergtable.OpAppend, Added: slices.Clone(h.files)}, false)
	}
	written, err := w.finish()
	h.rows, h.count, h.files = emptyBatchFor(h.Target), 0, slices.Concat(h.files, written)
	return err
}

// flushHeld puts all held rows into their tables.
func (st *statement) flushHeld() error {
	t := st.transaction
	for i := range t.held {
		if err := st.writeHeld(&t.held[i], true); err != nil {
			return err
		}
	}
	t.held = nil
	return t.reserveHeld()
}

// reserveHeld accounts for the rows that are held, and for those that only a savepoint still needs.
func (t *transaction) reserveHeld() error {
	if t.memory == nil {
		return nil
	}
	all := slices.Clone(t.held)
	for _, point := range t.savepoints {
		all = append(all, point.held...)
	}
	counted, size := map[*vector.Batch]bool{}, int64(0)
	for _, h := range all {
		if !counted[h.rows] {
			counted[h.rows], size = true, size+h.rows.Size()
		}
	}
	return t.heldMemory.Resize(size)
}
