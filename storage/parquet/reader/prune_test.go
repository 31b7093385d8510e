package reader_test

import (
	"math/rand/v2"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/vector"
)

func compare(column int, op prune.Op, value types.Value) prune.Predicate {
	return prune.Predicate{Op: op, Column: column, Values: []types.Value{value}}
}

func TestRowGroupsArePruned(t *testing.T) {
	double, text := func(f float64) types.Value { return types.NewFloat(types.Double, f) }, arrow.BinaryTypes.String
	for _, c := range []struct {
		stored arrow.DataType
		values string
		op     prune.Op
		value  types.Value
		want   string
	}{
		{primitive.Int32, "1 2 3 4 null null", prune.Greater, types.NewInt(types.BigInt, 2), "3 4"},
		{primitive.Int32, "1 2 3 null", prune.IsNull, types.Null(types.Integer), "3 null"},
		{primitive.Int32, "1 2 3 4", prune.In, double(1.5), "1 2"},
		{primitive.Uint32, "1 2 3 4000000000", prune.Greater, types.NewInt(types.BigInt, 9), "3 4000000000"},
		{millis, "1 2 3 4", prune.In, types.NewInt(types.Timestamp, 2000), "1000 2000"},
		{nanos, "-1 -1 1 1", prune.Less, types.NewInt(types.Timestamp, 0), "-1 -1"},
		{cents, `"-1.00" "1.00" "2.00" "3.00"`, prune.Less, types.NewInt(types.Decimal(12, 3), 1500), "-1.000 1.000"},
		{text, `"a" "b" "z" "é"`, prune.Greater, types.NewText("zz"), "z é"},
		{primitive.Float64, `1 "NaN" 3 4`, prune.Less, double(2), "1 NaN"},
		{primitive.Float64, `1 "NaN"`, prune.Greater, double(2), "1 NaN"},
	} {
		q := as(c.value.Type)
		q.filter = compare(0, c.op, c.value)
		if got := q.show(t, write(t, columnOf(t, c.stored, c.values), parquet.WithMaxRowGroupLength(2))); got != c.want {
			t.Errorf("%s filtered by %v is %s, want %s", c.values, q.filter, got, c.want)
		}
	}
}

func TestConstantsAndAbsentColumnsPrune(t *testing.T) {
	store, one := write(t, columnOf(t, primitive.Int32, "5 6")), types.NewInt(types.Integer, 1)
	stored, absent := types.Field{Name: "v", Type: types.Integer}, types.Field{Name: "w", Type: types.Integer}
	for _, c := range []struct {
		column reader.Column
		op     prune.Op
		want   string
	}{
		{reader.Column{Field: stored, Constant: &one}, prune.In, "1 1"},
		{reader.Column{Field: stored, Constant: &one}, prune.Greater, ""},
		{reader.Column{Field: stored, Default: one}, prune.In, ""},
		{reader.Column{Field: absent, Default: one}, prune.In, "1 1"},
		{reader.Column{Field: absent}, prune.In, ""},
		{reader.Column{Field: absent}, prune.IsNull, "null null"},
	} {
		q := query{Read: reader.Read{Columns: []reader.Column{c.column}}, filter: compare(0, c.op, one)}
		if got := q.show(t, store); got != c.want {
			t.Errorf("%+v is %q, want %q", c, got, c.want)
		}
	}
}

