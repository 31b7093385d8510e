package reader

import (
	"context"
	"sync"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/vector"
)

// columnReader yields the selected rows of the batch that starts at a row of the row group. It only moves forwards,
// and is not told of batches in which it has nothing to read.
type columnReader interface {
	read(start int64, selected vector.Selection) (*vector.Vector, error)
	release()
}

type cursor struct {
	scan      *groupScan
	source    source
	columns   []openColumn
	ranges    []rowRange   // still to come
	deleted   *deletedRows // nil if no row is
	batchRows int64
	start     int64 // of the current batch
}

type openColumn struct {
	opening      sync.Once
	columnReader // nil until the column is first asked for, or preloaded
	memory       *mem.Reservation
	err          error // of preloading
}

func (c *cursor) open(ctx context.Context, piece rowRange) (err error) {
	g := c.scan
	c.source = source{ctx: ctx, memory: g.request.Memory, readAhead: localReadAhead}
	c.columns, c.batchRows = make([]openColumn, len(g.columns)), g.batchRows()
	if c.source.file, err = g.store.Open(ctx, g.path); err != nil {
		return err
	}
	var download *download
	if g.remote {
		download = g.fetch(ctx)
	}
	if g.deleted != nil {
		deleted, err := g.deleted(ctx)
		if err != nil {
			return err
		}
		c.deleted = newDeletedRows(deleted, g.group.firstRow+piece.from, g.group.firstRow+piece.to)
	}
	if download != nil {
		if c.source.downloaded, err = download.wait(ctx); err != nil {
			return describe(err, g.path, "")
		}
		c.source.streaming = len(c.source.downloaded) == 0
		c.source.readAhead = min(requestSize, g.downloadLimit()/max(len(g.extents()), 1))
	}
	if c.ranges, err = g.matchingRows(&c.source, piece); len(c.ranges) > 0 && g.request.Ending != nil && g.request.Ending() {
		c.preload()
	}
	return err
}

// Next implements scan.Cursor.
func (c *cursor) Next() (int, vector.Selection, error) {
	if len(c.ranges) == 0 {
		return 0, nil, nil
	}
	next := &c.ranges[0]
	rows := min(c.batchRows, next.to-next.from)
	if c.start, next.from = next.from, next.from+rows; next.from == next.to {
		c.ranges = c.ranges[1:]
	}
	if c.deleted == nil {
		return int(rows), vector.Identity(int(rows)), nil
	}
	return int(rows), c.deleted.survivors(c.scan.group.firstRow+c.start, int(rows)), nil
}

// batchRows returns fewer rows than were asked for if their values are long.
func (g *groupScan) batchRows() int64 {
	var rowBytes int64
	for _, column := range g.columns {
		for _, leaf := range column.leaves {
			rowBytes += g.group.chunks[leaf.index].uncompressedSize / max(g.group.rows, 1)
		}
	}
	return int64(vector.RowsPerBatch(g.request.BatchRows, int(rowBytes)))
}

// Column implements scan.Cursor.
func (c *cursor) Column(i int, selected vector.Selection) (*vector.Vector, error) {
	values, err := c.read(i, selected)
	if err != nil {
		return nil, describe(err, c.scan.path, c.scan.columns[i].name)
	}
	return values, nil
}

func (c *cursor) read(i int, selected vector.Selection) (values *vector.Vector, err error) {
	defer sqlerr.Recover(&err) // a vector panics rather than repeat long entries beyond its limit
	column := &c.columns[i]
	column.opening.Do(func() { c.openColumn(i) })
	if column.err != nil {
		return nil, column.err
	}
	if values, err = column.read(c.start, selected); err != nil {
		return nil, err
	}
	return values, column.memory.Resize(values.Size())
}

func (c *cursor) openColumn(i int) {
	c.columns[i].memory = c.source.memory.NewReservation("a batch of Parquet values")
	c.columns[i].columnReader = c.newReader(c.scan.columns[i])
}

func (c *cursor) newReader(plan *columnPlan) columnReader {
	switch {
	case plan.position:
		return positionReader{vector.New(plan.typ), c.scan.group.firstRow}
	case plan.constant != nil:
		return constantReader{vector.New(plan.typ), plan.constant}
	case plan.isFlat():
		return newFlatReader(&c.source, c.scan, plan)
	}
	return newNestedReader(&c.source, c.scan, plan)
}

// Close implements scan.Cursor.
func (c *cursor) Close() {
	if c.scan == nil {
		return
	}
	for i := range c.columns {
		column := &c.columns[i]
		column.opening.Do(func() {})
		if column.columnReader != nil { // which ends or prevents its preloading
			column.release()
			column.memory.Release()
		}
	}
	if c.source.file != nil {
		_ = c.source.file.Close() // nothing was written
	}
	c.scan.leave()
	*c = cursor{}
}

type constantReader struct{ out, value *vector.Vector }

func (r constantReader) read(_ int64, selected vector.Selection) (*vector.Vector, error) {
	r.out.SetConstant(r.value, len(selected))
	return r.out, nil
}

func (constantReader) release() {}

type positionReader struct {
	out        *vector.Vector
	groupStart int64
}

func (r positionReader) read(start int64, selected vector.Selection) (*vector.Vector, error) {
	positions := vector.Resize[int64](r.out, len(selected))
	for i, row := range selected {
		positions[i] = r.groupStart + start + int64(row)
	}
	return r.out, nil
}

func (positionReader) release() {}
