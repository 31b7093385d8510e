package reader_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var sampleFields = []arrow.Field{
	{Name: "required", Type: arrow.PrimitiveTypes.Int64},
	optional("flag", arrow.FixedWidthTypes.Boolean),
	optional("int", arrow.PrimitiveTypes.Int32),
	optional("double", arrow.PrimitiveTypes.Float64),
	optional("text", arrow.BinaryTypes.String),
	optional("fixed", &arrow.FixedSizeBinaryType{ByteWidth: 3}),
	optional("money", &arrow.Decimal128Type{Precision: 12, Scale: 2}),
	optional("wide", &arrow.Decimal128Type{Precision: 30, Scale: 2}),
	optional("lists", arrow.ListOf(arrow.ListOf(arrow.BinaryTypes.String))),
	optional("map", arrow.MapOf(arrow.PrimitiveTypes.Int32, arrow.ListOf(arrow.FixedWidthTypes.Boolean))),
	optional("struct", arrow.StructOf(
		optional("a", arrow.PrimitiveTypes.Int64),
		optional("b", arrow.ListOf(arrow.StructOf(optional("c", arrow.PrimitiveTypes.Float64)))))),
}

// generator makes values whose spread and share of NULLs change now and then, so that all kinds of run occur.
type generator struct {
	*rand.Rand
	spread int64
	nulls  float64
}

// add appends a random value, and returns how it is spelled.
func (g *generator) add(builder array.Builder, nullable bool) string {
	if g.IntN(150) == 0 {
		g.spread, g.nulls = []int64{1, 5, 300, 1 << 30}[g.IntN(4)], []float64{0, 0, 0.3, 1}[g.IntN(4)]
	}
	if nullable && g.Float64() < g.nulls {
		builder.AppendNull()
		return "null"
	}
	n := g.Int64N(g.spread) - g.spread/2
	switch b := builder.(type) {
	case *array.BooleanBuilder:
		b.Append(n&1 == 1)
		n &= 1
	case *array.Int32Builder:
		b.Append(int32(n))
	case *array.Int64Builder:
		n <<= 33
		b.Append(n)
	case *array.Float64Builder:
		b.Append(float64(n) / 4)
		return fmt.Sprint(float64(n) / 4)
	case *array.Decimal128Builder:
		b.Append(decimal128.FromI64(n))
		return spell(types.NewInt(types.Decimal(12, 2), n))
	case *array.StringBuilder:
		text := strings.Repeat(fmt.Sprint(n, "é"), int(n&7))
		b.Append(text)
		return text
	case *array.FixedSizeBinaryBuilder:
		text := fmt.Sprintf("%03d", n&511)
		b.Append([]byte(text))
		return text
	default:
		return g.addNested(builder)
	}
	return fmt.Sprint(n)
}

func (g *generator) addNested(builder array.Builder) string {
	var items []string
	switch b := builder.(type) {
	case *array.StructBuilder:
		b.Append(true)
		for i := range b.NumField() {
			items = append(items, g.add(b.FieldBuilder(i), true))
		}
		return "(" + strings.Join(items, ",") + ")"
	case *array.MapBuilder:
		b.Append(true)
		for range g.IntN(3) {
			items = append(items, "("+g.add(b.KeyBuilder(), false)+","+g.add(b.ItemBuilder(), true)+")")
		}
	case *array.ListBuilder:
		b.Append(true)
		for range g.IntN(4) {
			items = append(items, g.add(b.ValueBuilder(), true))
		}
	}
	return "[" + strings.Join(items, ",") + "]"
}

func sample(rows int, fields ...arrow.Field) (arrow.RecordBatch, [][]string) {
	g := &generator{Rand: rand.New(rand.NewPCG(1, 2)), spread: 5}
	builder := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, nil))
	spelled := make([][]string, len(fields))
	for i, field := range fields {
		for range rows {
			spelled[i] = append(spelled[i], g.add(builder.Field(i), field.Nullable))
		}
	}
	return builder.NewRecordBatch(), spelled
}

func encodedAs(encoding parquet.Encoding, paths ...string) (options []parquet.WriterProperty) {
	for _, path := range paths {
		options = append(options, parquet.WithDictionaryFor(path, false), parquet.WithEncodingFor(path, encoding))
	}
	return options
}

var uncompressed = parquet.WithCompression(compress.Codecs.Uncompressed)

