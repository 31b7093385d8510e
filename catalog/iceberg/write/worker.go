package write

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/tarn-sql/tarn/storage/parquet/writer"
	"github.com/tarn-sql/tarn/storage/spill"
	"github.com/tarn-sql/tarn/storage/vector"
)

const (
	// worthwhileChunkBytes is the memory that each column of a row group should be able to grow to.
	worthwhileChunkBytes = 32 << 10
	// clusteredRows of one partition in a batch show that its row group will not stay small.
	clusteredRows = 256
	notPutOff     = -1
)

// Worker encodes rows into row groups of its own, one for each partition. When its memory would allow only tiny ones,
// it puts off further partitions until Finish. It is for one goroutine at a time.
type Worker struct {
	files       *Files
	partitioner *partitioner
	seed        maphash.Seed
	groups      map[string]*pendingGroup // nil while the worker is flushed
	size        int64                    // of all groups
	putOff      map[string]*selection    // for good, so that a partition's rows keep their order
	deferred    *deferredRows            // nil while putOff is empty
	touched     []*selection             // by the current batch
	taken       *vector.Batch
}

// selection is a partition's rows in the current batch.
type selection struct {
	key  string
	rows []uint32
	part int // of the deferred rows, if it is put off
}

// pendingGroup is the rows of one partition that are in no file yet.
type pendingGroup struct {
	*writer.RowGroup
	partition *partition
	selected  *selection
}

// NewWorker returns a worker, which the caller flushes before Finish.
func (f *Files) NewWorker() *Worker { return f.newWorker(f.seed) }

func (f *Files) newWorker(seed maphash.Seed) *Worker {
	return &Worker{files: f, seed: seed, partitioner: newPartitioner(f.fields), taken: vector.NewBatch(f.columnTypes)}
}

// Write adds rows, which have the table's columns. It keeps nothing of the batch.
func (w *Worker) Write(batch *vector.Batch) error {
	if batch.Rows == 0 {
		return nil
	}
	if w.groups == nil {
		w.groups, w.putOff = map[string]*pendingGroup{}, map[string]*selection{}
		w.files.workers.Add(1)
	}
	w.distribute(batch)
	for _, selected := range w.touched {
		if err := w.place(batch, selected); err != nil {
			return err
		}
	}
	if w.deferred == nil {
		return nil
	}
	return w.deferred.keep(batch)
}

// distribute sets touched.
func (w *Worker) distribute(batch *vector.Batch) {
	clear(w.touched)
	w.touched = w.touched[:0]
	var selected *selection
	newcomers := map[string]*selection{}
	for row, starts := range w.partitioner.load(batch) {
		if starts {
			if selected = w.selectionOf(w.partitioner.keyAt(row), newcomers); len(selected.rows) == 0 {
				w.touched = append(w.touched, selected)
			}
		}
		selected.rows = append(selected.rows, uint32(row))
	}
}

func (w *Worker) selectionOf(key []byte, newcomers map[string]*selection) *selection {
	if group := w.groups[string(key)]; group != nil {
		return group.selected
	}
	selected := cmp.Or(w.putOff[string(key)], newcomers[string(key)])
	if selected == nil {
		selected = &selection{key: string(key), part: notPutOff}
		newcomers[selected.key] = selected
	}
	return selected
}

// place encodes a partition's rows, or selects them to be deferred.
func (w *Worker) place(batch *vector.Batch, selected *selection) error {
	rows := selected.rows
	selected.rows = rows[:0]
	var group *pendingGroup
	if selected.part == notPutOff {
		if group = w.groups[selected.key]; group == nil {
			group = w.admit(selected, rows)
		}
	}
	if group == nil {
		w.deferred.selected[selected.part] = append(w.deferred.selected[selected.part], rows...)
		if len(rows) >= clusteredRows {
			selected.rows = nil // too large to keep for each of many partitions
		}
		return nil
	}
	if len(w.touched) > 1 {
		w.taken.Take(batch, rows)
		batch = w.taken
	}
	return w.add(group, batch)
}

// admit starts a row group for the partition of some rows, or puts the partition off and returns nil.
func (w *Worker) admit(selected *selection, rows []uint32) *pendingGroup {
	room := w.share() / (w.files.leaves * worthwhileChunkBytes)
	if w.files.spill.ForcedRows > 0 {
		room = 0
	}
	if len(w.groups) < max(int(room), 1) || len(rows) >= clusteredRows {
		w.groups[selected.key] = &pendingGroup{
			RowGroup: w.files.schema.NewRowGroup(w.files.memory), partition: w.partitioner.partitionAt(int(rows[0])), selected: selected,
		}
		return w.groups[selected.key]
	}
	if w.deferred == nil {
		w.deferred = w.files.newDeferredRows()
	}
	selected.part, w.putOff[selected.key] = int(maphash.String(w.seed, selected.key)%deferredParts), selected
	return nil
}

// share returns the memory that the worker's row groups may take.
func (w *Worker) share() int64 {
	return w.files.memory.Limit() / rowGroupShare / w.files.workers.Load()
}

func (w *Worker) add(group *pendingGroup, rows *vector.Batch) error {
	before := group.Size()
	if err := group.Append(rows); err != nil {
		return err
	}
	w.size += group.Size() - before
	if group.Full() {
		return w.write(group)
	}
	if share := w.share(); w.size > share {
		return w.writeLargest(share / 2)
	}
	return nil
}

// writeLargest writes row groups until the rest take at most keep bytes.
func (w *Worker) writeLargest(keep int64) error {
	largestFirst := func(a, b *pendingGroup) int { return cmp.Compare(b.Size(), a.Size()) }
	for _, group := range slices.SortedFunc(maps.Values(w.groups), largestFirst) {
		if w.size <= keep {
			break
		}
		if err := w.write(group); err != nil {
			return err
		}
	}
	return nil
}

func (w *Worker) write(group *pendingGroup) error {
	delete(w.groups, group.partition.key)
	w.size -= group.Size()
	return w.files.append(group.partition, group.RowGroup)
}

// Flush writes the worker's last row groups, and leaves to Finish what it has put off. It can then be used again.
func (w *Worker) Flush() error {
	keepers, err := w.flush()
	w.files.mutex.Lock()
	defer w.files.mutex.Unlock()
	w.files.deferred = append(w.files.deferred, keepers...)
	return err
}

// flush returns the keeper of the rows that were put off, if there are any.
func (w *Worker) flush() (keepers []*spill.Keeper, err error) {
	if w.groups == nil {
		return nil, nil
	}
	if err := w.writeLargest(0); err != nil {
		return nil, err
	}
	if w.deferred != nil {
		keepers = append(keepers, w.deferred.keeper)
	}
	w.groups, w.putOff, w.deferred = nil, nil, nil
	w.files.workers.Add(-1)
	return keepers, nil
}