func TestOnlySoundBoundsAreTrusted(t *testing.T) {
	legacy := func(meta *metadata.FileMetaData) {
		s := meta.RowGroups[0].Columns[0].MetaData.Statistics
		s.Min, s.Max, s.MinValue, s.MaxValue = s.MinValue, s.MaxValue, nil, nil
	}
	bounded := func(low, high string) func(*metadata.FileMetaData) {
		return func(meta *metadata.FileMetaData) {
			s := meta.RowGroups[0].Columns[0].MetaData.Statistics
			s.MinValue, s.MaxValue = []byte(low), []byte(high)
		}
	}
	const unknown = "null null"
	for i, c := range []struct {
		stored arrow.DataType
		values string
		edit   func(*metadata.FileMetaData)
		want   string
	}{
		{primitive.Int32, "-1 2", legacy, "-1 2"},
		{primitive.Uint32, "1 2", legacy, unknown},
		{arrow.BinaryTypes.String, `"a" "b"`, legacy, unknown},
		{cents, `"1.00" "2.00"`, legacy, unknown},
		{arrow.BinaryTypes.String, `"a" "b"`, func(meta *metadata.FileMetaData) { meta.ColumnOrders = nil }, unknown},
		{arrow.BinaryTypes.String, `"é" "ü"`, bounded("\xc3", "\xc4"), "\xc3 \xc4"},
		{cents, `"1.00" "2.00"`, bounded("\x00", "\x01"), unknown},
		{cents, `"1.00"`, func(meta *metadata.FileMetaData) { meta.CreatedBy = new("parquet-cpp version 1.5.1") }, unknown},
		{primitive.Float32, "1 2", bounded("\x00\x00\x80\x3f", "\x00\x00\xc0\x7f"), unknown},
		{primitive.Int32, "1 2", bounded("\x02\x00\x00\x00", "\x01\x00\x00\x00"), unknown},
	} {
		file, err := write(t, columnOf(t, c.stored, c.values)).withFooter(t, c.edit).parquet()
		check(t, err)
		if bounds := file.Bounds(file.Fields()[0], false); spell(bounds.Min)+" "+spell(bounds.Max) != c.want {
			t.Errorf("case %d: bounds are %s and %s, want %s", i, spell(bounds.Min), spell(bounds.Max), c.want)
		}
	}
}

func TestBoundsAndMetricsOfAWholeFile(t *testing.T) {
	file, err := write(t, columnOf(t, primitive.Int32, "null null 5 9 -2 3"), parquet.WithMaxRowGroupLength(2)).parquet()
	check(t, err)
	field := types.Field{Name: "v", Type: types.BigInt}
	if b := file.Bounds(field, false); b.Min.Int() != -2 || b.Max.Int() != 9 || b.NoNulls || b.AllNulls {
		t.Errorf("bounds are %+v", b)
	}
	if m, found := file.Metrics(field, false); !found || m.Values != 6 || m.Nulls != 2 || m.Bytes >= file.Size() {
		t.Errorf("metrics are %+v", m)
	}
	field.Name = "absent"
	if _, found := file.Metrics(field, false); found || !file.Bounds(field, false).AllNulls {
		t.Error("an absent column has values")
	}
}

func TestPagesArePruned(t *testing.T) {
	store := write(t, columnOf(t, primitive.Int32, "1 2 7 8 3 4 7 9 null null"), parquet.WithDictionaryDefault(false),
		parquet.WithBatchSize(2), parquet.WithDataPageSize(0), parquet.WithPageIndexEnabled(true))
	for op, want := range map[prune.Op]string{
		prune.In: "7 8 7 9", prune.Less: "1 2 3 4", prune.IsNull: "null null", prune.IsNotNull: "1 2 7 8 3 4 7 9",
	} {
		q := as(types.BigInt)
		q.pieces, q.filter = 3, compare(0, op, types.NewInt(types.BigInt, 7))
		for _, store.remote = range []bool{false, true} {
			if got := q.show(t, store); got != want {
				t.Errorf("operator %d reads %s, want %s", op, got, want)
			}
		}
	}
}

func TestPruningLosesNoMatch(t *testing.T) {
	const rows = 3000
	record, _ := sample(rows, sampleFields[:5]...)
	store, values := writeLayout(t, record, "dictionary"), make([][]types.Value, 5)
	check(t, query{visit: func(column int, _ []int64, v *vector.Vector) {
		for row := range v.Len() {
			values[column] = append(values[column], v.Value(row))
		}
	}}.run(t, store))
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		q := query{filter: prune.Predicate{Op: prune.Op(random.IntN(2))}}
		for q.pieces = 2; len(q.filter.Operands) < 2; {
			column := random.IntN(len(values))
			if value := values[column][random.IntN(rows)]; !value.IsNull() {
				q.filter.Operands = append(q.filter.Operands, compare(column, prune.In+prune.Op(random.IntN(8)), value))
			}
		}
		read := map[int64]bool{}
		q.visit = func(column int, positions []int64, v *vector.Vector) {
			for row, position := range positions {
				read[position] = true
				if !v.Value(row).Identical(values[column][position]) {
					t.Fatalf("row %d of column %d changed", position, column)
				}
			}
		}
		check(t, q.run(t, store))
		for row := range int64(rows) {
			if !read[row] && q.filter.MayMatch(func(column int) prune.Bounds { return prune.Exactly(values[column][row]) }) {
				t.Fatalf("%v lost row %d", q.filter, row)
			}
		}
	}
}
