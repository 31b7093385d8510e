package table

import (
	"context"
	"slices"
	"sync"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/parallel"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/vector"
)

// splitsPerWorker sets how large a share of a scan one file may be before it is worth opening at once, to cut it up.
const splitsPerWorker = 4

// tableScan is what the files of one request share.
type tableScan struct {
	*subset
	request scan.Request
	columns []wantedColumn
	mapping reader.Mapping
	deletes *deleteLoader
}

// Splits opens the few files that are large enough to keep a worker busy after the rest are done, for their row groups.
// Each other file is one split, whose footer is not read until a worker gets near it.
func (s *subset) Splits(ctx context.Context, request scan.Request) ([]scan.Split, error) {
	shared, err := s.newScan(request)
	if err != nil {
		return nil, err
	}
	share := countRows(s.tasks, nil).Rows / int64(splitsPerWorker*max(request.Workers, 1))
	files := make([]*fileSplit, len(s.tasks))
	var large []*fileSplit
	for i := range s.tasks {
		if err := checkParquet(s.tasks[i].File); err != nil {
			return nil, err
		}
		files[i] = &fileSplit{scan: shared, task: &s.tasks[i], following: files[i:min(i+parallel.Requests, len(files))]}
		if files[i].Rows() > share {
			large = append(large, files[i])
		}
	}
	err = parallel.Each(ctx, large, parallel.Requests, func(ctx context.Context, _ int, file *fileSplit) error {
		_, err := file.open(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	var splits []scan.Split
	for _, file := range files {
		parts := []scan.Split{file}
		if file.Rows() > share {
			if parts, err = file.parts(ctx); err != nil {
				return nil, err
			}
		}
		splits = append(splits, parts...)
	}
	return splits, nil
}

func (s *subset) newScan(request scan.Request) (shared *tableScan, err error) {
	shared = &tableScan{subset: s, request: request, deletes: s.version.deletesFor(request.Memory)}
	for _, index := range request.Columns {
		column, err := s.version.wantColumn(index)
		if err != nil {
			return nil, err
		}
		shared.columns = append(shared.columns, column)
	}
	shared.mapping, err = s.version.nameMapping()
	return shared, err
}

// fileSplit is a whole data file.
type fileSplit struct {
	scan      *tableScan
	task      *Task
	following []*fileSplit // starting with itself

	announce sync.Once
	footer   lazy[*reader.File]
	divided  lazy[[]scan.Split]
}

func (f *fileSplit) Rows() int64 { return f.task.File.Count() }

func (f *fileSplit) open(ctx context.Context) (*reader.File, error) {
	return f.footer.get(ctx, func() (*reader.File, error) {
		file, err := f.scan.version.Table.loader.openParquet(ctx, f.task.File)
		if err == nil && file.Rows() != f.Rows() { // count(*) would disagree with the scan
			return nil, sqlerr.New(sqlerr.DataCorrupted, "file %q has %d rows, but its manifest says %d",
				f.task.File.FilePath(), file.Rows(), f.Rows())
		}
		return file, err
	})
}

// parts returns the file's row groups that may match, minus their deleted rows.
func (f *fileSplit) parts(ctx context.Context) ([]scan.Split, error) {
	return f.divided.get(ctx, func() ([]scan.Split, error) {
		file, err := f.open(ctx)
		if err != nil {
			return nil, err
		}
		return f.divide(file)
	})
}

func (f *fileSplit) divide(file *reader.File) ([]scan.Split, error) {
	s := f.scan
	filters, wanted, err := s.deletes.equalityFilters(f.task, slices.Clip(s.columns))
	if err != nil {
		return nil, err
	}
	read := reader.Read{
		ByID: true, Mapping: s.mapping,
		Deleted: s.deletes.deletedPositions(f.task, s.alsoDeleted[f.task.File.FilePath()]),
	}
	for _, column := range wanted {
		read.Columns = append(read.Columns, column.in(f.task))
	}
	parts, err := file.Splits(read, s.request)
	if len(filters) > 0 {
		for i, part := range parts {
			parts[i] = equalitySplit{Split: part, filters: filters, sequenceNumber: f.task.SequenceNumber}
		}
	}
	return parts, err
}

// Prefetch starts on the footers of the next files, so that by their turn it can start on their rows.
// It never does that from another goroutine, which might reserve memory after the statement has ended.
func (f *fileSplit) Prefetch(ctx context.Context) {
	for _, next := range f.following {
		// Whoever opens the split meets the same error.
		next.announce.Do(func() { go func() { _, _ = next.open(ctx) }() })
	}
	if f.footer.value.Load() != nil {
		if parts, err := f.parts(ctx); err == nil {
			prefetchFirst(ctx, parts)
		}
	}
}

func prefetchFirst(ctx context.Context, splits []scan.Split) {
	if len(splits) > 0 {
		if prefetcher, ok := splits[0].(scan.Prefetcher); ok {
			prefetcher.Prefetch(ctx)
		}
	}
}

func (f *fileSplit) Open(ctx context.Context) (scan.Cursor, error) {
	parts, err := f.parts(ctx)
	if err != nil {
		return nil, err
	}
	// A scan's splits live to its end, and must not keep thousands of footers.
	f.announce.Do(func() {})
	f.footer.value.Store(nil)
	f.divided.value.Store(nil)
	return &chainCursor{ctx: ctx, unopened: parts}, nil
}

// chainCursor reads some splits one after another.
type chainCursor struct {
	ctx      context.Context
	current  scan.Cursor
	unopened []scan.Split
}

func (c *chainCursor) Next() (int, vector.Selection, error) {
	for {
		if c.current != nil {
			if rows, live, err := c.current.Next(); rows > 0 || err != nil {
				return rows, live, err
			}
			c.Close()
		}
		if len(c.unopened) == 0 {
			return 0, nil, nil
		}
		next, err := c.unopened[0].Open(c.ctx)
		if err != nil {
			return 0, nil, err
		}
		c.current, c.unopened = next, c.unopened[1:]
		prefetchFirst(c.ctx, c.unopened)
	}
}

func (c *chainCursor) Column(i int, selected vector.Selection) (*vector.Vector, error) {
	return c.current.Column(i, selected)
}

func (c *chainCursor) Close() {
	if c.current != nil {
		c.current.Close()
		c.current = nil
	}
}
