// Package scan is the contract between whatever holds rows and the operator that reads them. A cursor yields one
// column at a time, so that the operator can filter first and have the rest decoded only for the rows that survive,
// while storage knows nothing of expressions.
package scan

import (
	"context"
	"sync/atomic"

	"github.com/tarn-sql/tarn/sql/stats"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/vector"
)

// The hidden columns by which a source made of files tells where a row is, named as in Spark's Iceberg tables.
const (
	FileColumn     = "_file"
	PositionColumn = "_pos"
)

// Source is a pinned version of a table, a set of files or a listing. It is safe for concurrent use.
type Source interface {
	// Name says what the source is, for EXPLAIN and errors.
	Name() string
	Columns() []types.Field
	Statistics(ctx context.Context) (stats.Table, error)
	// Splits divides the rows that may match the request into pieces for workers, in the source's own order.
	Splits(ctx context.Context, request Request) ([]Split, error)
}

// Request says what a scan needs.
type Request struct {
	// Columns lists the columns that the cursors may be asked for, as indexes into the source's columns.
	Columns []int
	// Filter may be used to skip rows, and need not be. Its columns are indexes into Columns.
	Filter    prune.Predicate
	BatchRows int
	// Workers is how many splits are read at once. There should be enough to keep them all busy, or Divisible ones.
	Workers int
	// Ending, if set, reports whether workers are running out of splits, so that a cursor may put their cores to use.
	Ending func() bool
	Memory *mem.Account
	// Pruning, if set, is told what Filter made the source skip.
	Pruning *Pruning
}

// Pruning counts the files of a source, and the row groups of those that were opened, and how many of each were skipped.
type Pruning struct {
	Files, SkippedFiles, RowGroups, SkippedRowGroups atomic.Int64
}

// CountFiles records that read of all files are read. It does nothing on nil.
func (p *Pruning) CountFiles(read, all int) {
	if p != nil {
		p.Files.Add(int64(all))
		p.SkippedFiles.Add(int64(all - read))
	}
}

// CountRowGroups is CountFiles for row groups.
func (p *Pruning) CountRowGroups(read, all int) {
	if p != nil {
		p.RowGroups.Add(int64(all))
		p.SkippedRowGroups.Add(int64(all - read))
	}
}

// Split is a piece of a source that one worker reads.
type Split interface {
	// Rows estimates the piece's size, for progress.
	Rows() int64
	Open(ctx context.Context) (Cursor, error)
}

// Divisible is a Split that can be cut up, at some cost, before any of the scan's splits is opened.
type Divisible interface {
	// Divide returns from 1 to n splits that take this one's place.
	Divide(n int) []Split
}

// Prefetcher is a Split that gains from being told, once and shortly before, that it will be opened.
type Prefetcher interface {
	// Prefetch returns at once. What it starts ends with ctx, even if the split is never opened.
	Prefetch(ctx context.Context)
}

// Cursor steps through a split a batch at a time. What it returns is borrowed until the next call to Next.
type Cursor interface {
	// Next moves to the next batch, of at most BatchRows rows, and returns its size: 0 at the end.
	// live selects the rows that are not deleted, and may be empty.
	Next() (rows int, live vector.Selection, err error)
	// Column returns the selected rows of Request.Columns[i] in the current batch: at least one, and only live ones.
	// It is called at most once for each column and batch. A column that is not asked for need not be decoded.
	Column(i int, selected vector.Selection) (*vector.Vector, error)
	Close()
}