var layouts = map[string][]parquet.WriterProperty{
	"dictionary": {parquet.WithCompression(compress.Codecs.Zstd), parquet.WithPageIndexEnabled(true)},
	"fallback":   {parquet.WithDictionaryPageSizeLimit(900)},
	"plain":      {uncompressed, parquet.WithDictionaryDefault(false), parquet.WithStoreDecimalAsInteger(true)},
	"version 2":  {parquet.WithCompression(compress.Codecs.Lz4Raw), parquet.WithDataPageVersion(parquet.DataPageV2)},
	"delta": slices.Concat(
		encodedAs(parquet.Encodings.DeltaBinaryPacked, "required", "int", "struct.a"),
		encodedAs(parquet.Encodings.DeltaByteArray, "text"),
		encodedAs(parquet.Encodings.DeltaLengthByteArray, "lists.list.element.list.element"),
		encodedAs(parquet.Encodings.RLE, "flag"),
		[]parquet.WriterProperty{uncompressed, parquet.WithCompressionFor("text", compress.Codecs.Gzip)}),
	"streams": append(encodedAs(parquet.Encodings.ByteStreamSplit, "required", "int", "double", "fixed"),
		parquet.WithCompressionFor("double", compress.Codecs.Brotli)),
}

func writeLayout(t testing.TB, record arrow.RecordBatch, layout string) *oneFile {
	return write(t, record, append(slices.Clone(layouts[layout]),
		parquet.WithDataPageSize(600), parquet.WithBatchSize(70), parquet.WithMaxRowGroupLength(1700))...)
}

// matching returns a visitor that compares values with those that were written.
func matching(t *testing.T, want [][]string) func(int, []int64, *vector.Vector) {
	return func(column int, positions []int64, values *vector.Vector) {
		if values.Len() != len(positions) {
			t.Errorf("column %d has %d rows, want %d", column, values.Len(), len(positions))
			return
		}
		for row, position := range positions {
			got := spell(values.Value(row))
			if got != want[column][position] || values.IsNull(row) && !values.MayHaveNulls() {
				t.Errorf("row %d of column %d is %s, want %s", position, column, got, want[column][position])
				return
			}
		}
	}
}

func TestEveryLayoutReadsBack(t *testing.T) {
	const rows = 2500
	record, want := sample(rows, sampleFields...)
	for layout := range layouts {
		t.Run(layout, func(t *testing.T) {
			store, random, cells := writeLayout(t, record, layout), rand.New(rand.NewPCG(3, 4)), 0
			check(t, query{visit: func(column int, positions []int64, values *vector.Vector) {
				cells += len(positions)
				matching(t, want)(column, positions, values)
			}}.run(t, store))
			if cells != rows*len(sampleFields) {
				t.Errorf("read %d values", cells)
			}
			for round, batchRows := range []int{3, 64, 333, 2048} {
				q := query{batchRows: batchRows, visit: matching(t, want)}
				q.pieces, store.remote = 1+round, round%2 == 1
				q.choose = func(_ int, live vector.Selection) vector.Selection {
					share := []float64{0, 0.02, 0.5, 0.95, 1}[random.IntN(5)]
					return slices.DeleteFunc(slices.Clone(live), func(uint32) bool { return random.Float64() >= share })
				}
				check(t, q.run(t, store))
			}
		})
	}
}

func TestPiecesAreReadAtOnce(t *testing.T) {
	record, want := sample(1500, sampleFields...)
	store := writeLayout(t, record, "dictionary")
	store.remote = true
	q := query{batchRows: 50, visit: matching(t, want)}
	q.pieces = 6
	splits, budget, columns, err := q.splits(store)
	check(t, err)
	var workers sync.WaitGroup
	for _, split := range splits {
		workers.Go(func() {
			if err := q.drain(t, split, columns); err != nil {
				t.Error(err)
			}
		})
	}
	workers.Wait()
	if len(splits) != 6 || budget.Used() != 0 {
		t.Errorf("%d splits left %d bytes reserved", len(splits), budget.Used())
	}
}

func BenchmarkScan(b *testing.B) {
	const rows = 200_000
	record, _ := sample(rows, sampleFields[:8]...)
	for _, layout := range []string{"dictionary", "plain", "delta"} {
		store := write(b, record, layouts[layout]...)
		for _, every := range []int{1, 2, 100} {
			var some vector.Selection
			for row := 0; row < vector.BatchRows; row += every {
				some = append(some, uint32(row))
			}
			q := query{choose: func(_ int, live vector.Selection) vector.Selection { return some[:len(live)/every] }}
			b.Run(fmt.Sprintf("%s/one in %d", layout, every), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					check(b, q.run(b, store))
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
			})
		}
	}
}
