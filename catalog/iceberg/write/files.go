// Package write turns rows into an Iceberg table's data files, and row positions into its delete files.
// It commits nothing to the table.
package write

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/apache/iceberg-go"
	"github.com/google/uuid"

	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/parallel"
	"github.com/tarn-sql/tarn/storage/parquet/writer"
	"github.com/tarn-sql/tarn/storage/spill"
)

const (
	// Row groups, unfinished files and uploads may each take this fraction of the memory budget.
	rowGroupShare, heldShare, uploadShare = 4, 8, 8
	// footerBytesPerChunk estimates what a file remembers of each column of each row group.
	footerBytesPerChunk = 768
)

// Files is the files that one statement writes for one table. It is safe for concurrent use.
type Files struct {
	settings
	destination *destination
	memory      *mem.Account
	spill       *spill.Area
	seed        maphash.Seed // by which all workers divide the partitions that they put off
	statement   string       // makes the names of the files unique
	named       atomic.Int64
	workers     atomic.Int64 // that hold rows
	sorted      atomic.Bool

	mutex      sync.Mutex
	filling    map[string]*dataFile // by the key of its partition
	unfinished map[*dataFile]struct{}
	finished   []iceberg.DataFile
	deferred   []*spill.Keeper
	held       int64 // by the files in filling
	reserved   *mem.Reservation
}

// dataFile is a file that takes the row groups of one partition.
type dataFile struct {
	partition *partition
	output    *output
	parquet   *writer.File

	// Files.mutex guards these.
	appending int // workers
	rowGroups int64
	held      int64
}

// NewFiles prepares to write rows of t's current schema under its default partition spec.
// It calls created, from any goroutine, before it creates each file.
func NewFiles(
	ctx context.Context, store objstore.Store, t *table.Table, memory *mem.Account, area *spill.Area, created func(path string),
) (*Files, error) {
	settings, err := newSettings(t.Metadata)
	if err != nil {
		return nil, fmt.Errorf("table %q: %w", t.Name, err)
	}
	return &Files{
		settings:    settings,
		destination: newDestination(ctx, store, settings.folder, memory, created),
		memory:      memory,
		spill:       area,
		seed:        maphash.MakeSeed(),
		statement:   uuid.NewString(),
		filling:     map[string]*dataFile{},
		unfinished:  map[*dataFile]struct{}{},
		reserved:    memory.NewReservation("unfinished data files"),
	}, nil
}

// SetSorted promises that one worker gets all the rows, in the table's sort order, and makes the files say so.
func (f *Files) SetSorted() { f.sorted.Store(true) }

func (f *Files) newPath(partitionFolder, suffix string) string {
	name := fmt.Sprintf("%05d-%s%s.parquet", f.named.Add(1)-1, f.statement, suffix)
	return objstore.Join(f.folder, partitionFolder+name)
}

// append empties a row group into its partition's file.
func (f *Files) append(p *partition, group *writer.RowGroup) error {
	file := f.acquire(p)
	if err := file.parquet.Write(group); err != nil {
		return err
	}
	complete, err := f.release(file)
	if err != nil {
		return err
	}
	return f.finishAll(complete)
}

func (f *Files) acquire(p *partition) *dataFile {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	file := f.filling[p.key]
	if file == nil {
		out := f.destination.newOutput(f.newPath(p.folder, ""))
		file = &dataFile{partition: p, output: out, parquet: writer.NewFile(out, f.schema)}
		f.filling[p.key], f.unfinished[file] = file, struct{}{}
	}
	file.appending++
	return file
}

// release ends an append, and returns the files that are now the caller's to finish.
func (f *Files) release(file *dataFile) (complete []*dataFile, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.filling[file.partition.key] == file {
		file.rowGroups++
		held := file.output.buffered.Load() + file.rowGroups*f.leaves*footerBytesPerChunk
		f.held, file.held = f.held+held-file.held, held
		if file.parquet.Size() >= f.targetBytes {
			f.retire(file)
		}
	}
	if limit := f.memory.Limit() / heldShare; f.held > limit {
		complete = f.retireLargest(limit * 3 / 4)
	}
	if file.appending--; file.appending == 0 && f.filling[file.partition.key] != file {
		complete = append(complete, file)
	}
	return complete, f.reserved.Resize(f.held)
}

// retire sends a partition's next row groups to a new file.
func (f *Files) retire(file *dataFile) {
	delete(f.filling, file.partition.key)
	f.held -= file.held
}

// retireLargest retires files until the rest hold at most keep bytes. It returns those that no worker appends to.
func (f *Files) retireLargest(keep int64) (idle []*dataFile) {
	largestFirst := func(a, b *dataFile) int { return cmp.Compare(b.held, a.held) }
	for _, file := range slices.SortedFunc(maps.Values(f.filling), largestFirst) {
		if f.held <= keep {
			break
		}
		f.retire(file)
		if file.appending == 0 {
			idle = append(idle, file)
		}
	}
	return idle
}

func (f *Files) finishAll(files []*dataFile) error {
	return parallel.Each(f.destination.ctx, files, parallel.Requests, func(_ context.Context, _ int, file *dataFile) error {
		return f.finish(file)
	})
}

func (f *Files) finish(file *dataFile) error {
	summary, err := file.output.commit(file.parquet)
	if err != nil {
		return err
	}
	described, err := f.describer.Describe(file.output.path, file.partition.values, summary)
	if err != nil {
		return err
	}
	if f.sorted.Load() {
		described.SortOrderID(f.sortOrderID)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	delete(f.unfinished, file)
	f.finished = append(f.finished, described.Build())
	return nil
}

// Finish makes every data file durable and describes it. Every worker must have been flushed.
func (f *Files) Finish() ([]iceberg.DataFile, error) {
	if f.workers.Load() > 0 {
		return nil, sqlerr.New(sqlerr.InternalError, "data files were finished while a worker still held rows")
	}
	defer f.Abort()
	if err := f.writeDeferred(f.deferred); err != nil {
		return nil, err
	}
	f.mutex.Lock()
	last := f.retireLargest(0)
	f.mutex.Unlock()
	if err := f.finishAll(last); err != nil {
		return nil, err
	}
	slices.SortFunc(f.finished, func(a, b iceberg.DataFile) int { return cmp.Compare(a.FilePath(), b.FilePath()) })
	return f.finished, nil
}

// Abort discards the unfinished files, once the workers have stopped. The finished ones are the caller's to remove.
// After Finish it does nothing.
func (f *Files) Abort() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for file := range f.unfinished {
		file.output.abort()
	}
	clear(f.unfinished)
	f.reserved.Release()
}
