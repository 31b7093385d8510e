package write

import (
	"encoding/binary"
	"net/url"
	"slices"
	"strings"

	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/catalog/iceberg/schema"
	"github.com/tarn-sql/tarn/catalog/iceberg/transform"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// maxFolderPart keeps name=value within the 255 bytes that file systems allow. Readers never parse the folder.
const maxFolderPart = 100

// partition is one tuple of a spec's values.
type partition struct {
	key    string
	values []types.Value
	folder string // ends in a slash, unless it is empty
}

// partitionField is a field of a spec, bound to a table's columns.
type partitionField struct {
	iceberg.PartitionField
	// source leads from the columns, through structs, to the transform's input. It is empty for a void transform.
	source []int
	stored iceberg.Type
	bound  transform.Transform
}

func bindPartitionFields(
	spec iceberg.PartitionSpec, s *iceberg.Schema, columns []types.Field,
) ([]partitionField, error) {
	fields := make([]partitionField, spec.NumFields())
	for i, declared := range spec.Fields() {
		field := &fields[i]
		field.PartitionField = declared
		if isVoid(declared) {
			continue // its source may have been dropped
		}
		if field.source = pathTo(columns, declared.SourceID()); field.source == nil {
			return nil, sqlerr.New(sqlerr.InvalidTableDefinition, "partition field %q has no source", declared.Name)
		}
		source, _ := s.FindTypeByID(declared.SourceID())
		var err error
		if field.bound, err = transform.Bind(declared.Transform, schema.Type(source)); err != nil {
			return nil, err
		}
		field.stored = declared.Transform.ResultType(source)
	}
	return fields, nil
}

func isVoid(field iceberg.PartitionField) bool { return field.Transform == iceberg.VoidTransform{} }

func pathTo(fields []types.Field, id int) []int {
	for i, field := range fields {
		if field.ID == id {
			return []int{i}
		}
		if field.Type.Kind == types.KindStruct {
			if rest := pathTo(field.Type.Fields, id); rest != nil {
				return slices.Insert(rest, 0, i)
			}
		}
	}
	return nil
}

func (f *partitionField) folder(value types.Value) string {
	text := f.Transform.ToHumanStrType(f.stored, schema.ToPartition(value))
	return escape(f.Name) + "=" + escape(text) + "/"
}

func escape(text string) string {
	escaped := url.QueryEscape(text[:min(len(text), maxFolderPart)])
	if len(escaped) <= maxFolderPart {
		return escaped
	}
	end := maxFolderPart
	if cut := strings.IndexByte(escaped[end-2:end], '%'); cut >= 0 {
		end += cut - 2
	}
	return escaped[:end]
}

// partitioner finds the partitions of a batch's rows. It is for one goroutine at a time.
type partitioner struct {
	fields  []partitionField
	columns []partitionColumn // for the fields that are not void
	starts  []bool
	key     []byte
}

// partitionColumn is one field's values for a batch, and the buffers that compute them.
type partitionColumn struct {
	*partitionField
	flat, member, values *vector.Vector
}

func newPartitioner(fields []partitionField) *partitioner {
	p := &partitioner{fields: fields}
	for i, field := range fields {
		if field.source != nil {
			column := partitionColumn{partitionField: &fields[i], values: vector.New(field.bound.Result)}
			p.columns = append(p.columns, column)
		}
	}
	return p
}

// load transforms a batch, and returns for each row whether its partition may differ from that of the row before.
func (p *partitioner) load(batch *vector.Batch) []bool {
	p.starts = vector.Sized(p.starts, batch.Rows)
	clear(p.starts)
	p.starts[0] = true
	for i := range p.columns {
		column := &p.columns[i]
		column.bound.Apply(column.input(batch), column.values)
		markChanges(column.values, p.starts)
	}
	return p.starts
}

func (c *partitionColumn) input(batch *vector.Batch) *vector.Vector {
	column := batch.Columns[c.source[0]]
	column = column.Flat(vector.Scratch(&c.flat, column.Type()))
	if len(c.source) == 1 {
		return column
	}
	var parents []*vector.Vector
	for _, child := range c.source[1:] {
		parents, column = append(parents, column), column.Child(child)
	}
	member := vector.Scratch(&c.member, column.Type())
	member.Reset()
	member.AppendAll(column)
	for _, parent := range parents {
		member.AddNulls(parent)
	}
	return member
}

func markChanges(values *vector.Vector, starts []bool) {
	switch values.Layout() {
	case types.LayoutInt32:
		markUnequal(vector.Values[int32](values), starts)
	case types.LayoutInt64:
		markUnequal(vector.Values[int64](values), starts)
	default:
		for row := 1; row < len(starts); row++ {
			starts[row] = starts[row] || string(bytesAt(values, row)) != string(bytesAt(values, row-1))
		}
	}
	if values.MayHaveNulls() {
		for row := 1; row < len(starts); row++ {
			starts[row] = starts[row] || values.IsNull(row) != values.IsNull(row-1)
		}
	}
}

func markUnequal[T comparable](values []T, starts []bool) {
	for row := 1; row < len(starts); row++ {
		starts[row] = starts[row] || values[row] != values[row-1]
	}
}

// bytesAt returns a value's memory, by which 0 and -0 are different partitions, as they are in Iceberg.
func bytesAt(values *vector.Vector, row int) []byte {
	if values.Layout() == types.LayoutBytes {
		return values.Bytes(row)
	}
	raw := values.Raw()
	width := len(raw) / values.Len()
	return raw[row*width : (row+1)*width]
}

// keyAt identifies the partition of a row of the loaded batch, until the next call.
func (p *partitioner) keyAt(row int) []byte {
	p.key = p.key[:0]
	for i := range p.columns {
		if values := p.columns[i].values; values.IsNull(row) {
			p.key = append(p.key, 0)
		} else {
			value := bytesAt(values, row)
			p.key = append(binary.AppendUvarint(p.key, uint64(len(value))+1), value...)
		}
	}
	return p.key
}

// partitionAt returns the partition of a row of the loaded batch.
func (p *partitioner) partitionAt(row int) *partition {
	result, columns := &partition{key: string(p.keyAt(row)), values: make([]types.Value, len(p.fields))}, p.columns
	for i := range p.fields {
		if field := &p.fields[i]; field.source != nil {
			result.values[i], columns = columns[0].values.Value(row), columns[1:]
			result.folder += field.folder(result.values[i])
		}
	}
	return result
}
