package inspect

import (
	"cmp"
	"context"
	"slices"

	"github.com/apache/iceberg-go"
	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/schema"
	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/scan"
)

// partition is the files that have one spec and the same partition values.
type partition []*table.Entry

// partitions counts a partition's rows without subtracting its deletes, as Spark and Trino do.
func partitions(ctx context.Context, version *table.Version, name string) (*scan.Listing, error) {
	t := version.Table
	c, err := readContents(ctx, version)
	if err != nil {
		return nil, err
	}
	type file = iceberg.DataFile
	type snapshot = icebergtable.Snapshot
	one := func(file) int64 { return 1 }
	return list(name, groupByPartition(c.entries), []column[partition]{
		{"partition", c.partitionType, func(p partition) types.Value { return c.partition(p[0]) }},
		{"spec_id", types.Integer, func(p partition) types.Value { return integer(p[0].SpecID) }},
		total("record_count", types.BigInt, dataFile, file.Count),
		total("file_count", types.BigInt, dataFile, one),
		total("total_data_file_size_in_bytes", types.BigInt, dataFile, file.FileSizeBytes),
		total("position_delete_record_count", types.BigInt, positionFile, file.Count),
		total("position_delete_file_count", types.Integer, positionFile, one),
		total("equality_delete_record_count", types.BigInt, equalityFile, file.Count),
		total("equality_delete_file_count", types.Integer, equalityFile, one),
		{"last_updated_at", types.TimestampTZ, func(p partition) types.Value {
			return optional(p.lastUpdate(t), func(s snapshot) types.Value { return instant(s.TimestampMs) })
		}},
		{"last_updated_snapshot_id", types.BigInt, func(p partition) types.Value {
			return optional(p.lastUpdate(t), func(s snapshot) types.Value { return bigint(s.SnapshotID) })
		}},
		total("total_size", types.BigInt, dataFile, file.FileSizeBytes),
		dataColumn(t),
	}), nil
}

func groupByPartition(entries []*table.Entry) (groups []partition) {
	compare := func(a, b *table.Entry) int {
		if a.SpecID != b.SpecID {
			return cmp.Compare(a.SpecID, b.SpecID)
		}
		return slices.CompareFunc(a.Partition, b.Partition, types.Compare)
	}
	slices.SortFunc(entries, compare)
	for i, entry := range entries {
		if i == 0 || compare(entries[i-1], entry) != 0 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], entry)
	}
	return groups
}

func (p partition) only(content iceberg.ManifestEntryContent) partition {
	return slices.DeleteFunc(slices.Clone(p), func(e *table.Entry) bool { return e.File.ContentType() != content })
}

func total(
	name string, t types.Type, content iceberg.ManifestEntryContent, get func(iceberg.DataFile) int64,
) column[partition] {
	return column[partition]{name, t, func(p partition) types.Value {
		var sum int64
		for _, entry := range p.only(content) {
			sum += get(entry.File)
		}
		return types.NewInt(t, sum)
	}}
}

// lastUpdate returns the latest snapshot that added one of the files and has not expired, or nil.
func (p partition) lastUpdate(t *table.Table) (latest *icebergtable.Snapshot) {
	for _, entry := range p {
		added := t.Metadata.SnapshotByID(entry.SnapshotID)
		if added != nil && (latest == nil || added.TimestampMs > latest.TimestampMs) {
			latest = added
		}
	}
	return latest
}

// dataColumn is Trino's summary of each plain column that is not itself a partition field.
func dataColumn(t *table.Table) column[partition] {
	spec, all := t.Metadata.PartitionSpec(), types.Struct()
	isIdentity := func(f iceberg.PartitionField) bool { return f.Transform == iceberg.IdentityTransform{} }
	var measured []iceberg.NestedField
	for _, field := range t.Metadata.CurrentSchema().Fields() {
		typ := schema.Type(field.Type)
		if typ.IsNested() || typ.Kind == types.KindUnknown ||
			slices.ContainsFunc(spec.FieldsBySourceID(field.ID), isIdentity) {
			continue
		}
		measured = append(measured, field)
		all.Fields = append(all.Fields, types.Field{Name: field.Name, Type: types.Struct(
			types.Field{Name: "min", Type: typ}, types.Field{Name: "max", Type: typ},
			types.Field{Name: "null_count", Type: types.BigInt}, types.Field{Name: "nan_count", Type: types.BigInt})})
	}
	return column[partition]{"data", all, func(p partition) types.Value {
		p = p.only(dataFile)
		summaries := make([]types.Value, len(measured))
		for i, field := range measured {
			bounds := prune.Enclose(len(p), func(file int) prune.Bounds { return p[file].Bounds(field) })
			summaries[i] = types.NewNested(all.Fields[i].Type, bounds.Min, bounds.Max,
				p.sum(iceberg.DataFile.NullValueCounts, field.ID), p.sum(iceberg.DataFile.NaNValueCounts, field.ID))
		}
		return types.NewNested(all, summaries...)
	}}
}

// sum adds up one field's counts. It is NULL unless every file has one.
func (p partition) sum(counts func(iceberg.DataFile) map[int]int64, fieldID int) types.Value {
	var sum int64
	for _, entry := range p {
		n, known := counts(entry.File)[fieldID]
		if !known {
			return types.Value{}
		}
		sum += n
	}
	return bigint(sum)
}
