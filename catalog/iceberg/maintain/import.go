package maintain

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/apache/iceberg-go"
	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/commit"
	"github.com/tarn-sql/tarn/catalog/iceberg/schema"
	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/iceberg/write"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/parallel"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/parquet/writer"
)

// importedKey marks a table that has had files added by reference. Unlike the name mapping, it outlives REPLACE.
const importedKey = "tarn.imported-files"

// Import adds Parquet files to a table by reference. It never changes them.
type Import struct {
	// Files and Partitions count what is added.
	Files, Partitions int

	base    *table.Table
	columns []types.Field
	sources []*rawFile
	added   []iceberg.DataFile
}

// rawFile is a file that is being added.
type rawFile struct {
	*reader.File
	path string
	// folders has the values of the key=value folders that name a column, by its id.
	folders   map[int]types.Value
	partition []types.Value
}

// NewImport checks and describes the files that a path names: one file, a folder or a pattern.
// filter, if it is not empty, keeps only the files in the given key=value folders.
func NewImport(
	ctx context.Context, store objstore.Store, t *table.Table, path string, filter map[string]string,
) (*Import, error) {
	columns, err := schema.Fields(t.Metadata.CurrentSchema())
	if err != nil {
		return nil, err
	}
	describer, err := write.NewDescriber(t.Metadata)
	if err != nil {
		return nil, err
	}
	im := &Import{base: t, columns: columns}
	if err := im.list(ctx, store, path, filter); err != nil {
		return nil, err
	}
	im.Files, im.added = len(im.sources), make([]iceberg.DataFile, len(im.sources))
	err = parallel.Each(ctx, im.sources, parallel.Requests, func(ctx context.Context, i int, file *rawFile) (err error) {
		if file.File, err = readFooter(ctx, store, file.path); err == nil {
			im.added[i], err = im.describe(describer, file)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	byPartition := func(a, b *rawFile) int { return comparePartitions(a.partition, b.partition) }
	im.Partitions = len(slices.CompactFunc(slices.SortedFunc(slices.Values(im.sources), byPartition),
		func(a, b *rawFile) bool { return byPartition(a, b) == 0 }))
	return im, nil
}

func (im *Import) list(ctx context.Context, store objstore.Store, path string, filter map[string]string) error {
	wanted, err := im.parseValues(filter)
	if err != nil {
		return err
	}
	listed, err := objstore.Glob(ctx, store, path)
	if err != nil {
		return err
	}
	for _, info := range listed {
		file := &rawFile{path: info.Path}
		if !objstore.IsS3(file.path) {
			file.path = objstore.Canonical(file.path) // readers have other working folders
		}
		if file.folders, err = im.parseFolders(file.path); err != nil {
			return file.refuse(err)
		}
		if file.isIn(wanted) {
			im.sources = append(im.sources, file)
		}
	}
	if len(im.sources) == 0 {
		return sqlerr.New(sqlerr.UndefinedFile, "no file in %q matches the partition filter", path)
	}
	return nil
}

func (im *Import) describe(describer *write.Describer, file *rawFile) (iceberg.DataFile, error) {
	var err error
	if file.partition, err = im.partitionOf(file); err == nil {
		err = im.check(file)
	}
	if err != nil {
		return nil, file.refuse(err)
	}
	summary := writer.Summary{Rows: file.Rows(), Bytes: file.Size()}
	for _, column := range im.columns {
		metrics, present := file.Metrics(column, false)
		if !present || column.Type.IsNested() {
			continue
		}
		bounds := file.Bounds(column, false)
		statistics := writer.Statistics{
			Values: metrics.Values, Nulls: metrics.Nulls, NaNs: -1, Min: bounds.Min, Max: bounds.Max,
		}
		if bounds.NoNaNs {
			statistics.NaNs = 0
		}
		summary.Leaves = append(summary.Leaves,
			writer.Leaf{FieldID: column.ID, Type: column.Type, Bytes: metrics.Bytes, Statistics: statistics})
	}
	described, err := describer.Describe(file.path, file.partition, summary)
	if err != nil {
		return nil, err
	}
	return described.Build(), nil
}

func (f *rawFile) refuse(cause error) error {
	refusal := *sqlerr.From(cause)
	refusal.Message = `cannot add file "` + f.path + `": ` + refusal.Message
	return &refusal
}

// Apply is the commit.Change that appends the files.
func (im *Import) Apply(ctx context.Context, draft *commit.Draft) error {
	if !draft.Table.Metadata.CurrentSchema().Equals(im.base.Metadata.CurrentSchema()) {
		return commit.Conflict(draft.Table, "another writer changed its columns")
	}
	present, err := partitionsByPath(ctx, draft.Table)
	if err != nil {
		return err
	}
	paths := make(map[string]bool, len(present))
	for path := range present {
		paths[objstore.Canonical(path)] = true
	}
	mapping := draft.Table.Metadata.NameMapping()
	if mapping == nil {
		mapping = draft.Table.Metadata.CurrentSchema().NameMapping()
	}
	for _, file := range im.sources {
		if paths[objstore.Canonical(file.path)] {
			return file.refuse(sqlerr.New(sqlerr.DuplicateFile, "table %q has it already", im.base.Name))
		}
		if mapping, err = withNames(mapping, im.columns, file.Fields()); err != nil {
			return file.refuse(err)
		}
	}
	encoded, err := json.Marshal(mapping)
	if err != nil {
		return err
	}
	properties := iceberg.Properties{icebergtable.DefaultNameMappingKey: string(encoded), importedKey: "true"}
	if err := draft.Update(ctx, icebergtable.NewSetPropertiesUpdate(properties)); err != nil {
		return err
	}
	return commit.Snapshot{Base: im.base, Operation: icebergtable.OpAppend, Added: im.added}.Apply(ctx, draft)
}
