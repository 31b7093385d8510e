package table

import (
	"context"
	"errors"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table/dv"

	"github.com/tarn-sql/tarn/catalog/iceberg/schema"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/parallel"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/vector"
)

const positionPurpose = "the positions of deleted rows"

// deletedPositions returns the reader.Read.Deleted of a task, which unites its delete files once.
func (d *deleteLoader) deletedPositions(
	task *Task, alsoDeleted *roaring64.Bitmap,
) func(context.Context) (*roaring64.Bitmap, error) {
	var files []*Entry
	for _, entry := range task.Deletes {
		if !isEquality(entry) {
			files = append(files, entry)
		}
	}
	if len(files) == 0 && alsoDeleted == nil {
		return nil
	}
	var united lazy[*roaring64.Bitmap]
	return func(ctx context.Context) (*roaring64.Bitmap, error) {
		return united.get(ctx, func() (*roaring64.Bitmap, error) {
			bitmaps, err := parallel.Map(ctx, files, parallel.Requests, func(ctx context.Context, entry *Entry) (*roaring64.Bitmap, error) {
				byPath, err := d.loadPositions(ctx, entry)
				return byPath[task.File.FilePath()], err
			})
			if err != nil {
				return nil, err
			}
			return d.unite(append(bitmaps, alsoDeleted))
		})
	}
}

func (d *deleteLoader) unite(bitmaps []*roaring64.Bitmap) (*roaring64.Bitmap, error) {
	bitmaps = slices.DeleteFunc(bitmaps, func(bitmap *roaring64.Bitmap) bool { return bitmap == nil })
	if len(bitmaps) == 1 {
		return bitmaps[0], nil
	}
	united := roaring64.FastOr(bitmaps...)
	return united, d.memory.NewReservation(positionPurpose).Resize(heldBytes(united))
}

func (d *deleteLoader) loadPositions(ctx context.Context, entry *Entry) (Positions, error) {
	return d.positions.at(keyOf(entry)).get(ctx, func() (Positions, error) {
		read, memory := d.readPositionFile, d.memory.NewReservation(positionPurpose)
		if isVector(entry) {
			read = d.readVector
		}
		byPath, err := read(ctx, entry.File, memory)
		if err != nil {
			memory.Release()
		}
		return byPath, err
	})
}

func (d *deleteLoader) readPositionFile(
	ctx context.Context, file iceberg.DataFile, memory *mem.Reservation,
) (Positions, error) {
	var columns []reader.Column
	for _, field := range iceberg.PositionalDeleteSchema.Fields() {
		columns = append(columns, reader.Column{Field: schema.Field(field)})
	}
	collector := NewCollector(memory)
	err := d.readAll(ctx, file, columns, func(batch []*vector.Vector) error {
		if slices.ContainsFunc(batch, hasNull) {
			return sqlerr.New(sqlerr.DataCorrupted, "delete file %q has a NULL path or position", file.FilePath())
		}
		return collector.Add(batch[0], batch[1])
	})
	return collector.Positions, err
}

func hasNull(column *vector.Vector) bool {
	if column.MayHaveNulls() {
		for row := range column.Len() {
			if column.IsNull(row) {
				return true
			}
		}
	}
	return false
}

// readVector reads one deletion vector straight from the range that the manifest gives, without Puffin's footer.
func (d *deleteLoader) readVector(
	ctx context.Context, file iceberg.DataFile, memory *mem.Reservation,
) (Positions, error) {
	const kind, maxVectorBytes, maxPositions = "deletion vector", 1 << 31, 1 << 48
	target, offset, size := file.ReferencedDataFile(), file.ContentOffset(), file.ContentSizeInBytes()
	if target == nil || offset == nil || size == nil || min(*offset, *size) < 0 || *size > maxVectorBytes ||
		file.Count() > maxPositions {
		return nil, unreadable(kind, file.FilePath(), errors.New("its manifest entry is incomplete or out of range"))
	}
	// A few bytes can stand for billions of positions. Asking a bit for each bounds the work of copying them.
	if err := memory.Resize(*size + file.Count()/8); err != nil {
		return nil, err
	}
	blob := make([]byte, *size)
	if err := d.version.Table.loader.readAt(ctx, file.FilePath(), blob, *offset); err != nil {
		return nil, err
	}
	bitmap, err := dv.DeserializeDV(blob, file.Count())
	if err != nil {
		return nil, unreadable(kind, file.FilePath(), err)
	}
	positions := roaring64.New()
	for position := range bitmap.Positions() {
		positions.Add(position)
	}
	return Positions{*target: positions}, memory.Resize(heldBytes(positions))
}
