package writer_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/parquet/writer"
	"github.com/tarn-sql/tarn/storage/vector"
)

var number = types.Field{Name: "n", Type: types.BigInt}

func numbers(rows int, value func(row int) int) *vector.Vector {
	v := vector.New(types.BigInt)
	for row := range rows {
		vector.Append(v, int64(value(row)))
	}
	return v
}

func firstChunk(t *testing.T, reader *file.Reader) *metadata.ColumnChunkMetaData {
	t.Helper()
	chunk, err := reader.MetaData().RowGroup(0).ColumnChunk(0)
	check(t, err)
	return chunk
}

func TestEncodingFollowsTheData(t *testing.T) {
	few := numbers(1<<16, func(row int) int { return row % 7 })
	unique := numbers(1<<16, func(row int) int { return row })
	plain, coded := parquet.Encodings.Plain, parquet.Encodings.RLEDict
	for name, c := range map[string]struct {
		batches []*vector.Vector
		want    []parquet.Encoding
	}{
		"few values":   {[]*vector.Vector{few, few}, []parquet.Encoding{coded}},
		"unique":       {[]*vector.Vector{unique, few}, []parquet.Encoding{plain}},
		"unique later": {[]*vector.Vector{few, unique, few}, []parquet.Encoding{plain, coded}},
	} {
		reader, _ := write(t, number, writer.Options{}, c.batches...)
		var got []parquet.Encoding
		for _, pages := range firstChunk(t, reader).EncodingStats() {
			if pages.PageType != file.PageTypeDictionaryPage {
				got = append(got, pages.Encoding)
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the data pages' encodings are %v, want %v", name, got, c.want)
		}
	}
}

func TestSchemaAndSummaryCarryFieldIDs(t *testing.T) {
	typ := types.Map(types.Text, types.Decimal(19, 2))
	typ.Element().Fields[0].ID, typ.Element().Fields[1].ID = 8, 9
	reader, summary := write(t, types.Field{Name: "m", Type: typ, ID: 7}, writer.Options{})
	schema := reader.MetaData().Schema
	key, value := schema.Column(0), schema.Column(1)
	if schema.Root().Field(0).FieldID() != 7 || key.SchemaNode().FieldID() != 8 || value.SchemaNode().FieldID() != 9 ||
		value.Path() != "m.key_value.value" || value.TypeLength() != 9 || reader.NumRows() != 0 {
		t.Errorf("the schema is %s", schema)
	}
	if leaf := summary.Leaves[1]; leaf.FieldID != 9 || !leaf.Repeated || !leaf.Min.IsNull() {
		t.Errorf("the leaf is %+v", leaf)
	}
}

func TestFooterBoundsEncloseLongValues(t *testing.T) {
	long := strings.Repeat
	for _, c := range []struct {
		typ              types.Type
		value, low, high string
	}{
		{types.Text, "", "", ""},
		{types.Text, long("a", 64), long("a", 64), long("a", 64)},
		{types.Text, long("a", 65), long("a", 64), long("a", 63) + "b"},
		{types.Text, long("€", 70), long("€", 64), long("€", 63) + "₭"},
		{types.JSON, `"` + long("a", 70) + `"`, `"` + long("a", 63), `"` + long("a", 62) + "b"},
		{types.Binary, "\x01" + long("\xff", 70), "\x01" + long("\xff", 63), "\x02"},
		{types.Binary, long("\xff", 70), long("\xff", 64), long("\xff", 70)},
	} {
		values := vector.Of(c.typ, types.NewBytes(c.typ, c.value))
		reader, summary := write(t, types.Field{Name: "c", Type: c.typ}, writer.Options{}, values)
		footer := reader.MetaData().RowGroups[0].Columns[0].MetaData.Statistics
		if !footer.IsSetMinValue() || string(footer.MinValue) != c.low || string(footer.MaxValue) != c.high ||
			footer.GetIsMinValueExact() != (c.low == c.value) || summary.Leaves[0].Max.Text() != c.value {
			t.Errorf("%q has the bounds %q and %q", c.value, footer.MinValue, footer.MaxValue)
		}
	}
}

func TestZerosAndNaNInBounds(t *testing.T) {
	field := types.Field{Name: "f", Type: types.Double}
	for _, zero := range []float64{0, math.Copysign(0, -1)} {
		values := vector.Of(types.Double, types.NewFloat(types.Double, math.NaN()), types.NewFloat(types.Double, zero))
		reader, summary := write(t, field, writer.Options{}, values)
		if leaf := summary.Leaves[0]; !math.Signbit(leaf.Min.Float()) || math.Signbit(leaf.Max.Float()) {
			t.Errorf("the bounds of %v are %v and %v", zero, leaf.Min.Float(), leaf.Max.Float())
		}
		if reader.MetaData().RowGroups[0].Columns[0].MetaData.Statistics.IsSetMaxValue() {
			t.Error("a chunk with NaN has bounds in the footer")
		}
	}
}

func TestWorkersShareAFile(t *testing.T) {
	const workers, groups, rows = 4, 5, 1000
	schema, _ := newRowGroup(t, []types.Field{number}, writer.Options{})
	var out bytes.Buffer
	written, account := writer.NewFile(&out, schema), mem.NewBudget(1<<30).NewAccount()
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			group := schema.NewRowGroup(account)
			for i := range groups {
				batch := batchOf(numbers(rows, func(row int) int { return (worker*groups+i)*rows + row }))
				if err := errors.Join(group.Append(batch), written.Write(group)); err != nil || group.Size() != 0 {
					t.Errorf("writing left %d bytes, and the error %v", group.Size(), err)
				}
			}
		})
	}
	running.Wait()
	summary, err := written.Finish()
	check(t, err)
	reader := open(t, out.Bytes())
	for i, offset := range summary.SplitOffsets {
		if want := reader.MetaData().RowGroup(i).FileOffset(); offset != want {
			t.Errorf("row group %d starts at %d, not %d", i, want, offset)
		}
	}
	values := slices.SortedFunc(slices.Values(readColumn(t, reader, types.BigInt)), types.Compare)
	for i, value := range values {
		if value.Int() != int64(i) {
			t.Fatalf("value %d is missing", i)
		}
	}
	if len(values) != workers*groups*rows || summary.Rows != int64(len(values)) {
		t.Errorf("%d rows were read, and the summary has %d", len(values), summary.Rows)
	}
}

