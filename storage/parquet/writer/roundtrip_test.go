package writer_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/parquet/writer"
	"github.com/tarn-sql/tarn/storage/vector"
)

var record = types.Struct(
	types.Field{Name: "id", Type: types.BigInt, NotNull: true},
	types.Field{Name: "tags", Type: types.List(types.Text)},
	types.Field{Name: "inner", Type: types.Struct(types.Field{Name: "flag", Type: types.Boolean})},
)

var writable = []types.Type{
	types.Boolean, types.SmallInt, types.Integer, types.BigInt, types.Real, types.Double, types.Text, types.Binary,
	types.UUID, types.Date, types.Time, types.Timestamp, types.TimestampTZ,
	types.Decimal(9, 2), types.Decimal(18, 0), types.Decimal(20, 4), types.Decimal(38, 10),
	types.List(types.Integer), types.List(types.List(types.Double)), types.Map(types.Text, types.List(types.Date)),
	record, types.List(record),
}

func TestRandomColumnsReadBack(t *testing.T) {
	codecs := []string{"", "snappy", "", "gzip", "", "lz4", "", "uncompressed", "brotli"}
	for i, typ := range writable {
		for round := range 6 {
			t.Run(fmt.Sprint(typ, round), func(t *testing.T) {
				g := generator{Rand: rand.New(rand.NewPCG(uint64(i), uint64(round)))}
				field := types.Field{Name: "c", Type: typ, NotNull: round == 0}
				options := writer.Options{Codec: codecs[g.IntN(len(codecs))]}
				options.RowGroupBytes = 32 << 10 << g.IntN(3)
				batches := randomBatches(g, field)
				var want []types.Value
				for _, batch := range batches {
					for row := range batch.Len() {
						want = append(want, batch.Value(row))
					}
				}
				reader, summary := write(t, field, options, batches...)
				if got := readColumn(t, reader, typ); !slices.EqualFunc(got, want, types.Value.Identical) {
					t.Fatalf("the %d values read differ from the %d written", len(got), len(want))
				}
				if !typ.IsNested() {
					checkStatistics(t, summary.Leaves[0].Statistics, want)
				}
			})
		}
	}
}

// randomBatches changes form, NULLs and variety midway, so that dictionaries stop paying at any point.
func randomBatches(g generator, field types.Field) []*vector.Vector {
	var batches []*vector.Vector
	for range 3 {
		g.nulls, g.distinct = []float64{0, 0, 0.01, 0.3, 1}[g.IntN(5)], []int{1, 3, 20, 300, 1 << 30}[g.IntN(5)]
		entries, flat := g.flat(field, 1+g.IntN(2)*g.IntN(600)), g.IntN(2) == 0
		for range 1 + g.IntN(4) {
			if rows := g.IntN(1500) / (1 + len(field.Type.Fields)); flat {
				batches = append(batches, g.flat(field, rows))
			} else {
				batches = append(batches, g.dictionary(entries, rows))
			}
		}
	}
	return batches
}

func checkStatistics(t *testing.T, got writer.Statistics, values []types.Value) {
	t.Helper()
	want := writer.Statistics{Values: int64(len(values))}
	var ordinary []types.Value
	for _, value := range values {
		switch {
		case value.IsNull():
			want.Nulls++
		case value.Type.IsFloat() && math.IsNaN(value.Float()):
			want.NaNs++
		default:
			ordinary = append(ordinary, value)
		}
	}
	if len(ordinary) > 0 {
		want.Min, want.Max = slices.MinFunc(ordinary, types.Compare), slices.MaxFunc(ordinary, types.Compare)
	}
	if got.Values != want.Values || got.Nulls != want.Nulls || got.NaNs != want.NaNs ||
		types.Compare(got.Min, want.Min) != 0 || types.Compare(got.Max, want.Max) != 0 {
		t.Errorf("statistics are %+v, want %+v", got, want)
	}
}
