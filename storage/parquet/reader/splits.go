package reader

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/scan"
)

// Column says what to read for one column of a request.
type Column struct {
	Field    types.Field  // values are converted to its type
	Constant *types.Value // is read instead of the file
	Default  types.Value  // is read if the file lacks the column
	// FieldDefaults has, by id, what is read for a struct's field that the file lacks.
	FieldDefaults map[int]types.Value
	Position      bool // reads each row's position in the file, as a bigint
}

// Read says how a file's columns and rows become a table's.
type Read struct {
	Columns []Column // parallel to the request's
	// ByID matches fields by Iceberg's ids, not by name. A file without ids is matched through Mapping,
	// or by name if that is empty.
	ByID    bool
	Mapping Mapping
	// Deleted, unless nil, returns the positions of deleted rows. Each split calls it when it is opened.
	Deleted func(ctx context.Context) (*roaring64.Bitmap, error)
}

// fileScan is what all the splits of one request share.
type fileScan struct {
	*File
	request scan.Request
	columns []*columnPlan
	deleted func(ctx context.Context) (*roaring64.Bitmap, error)
}

// Splits returns, in the file's order, the row groups that may match the request's filter.
func (f *File) Splits(read Read, request scan.Request) ([]scan.Split, error) {
	m := f.matcher(read.ByID)
	if read.ByID && !f.hasIDs && len(read.Mapping) > 0 {
		m = byMapping
	}
	shared := &fileScan{File: f, request: request, deleted: read.Deleted}
	for _, column := range read.Columns {
		plan, err := f.planColumn(column, m, read.Mapping)
		if err != nil {
			return nil, err
		}
		shared.columns = append(shared.columns, plan)
	}
	var splits []scan.Split
	for i := range f.groups {
		group := &f.groups[i]
		if request.Filter.MayMatch(func(column int) prune.Bounds { return shared.columns[column].bounds(group) }) {
			whole := &groupScan{fileScan: shared, group: group, unread: 1}
			splits = append(splits, whole.split(rowRange{0, group.rows}))
		}
	}
	request.Pruning.CountRowGroups(len(splits), len(f.groups))
	return splits, nil
}

func (g *groupScan) split(rows rowRange) scan.Split {
	if g.remote {
		return remoteSplit{&split{g, rows}}
	}
	return &split{g, rows}
}

type split struct {
	scan *groupScan
	rows rowRange
}

func (s *split) Rows() int64 { return s.rows.to - s.rows.from }

func (s *split) Divide(n int) []scan.Split {
	pieces := make([]scan.Split, min(int64(n), s.Rows()))
	size, longer := s.Rows()/int64(len(pieces)), s.Rows()%int64(len(pieces))
	start := func(piece int) int64 { return s.rows.from + int64(piece)*size + min(int64(piece), longer) }
	for i := range pieces {
		pieces[i] = s.scan.split(rowRange{start(i), start(i + 1)})
	}
	s.scan.unread += len(pieces) - 1
	return pieces
}

func (s *split) Open(ctx context.Context) (scan.Cursor, error) {
	c := &cursor{scan: s.scan}
	s.scan.join()
	if err := c.open(ctx, s.rows); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

type remoteSplit struct{ *split }

func (s remoteSplit) Prefetch(ctx context.Context) { s.scan.fetch(ctx) }