func TestSchemaRefusals(t *testing.T) {
	for _, c := range []struct {
		field  types.Field
		codec  string
		code   sqlerr.Code
		naming string
	}{
		{types.Field{Name: "wait", Type: types.Interval}, "", sqlerr.FeatureNotSupported, `"wait" of type interval`},
		{types.Field{Name: "a", Type: types.List(types.Numeric)}, "", sqlerr.FeatureNotSupported, `"a.element"`},
		{types.Field{Name: "u"}, "", sqlerr.FeatureNotSupported, "unknown"},
		{number, "", sqlerr.DuplicateColumn, `"n"`},
		{number, "lzo", sqlerr.InvalidParameterValue, "lzo"},
	} {
		_, err := writer.NewSchema([]types.Field{number, c.field}, writer.Options{Codec: c.codec})
		if !sqlerr.Is(err, c.code) || !strings.Contains(err.Error(), c.naming) {
			t.Errorf("got %v, want %s naming %s", err, c.code, c.naming)
		}
	}
}

func TestNullInRequiredField(t *testing.T) {
	typ := types.Struct(types.Field{Name: "id", Type: types.BigInt, NotNull: true})
	schema, group := newRowGroup(t, []types.Field{{Name: "s", Type: typ}}, writer.Options{})
	check(t, group.Append(batchOf(vector.Of(typ, types.Null(typ)))))
	err := group.Append(batchOf(vector.Of(typ, types.NewNested(typ, types.Null(types.BigInt)))))
	if !sqlerr.Is(err, sqlerr.NotNullViolation) || !strings.Contains(err.Error(), `"s.id"`) {
		t.Errorf("got %v", err)
	}
	if writer.NewFile(io.Discard, schema).Write(group) == nil {
		t.Error("a row group was written after it failed")
	}
}

func TestFailedWriteFailsTheFile(t *testing.T) {
	schema, group := newRowGroup(t, []types.Field{number}, writer.Options{})
	reader, out := io.Pipe()
	check(t, reader.Close())
	written := writer.NewFile(out, schema)
	check(t, group.Append(batchOf(numbers(3, func(row int) int { return row }))))
	writeErr := written.Write(group)
	if _, err := written.Finish(); !errors.Is(writeErr, io.ErrClosedPipe) || !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("Write gave %v, and Finish %v", writeErr, err)
	}
}

func TestSmallBudgetMakesSmallRowGroups(t *testing.T) {
	schema, _ := newRowGroup(t, []types.Field{number}, writer.Options{Codec: "uncompressed"})
	group := schema.NewRowGroup(mem.NewBudget(1 << 20).NewAccount())
	check(t, group.Append(batchOf(numbers(1, func(int) int { return 1 }))))
	if group.Size() > 2<<10 {
		t.Errorf("one value takes %d bytes", group.Size())
	}
	batch := batchOf(numbers(vector.BatchRows, func(row int) int { return row }))
	for !group.Full() {
		check(t, group.Append(batch))
	}
	var err error
	for err == nil {
		err = group.Append(batch)
	}
	if !sqlerr.Is(err, sqlerr.OutOfMemory) {
		t.Errorf("got %v", err)
	}
}
