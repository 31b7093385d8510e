// Package writer writes Parquet files. Each worker encodes and compresses rows into a RowGroup of its own, and a
// File only strings finished row groups together, so writing uses every core.
package writer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/parquet/internal/encode"
)

const (
	defaultRowGroupRows  = 1 << 20
	defaultRowGroupBytes = 64 << 20
	// maxDepth keeps levels, of which a list takes two, within a byte.
	maxDepth  = 100
	noFieldID = -1
)

// Options says how files are written. The zero Options gives the defaults.
type Options struct {
	// Codec is zstd (the default), snappy, gzip, lz4, brotli or uncompressed.
	Codec string
	// RowGroupRows and RowGroupBytes are where a row group is full: by default 1,048,576 rows or 64 MiB.
	RowGroupRows  int
	RowGroupBytes int64
}

var codecs = map[string]compress.Compression{
	"zstd":         compress.Codecs.Zstd,
	"snappy":       compress.Codecs.Snappy,
	"gzip":         compress.Codecs.Gzip,
	"lz4":          compress.Codecs.Lz4Raw,
	"brotli":       compress.Codecs.Brotli,
	"uncompressed": compress.Codecs.Uncompressed,
}

// Schema is the columns and options that some files share. It is safe for concurrent use.
type Schema struct {
	options Options
	codec   compress.Compression
	columns []*node
	leaves  []*node
	parquet *schema.Schema
}

// node is a column or a part of one.
type node struct {
	field types.Field
	path  string
	depth int
	// definition and repetition are the levels of a value that is not NULL.
	definition, repetition uint8
	children               []*node
	leaf                   int // the index among the leaves, if there are no children
}

// NewSchema prepares to write the given columns. A field's ID is written unless it is 0.
func NewSchema(fields []types.Field, options Options) (*Schema, error) {
	codec, ok := codecs[strings.ToLower(cmp.Or(options.Codec, "zstd"))]
	if !ok {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "unrecognized Parquet compression %q", options.Codec).
			WithHint("Use one of %s.", strings.Join(slices.Sorted(maps.Keys(codecs)), ", "))
	}
	if options.RowGroupRows < 0 || options.RowGroupBytes < 0 {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the size of a row group must not be negative")
	}
	if len(fields) == 0 {
		return nil, sqlerr.Unsupported("a Parquet file with no columns")
	}
	options.RowGroupRows = cmp.Or(options.RowGroupRows, defaultRowGroupRows)
	options.RowGroupBytes = cmp.Or(options.RowGroupBytes, defaultRowGroupBytes)
	s, root := &Schema{options: options, codec: codec}, &node{}
	columns, err := s.addChildren(root, fields)
	if err != nil {
		return nil, err
	}
	group, err := schema.NewGroupNode("schema", parquet.Repetitions.Required, columns, noFieldID)
	if err != nil {
		return nil, err
	}
	s.columns, s.parquet = root.children, schema.NewSchema(group)
	return s, nil
}

func (s *Schema) addChildren(parent *node, fields []types.Field) (schema.FieldList, error) {
	described, seen := make(schema.FieldList, len(fields)), map[string]bool{}
	for i, field := range fields {
		child := parent.addChild(field)
		if seen[field.Name] {
			return nil, sqlerr.New(sqlerr.DuplicateColumn, "column %q specified more than once", child.path)
		}
		seen[field.Name] = true
		var err error
		if described[i], err = s.describe(child); err != nil {
			return nil, err
		}
	}
	return described, nil
}

func (n *node) addChild(field types.Field) *node {
	child := &node{field: field, path: field.Name, depth: n.depth + 1}
	child.definition, child.repetition = n.definition, n.repetition
	if n.depth > 0 {
		child.path = n.path + "." + field.Name
	}
	if n.field.Type.Layout() == types.LayoutList {
		child.definition++
		child.repetition++
	}
	if !field.NotNull {
		child.definition++
	}
	n.children = append(n.children, child)
	return child
}

