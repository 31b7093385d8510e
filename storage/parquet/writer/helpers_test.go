package writer_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/extensions"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/parquet/writer"
	"github.com/tarn-sql/tarn/storage/vector"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRowGroup(t *testing.T, fields []types.Field, options writer.Options) (*writer.Schema, *writer.RowGroup) {
	t.Helper()
	schema, err := writer.NewSchema(fields, options)
	check(t, err)
	budget := mem.NewBudget(4 << 30)
	group := schema.NewRowGroup(budget.NewAccount())
	t.Cleanup(func() {
		group.Close()
		if budget.Used() != 0 {
			t.Errorf("%d bytes are still reserved", budget.Used())
		}
	})
	return schema, group
}

// write makes a file of one column, with a batch for each vector.
func write(
	t *testing.T, field types.Field, options writer.Options, batches ...*vector.Vector,
) (*file.Reader, writer.Summary) {
	t.Helper()
	schema, group := newRowGroup(t, []types.Field{field}, options)
	var out bytes.Buffer
	written := writer.NewFile(&out, schema)
	for _, values := range batches {
		check(t, group.Append(batchOf(values)))
		if group.Full() {
			check(t, written.Write(group))
		}
	}
	check(t, written.Write(group))
	summary, err := written.Finish()
	check(t, err)
	if summary.Bytes != int64(out.Len()) {
		t.Fatalf("the summary has %d bytes, and the file %d", summary.Bytes, out.Len())
	}
	return open(t, out.Bytes()), summary
}

func batchOf(values *vector.Vector) *vector.Batch {
	return &vector.Batch{Rows: values.Len(), Columns: []*vector.Vector{values}}
}

func open(t *testing.T, data []byte) *file.Reader {
	t.Helper()
	reader, err := file.NewParquetReader(bytes.NewReader(data))
	check(t, err)
	return reader
}

// readColumn returns the first column as arrow-go reads it.
func readColumn(t *testing.T, reader *file.Reader, typ types.Type) []types.Value {
	t.Helper()
	arrowReader, err := pqarrow.NewFileReader(reader, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator)
	check(t, err)
	table, err := arrowReader.ReadTable(t.Context())
	check(t, err)
	var values []types.Value
	for _, chunk := range table.Column(0).Data().Chunks() {
		for row := range chunk.Len() {
			values = append(values, fromArrow(chunk, row, typ))
		}
	}
	return values
}

func fromArrow(column arrow.Array, row int, t types.Type) types.Value {
	if column.IsNull(row) {
		return types.Null(t)
	}
	var items []types.Value
	switch column := column.(type) {
	case *array.Boolean:
		return types.NewBool(column.Value(row))
	case *array.Int32:
		return types.NewInt(t, int64(column.Value(row)))
	case *array.Date32:
		return types.NewInt(t, int64(column.Value(row)))
	case *array.Int64:
		return types.NewInt(t, column.Value(row))
	case *array.Time64:
		return types.NewInt(t, int64(column.Value(row)))
	case *array.Timestamp:
		return types.NewInt(t, int64(column.Value(row)))
	case *array.Float32:
		return types.NewFloat(t, float64(column.Value(row)))
	case *array.Float64:
		return types.NewFloat(t, column.Value(row))
	case *array.Decimal128:
		return types.NewInt128(t, decimal.Int128{Lo: column.Value(row).LowBits(), Hi: column.Value(row).HighBits()})
	case *array.String:
		return types.NewBytes(t, column.Value(row))
	case *array.Binary:
		return types.NewBytes(t, string(column.Value(row)))
	case *array.FixedSizeBinary:
		return types.NewBytes(t, string(column.Value(row)))
	case *extensions.UUIDArray:
		return fromArrow(column.Storage(), row, t)
	case array.ListLike:
		for element, end := column.ValueOffsets(row); element < end; element++ {
			items = append(items, fromArrow(column.ListValues(), int(element), t.Element()))
		}
	case *array.Struct:
		for i, field := range t.Fields {
			items = append(items, fromArrow(column.Field(i), row, field.Type))
		}
	}
	return types.NewNested(t, items...)
}

// generator makes values that are NULL at the rate given, and otherwise one of so many.
type generator struct {
	*rand.Rand
	nulls    float64
	distinct int
}

func (g generator) value(field types.Field) types.Value {
	t := field.Type
	if !field.NotNull && g.Float64() < g.nulls {
		return types.Null(t)
	}
	var items []types.Value
	switch t.Layout() {
	case types.LayoutList:
		for range g.IntN(4) {
			items = append(items, g.value(t.Fields[0]))
		}
	case types.LayoutStruct:
		for _, child := range t.Fields {
			items = append(items, g.value(child))
		}
	default:
		return scalar(t, int64(uint64(g.IntN(g.distinct))*0x9e3779b97f4a7c15))
	}
	return types.NewNested(t, items...)
}

func scalar(t types.Type, bits int64) types.Value {
	switch {
	case t.Kind == types.KindBoolean:
		return types.NewBool(bits < 0)
	case t.IsFloat() && bits%13 == 1:
		return types.NewFloat(t, math.NaN())
	case t.IsFloat():
		return types.NewFloat(t, float64(bits>>44)/4)
	case t.Layout() == types.LayoutInt128:
		return types.NewInt128(t, decimal.Int128{Lo: uint64(bits), Hi: bits >> (63 - 3*(t.Precision-20))})
	case t.Kind == types.KindDecimal:
		return types.NewInt(t, bits%int64(math.Pow10(int(t.Precision))))
	case t.Layout() == types.LayoutInt32:
		return types.NewInt(t, bits>>32)
	case t.Layout() == types.LayoutInt64:
		return types.NewInt(t, bits)
	}
	text := make([]byte, 16)
	for i := range text {
		text[i] = 'a' + byte(bits>>(4*i)&15)
	}
	if t.Kind == types.KindUUID {
		return types.NewBytes(t, string(text))
	}
	return types.NewBytes(t, strings.Repeat(string(text), int(bits&3)))
}

func (g generator) flat(field types.Field, rows int) *vector.Vector {
	values := vector.New(field.Type)
	for range rows {
		values.AppendValue(g.value(field))
	}
	return values
}

// dictionary draws runs of codes from entries.
func (g generator) dictionary(entries *vector.Vector, rows int) *vector.Vector {
	values := vector.New(entries.Type())
	codes, change := values.SetDictionary(entries, rows, true), 1+g.IntN(2)*80
	var code uint32
	for i := range codes {
		if g.IntN(change) == 0 {
			code = uint32(g.IntN(entries.Len()))
		}
		codes[i] = code
	}
	return values
}
