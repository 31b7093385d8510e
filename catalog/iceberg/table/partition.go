package table

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/catalog/iceberg/schema"
	"github.com/tarn-sql/tarn/catalog/iceberg/transform"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/prune"
)

// partitioning is a partition spec, bound to a version's columns.
type partitioning struct {
	fields     []partitionField
	transforms []transform.Field // parallel to fields
	// global says that all rows are in one partition, so that its equality deletes apply under every spec.
	global bool
}

type partitionField struct {
	iceberg.NestedField
	// opaque says that the transform or the source's type is unknown. The values are then only told apart, as text.
	opaque bool
	// copies is the id of the source of an identity transform, and otherwise -1.
	copies int
}

func (v *Version) partitioning(specID int) (*partitioning, error) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if known := v.specs[specID]; known != nil {
		return known, nil
	}
	spec := v.Table.Metadata.PartitionSpecByID(specID)
	if spec == nil {
		return nil, sqlerr.New(sqlerr.DataCorrupted, "table %q has no partition spec %d", v.Name(), specID)
	}
	p := &partitioning{global: spec.IsUnpartitioned()}
	for _, field := range spec.Fields() {
		bound, source := v.bindPartitionField(field)
		p.fields, p.transforms = append(p.fields, bound), append(p.transforms, source)
	}
	v.specs[specID] = p
	return p, nil
}

func (v *Version) bindPartitionField(field iceberg.PartitionField) (partitionField, transform.Field) {
	result := partitionField{
		NestedField: iceberg.NestedField{ID: field.FieldID, Name: field.Name, Type: iceberg.StringType{}},
		opaque:      true, copies: -1,
	}
	holder := v.schemaWith(field.SourceID())
	if holder == nil {
		return result, transform.Field{Column: -1}
	}
	source, _ := holder.FindTypeByID(field.SourceID())
	bound, err := transform.Bind(field.Transform, schema.Type(source))
	if err != nil {
		return result, transform.Field{Column: -1}
	}
	result.opaque, result.Type = false, field.Transform.ResultType(source)
	switch field.Transform.(type) {
	case iceberg.DayTransform:
		result.Type = iceberg.DateType{}
	case iceberg.IdentityTransform:
		result.copies = field.SourceID()
	}
	column := slices.IndexFunc(v.stored, func(f iceberg.NestedField) bool { return f.ID == field.SourceID() })
	return result, transform.Field{Column: column, Transform: bound}
}

// PartitionFields returns the names, ids and types of the values in the Partition of a file with the given spec.
func (v *Version) PartitionFields(specID int) ([]iceberg.NestedField, error) {
	p, err := v.partitioning(specID)
	if err != nil {
		return nil, err
	}
	fields := make([]iceberg.NestedField, len(p.fields))
	for i, field := range p.fields {
		fields[i] = field.NestedField
	}
	return fields, nil
}

// Partition returns the partition of a file that no manifest lists yet.
func (v *Version) Partition(file iceberg.DataFile) ([]types.Value, error) {
	p, err := v.partitioning(int(file.SpecID()))
	if err != nil {
		return nil, err
	}
	return p.values(liveFile{partition: file.Partition()})
}

func (p *partitioning) values(file liveFile) ([]types.Value, error) {
	values := make([]types.Value, len(p.fields))
	for i, field := range p.fields {
		member, found := file.partition[field.ID]
		if !found && !p.global && !field.opaque {
			return nil, sqlerr.New(sqlerr.DataCorrupted, "it has no value for partition field %q", field.Name)
		}
		if field.opaque && member != nil {
			member = fmt.Sprint(member)
		}
		var err error
		if values[i], err = schema.FromPartition(member, field.Type); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// constant returns the value that a column has throughout a partition, or nil if the partition does not fix it.
func (p *partitioning) constant(column types.Field, partition []types.Value) *types.Value {
	for i, field := range p.fields {
		if field.copies == column.ID {
			return &partition[i]
		}
	}
	return nil
}

// mayMatchManifest tests a projected filter against the summaries of a manifest's partitions.
func (p *partitioning) mayMatchManifest(projected prune.Predicate, manifest iceberg.ManifestFile) bool {
	summaries := manifest.Partitions()
	return len(summaries) != len(p.fields) ||
		projected.MayMatch(func(i int) prune.Bounds { return summaryBounds(summaries[i], p.fields[i].Type) })
}

// partitionKey is equal for two files exactly if they have the same spec and partition.
func partitionKey(entry *Entry) string {
	key := strconv.AppendInt(nil, int64(entry.SpecID), 10)
	for _, value := range entry.Partition {
		key = append(key, '/')
		if !value.IsNull() {
			key = fmt.Appendf(key, "%x %x %q", value.Int128().Hi, value.Int128().Lo, value.Text())
		}
	}
	return string(key)
}