// describe gives n its children, and returns it as Parquet declares it.
func (s *Schema) describe(n *node) (schema.Node, error) {
	name, t, id := n.field.Name, n.field.Type, int32(cmp.Or(n.field.ID, noFieldID))
	repetition := parquet.Repetitions.Optional
	if n.field.NotNull {
		repetition = parquet.Repetitions.Required
	}
	if n.depth > maxDepth {
		return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "a Parquet column cannot nest more than %d deep", maxDepth)
	}
	if t.IsNested() && len(t.Fields) > 0 {
		children, logical, err := s.describeNested(n)
		if err != nil {
			return nil, err
		}
		return schema.NewGroupNodeLogical(name, repetition, children, logical, id)
	}
	stored, ok := storageOf(t)
	if !ok {
		return nil, sqlerr.Unsupported("writing column %q of type %s to Parquet", n.path, t).
			WithHint("Cast it to another type, such as text or numeric(38,10).")
	}
	n.leaf, s.leaves = len(s.leaves), append(s.leaves, n)
	return schema.NewPrimitiveNodeLogical(name, repetition, stored.logical, stored.physical, stored.length, id)
}

func (s *Schema) describeNested(n *node) (children schema.FieldList, logical schema.LogicalType, err error) {
	var repeated string
	switch t := n.field.Type; t.Kind {
	case types.KindList:
		element := t.Fields[0]
		element.Name = "element"
		repeated, logical = "list", schema.NewListLogicalType()
		children, err = s.addChildren(n, []types.Field{element})
	case types.KindMap:
		key, value := t.Element().Fields[0], t.Element().Fields[1]
		key.Name, key.NotNull, value.Name = "key", true, "value"
		repeated, logical = "key_value", schema.MapLogicalType{}
		entry := n.addChild(types.Field{Name: repeated, Type: t.Element(), NotNull: true})
		entry.path = n.path
		children, err = s.addChildren(entry, []types.Field{key, value})
	default:
		children, err = s.addChildren(n, t.Fields)
		return children, nil, err
	}
	if err != nil {
		return nil, nil, err
	}
	group, err := schema.NewGroupNode(repeated, parquet.Repetitions.Repeated, children, noFieldID)
	return schema.FieldList{group}, logical, err
}

// storage is how Parquet declares a type, as the Iceberg specification's appendix lays down.
type storage struct {
	physical parquet.Type
	logical  schema.LogicalType
	length   int
}

var storages = map[types.Kind]storage{
	types.KindBoolean:     {parquet.Types.Boolean, schema.NoLogicalType{}, -1},
	types.KindSmallInt:    {parquet.Types.Int32, schema.NoLogicalType{}, -1},
	types.KindInteger:     {parquet.Types.Int32, schema.NoLogicalType{}, -1},
	types.KindBigInt:      {parquet.Types.Int64, schema.NoLogicalType{}, -1},
	types.KindReal:        {parquet.Types.Float, schema.NoLogicalType{}, -1},
	types.KindDouble:      {parquet.Types.Double, schema.NoLogicalType{}, -1},
	types.KindText:        {parquet.Types.ByteArray, schema.StringLogicalType{}, -1},
	types.KindJSON:        {parquet.Types.ByteArray, schema.JSONLogicalType{}, -1},
	types.KindBinary:      {parquet.Types.ByteArray, schema.NoLogicalType{}, -1},
	types.KindUUID:        {parquet.Types.FixedLenByteArray, schema.UUIDLogicalType{}, 16},
	types.KindDate:        {parquet.Types.Int32, schema.DateLogicalType{}, -1},
	types.KindTime:        {parquet.Types.Int64, schema.NewTimeLogicalType(false, schema.TimeUnitMicros), -1},
	types.KindTimestamp:   {parquet.Types.Int64, schema.NewTimestampLogicalType(false, schema.TimeUnitMicros), -1},
	types.KindTimestampTZ: {parquet.Types.Int64, schema.NewTimestampLogicalType(true, schema.TimeUnitMicros), -1},
}

func storageOf(t types.Type) (storage, bool) {
	if t.Kind != types.KindDecimal {
		stored, ok := storages[t.Kind]
		return stored, ok
	}
	if t.Precision == 0 || t.Scale > t.Precision {
		return storage{}, false
	}
	logical := schema.NewDecimalLogicalType(int32(t.Precision), int32(t.Scale))
	switch size := encode.DecimalBytes(t.Precision); size {
	case 4:
		return storage{parquet.Types.Int32, logical, -1}, true
	case 8:
		return storage{parquet.Types.Int64, logical, -1}, true
	default:
		return storage{parquet.Types.FixedLenByteArray, logical, size}, true
	}
}
