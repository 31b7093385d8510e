package write

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/catalog/iceberg/schema"
	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/parallel"
	"github.com/tarn-sql/tarn/storage/parquet/writer"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Deletes writes a durable position delete file for each data file in positions. tasks includes those data files.
// Only format 2 has such files.
func (f *Files) Deletes(version *table.Version, tasks []table.Task, positions table.Positions) ([]iceberg.DataFile, error) {
	if format := version.Table.Metadata.Version(); format != 2 {
		return nil, sqlerr.Unsupported("writing position delete files to a table of format %d", format)
	}
	targets, err := deleteTargets(tasks, positions)
	if err != nil {
		return nil, err
	}
	columns, err := schema.Fields(iceberg.PositionalDeleteSchema)
	if err != nil {
		return nil, err
	}
	layout, err := writer.NewSchema(columns, f.options)
	if err != nil {
		return nil, err
	}
	return parallel.Map(f.destination.ctx, targets, parallel.Requests, func(_ context.Context, target *table.Task) (iceberg.DataFile, error) {
		return f.writeDeletes(version, layout, target, positions[target.File.FilePath()])
	})
}

// deleteTargets returns one task for each data file that loses rows.
func deleteTargets(tasks []table.Task, positions table.Positions) ([]*table.Task, error) {
	var targets []*table.Task
	found := map[string]bool{}
	for i := range tasks {
		if path := tasks[i].File.FilePath(); positions[path] != nil && !found[path] {
			targets, found[path] = append(targets, &tasks[i]), true
		}
	}
	for path := range positions {
		if !found[path] {
			return nil, sqlerr.New(sqlerr.InternalError, "rows to delete are in the unplanned %q", path)
		}
	}
	return targets, nil
}

func (f *Files) writeDeletes(
	version *table.Version, layout *writer.Schema, task *table.Task, positions *roaring64.Bitmap,
) (iceberg.DataFile, error) {
	spec := version.Table.Metadata.PartitionSpecByID(task.SpecID)
	stored, err := version.PartitionFields(task.SpecID)
	if err != nil {
		return nil, err
	}
	var folder string
	for i, declared := range spec.Fields() {
		if field := (partitionField{PartitionField: declared, stored: stored[i].Type}); !isVoid(declared) {
			folder += field.folder(task.Partition[i])
		}
	}
	out := f.destination.newOutput(f.newPath(folder, "-deletes"))
	defer out.abort()
	file := writer.NewFile(out, layout)
	if err := f.encodePositions(file, layout, task.File.FilePath(), positions); err != nil {
		return nil, err
	}
	summary, err := out.commit(file)
	if err != nil {
		return nil, err
	}
	// Readers that do not know referenced_data_file find the data file by equal bounds, so these are never cut.
	describer := Describer{spec: *spec, fallback: fullBounds, inferred: int64(len(summary.Leaves))}
	described, err := describer.describe(iceberg.EntryContentPosDeletes, out.path, task.File.Partition(), summary)
	if err != nil {
		return nil, err
	}
	return described.ReferencedDataFile(task.File.FilePath()).Build(), nil
}

func (f *Files) encodePositions(file *writer.File, layout *writer.Schema, path string, positions *roaring64.Bitmap) error {
	group := layout.NewRowGroup(f.memory)
	defer group.Close()
	batch := vector.NewBatch([]types.Type{types.Text, types.BigInt})
	constant := vector.Of(types.Text, types.NewText(path))
	remaining, chunk := positions.ManyIterator(), make([]uint64, vector.BatchRows)
	for batch.Rows = remaining.NextMany(chunk); batch.Rows > 0; batch.Rows = remaining.NextMany(chunk) {
		batch.Columns[0].SetConstant(constant, batch.Rows)
		column := vector.Resize[int64](batch.Columns[1], batch.Rows)
		for i := range column {
			column[i] = int64(chunk[i])
		}
		if err := group.Append(batch); err != nil {
			return err
		}
		if group.Full() {
			if err := file.Write(group); err != nil {
				return err
			}
		}
	}
	return file.Write(group)
}
