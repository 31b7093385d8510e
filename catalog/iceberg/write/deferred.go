package write

import (
	"context"
	"hash/maphash"

	"github.com/tarn-sql/tarn/storage/parallel"
	"github.com/tarn-sql/tarn/storage/spill"
	"github.com/tarn-sql/tarn/storage/vector"
)

// deferredParts is how many ways the partitions that are put off are divided at a time.
const deferredParts = 64

// deferredRows is one worker's rows of the partitions that it had no room to encode, by the hash of their partition.
type deferredRows struct {
	keeper   *spill.Keeper
	selected [deferredParts][]uint32 // from the current batch
}

func (f *Files) newDeferredRows() *deferredRows {
	return &deferredRows{keeper: f.spill.NewKeeper(f.memory, f.columnTypes, deferredParts, "the rows of many partitions")}
}

// keep copies the selected rows.
func (d *deferredRows) keep(batch *vector.Batch) error {
	for part, rows := range d.selected {
		if err := d.keeper.Add(part, batch, rows); err != nil {
			return err
		}
		d.selected[part] = rows[:0]
	}
	return nil
}

// writeDeferred writes what some workers with one seed have put off, with as many goroutines. Each partition is whole
// in one part, so it needs only one file.
func (f *Files) writeDeferred(keepers []*spill.Keeper) error {
	if len(keepers) == 0 {
		return nil
	}
	parts, err := spill.Gather(keepers, deferredParts)
	if err != nil {
		return err
	}
	return parallel.Each(f.destination.ctx, parts, len(keepers), func(_ context.Context, _ int, part spill.Set) error {
		return f.writePart(part)
	})
}

// writePart divides a part again, under a new seed, if it still has too many partitions.
func (f *Files) writePart(part spill.Set) error {
	if len(part) == 0 {
		return nil
	}
	worker, reader := f.newWorker(maphash.MakeSeed()), spill.Reader{Columns: f.columnTypes}
	if err := reader.Each(f.destination.ctx, part.Chunks(), worker.Write); err != nil {
		return err
	}
	part.Release()
	keepers, err := worker.flush()
	if err != nil {
		return err
	}
	return f.writeDeferred(keepers)
}
