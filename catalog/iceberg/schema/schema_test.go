package schema_test

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/catalog/iceberg/internal/tabletest"
	"github.com/tarn-sql/tarn/catalog/iceberg/schema"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/prune"
)

func TestAssignedSchemaRoundTrips(t *testing.T) {
	point := types.Struct(
		types.Field{Name: "x", Type: types.Double, NotNull: true}, types.Field{Name: "y", Type: types.UUID})
	fields := []types.Field{
		{Name: "points", Type: types.List(point), Comment: "a route"},
		{Name: "prices", Type: types.Map(types.Text, types.Decimal(20, 2))},
		{Name: "at", Type: types.TimestampTZ, NotNull: true},
	}
	assigned, last := schema.Assign(fields, 0)
	stored := tabletest.Must(schema.ToIceberg(0, assigned))
	want := map[string]int{
		"points": 1, "prices": 2, "at": 3,
		"points.element": 4, "points.element.y": 6, "prices.key": 7, "prices.value": 8,
	}
	for name, id := range want {
		if field, _ := stored.FindFieldByName(name); field.ID != id || last != 8 {
			t.Errorf("%s has id %d of %d, want %d of 8", name, field.ID, last, id)
		}
	}
	if back := tabletest.Must(schema.Fields(stored)); !reflect.DeepEqual(back, assigned) {
		t.Errorf("got %+v, want %+v", back, assigned)
	}
	if point.Fields[0].ID != 0 || fields[1].Type.Element().Fields[0].ID != 0 {
		t.Error("the input was changed")
	}
	if _, err := schema.ToIceberg(0, fields); !sqlerr.Is(err, sqlerr.InvalidTableDefinition) {
		t.Errorf("fields without ids gave %v", err)
	}
	if _, err := schema.ToIceberg(0, append(assigned, fields[2])); !sqlerr.Is(err, sqlerr.DuplicateColumn) {
		t.Errorf("a repeated name gave %v", err)
	}
}

func TestStorable(t *testing.T) {
	got := tabletest.Must(schema.Storable(types.Map(types.SmallInt, types.Struct(
		types.Field{Name: "a", Type: types.Numeric}, types.Field{Name: "b", Type: types.List(types.Unknown)},
		types.Field{Name: "c", Type: types.JSON}))))
	if want := "map(integer, row(a numeric(38,18), b text[], c text))"; got.String() != want {
		t.Errorf("got %s, want %s", got, want)
	}
	_, err := schema.Storable(types.List(types.Interval))
	if !sqlerr.Is(err, sqlerr.FeatureNotSupported) || !strings.Contains(err.Error(), "interval") {
		t.Errorf("got %v", err)
	}
}

func TestValuesSurviveBoundsLiteralsAndManifests(t *testing.T) {
	for text, typ := range map[string]types.Type{
		"true": types.Boolean, "-7": types.Integer, "-9000000000": types.BigInt,
		"0.1": types.Real, "-0.1": types.Double,
		"-1.28": types.Decimal(9, 2), "-12345678901234567890123456789012345.678": types.Decimal(38, 3),
		"": types.Text, `\x00ff`: types.Binary, "00112233-4455-6677-8899-aabbccddeeff": types.UUID,
		"1969-12-30": types.Date, "23:59:59.5": types.Time,
		"1969-12-31 23:59:59.25": types.Timestamp, "2024-01-01 00:00:00+02": types.TimestampTZ,
	} {
		value := tabletest.Value(typ, text)
		field := tabletest.Must(schema.ToIcebergField(types.Field{ID: 1, Name: "c", Type: typ}))
		encoded, _ := schema.EncodeBound(value)
		decoded, _ := schema.DecodeBound(encoded, field.Type)
		b := tabletest.New(t, 2, field)
		b.PartitionBy(1, "c", iceberg.IdentityTransform{})
		b.Commit(b.Data(schema.ToPartition(value), text))
		notNull := prune.Predicate{Op: prune.IsNotNull}
		for route, got := range map[string]types.Value{
			"bound":     decoded,
			"literal":   tabletest.Must(schema.FromLiteral(schema.ToLiteral(value), field.Type)),
			"partition": tabletest.Must(b.Current().Files(t.Context(), notNull))[0].Partition[0],
		} {
			if !got.Identical(value) {
				t.Errorf("%s %q changed as a %s", typ, text, route)
			}
		}
	}
}

func TestOldBoundsAreWidened(t *testing.T) {
	for _, c := range []struct {
		old  iceberg.Literal
		now  iceberg.Type
		want string
	}{
		{iceberg.Int32Literal(-3), iceberg.Int64Type{}, "-3"},
		{iceberg.Float32Literal(-1.5), iceberg.Float64Type{}, "-1.5"},
		{schema.ToLiteral(tabletest.Value(types.Decimal(4, 2), "-2.50")), iceberg.DecimalTypeOf(30, 2), "-2.50"},
		{iceberg.DateLiteral(1), iceberg.TimestampType{}, "1970-01-02"},
		{iceberg.TimestampNsLiteral(-1), iceberg.TimestampNsType{}, "1969-12-31 23:59:59.999999"},
		{iceberg.Int64Literal(1), iceberg.Int32Type{}, "NULL"},
		{iceberg.StringLiteral(""), iceberg.DecimalTypeOf(4, 2), "NULL"},
	} {
		got, ok := schema.DecodeBound(tabletest.Must(c.old.MarshalBinary()), c.now)
		if !got.Identical(tabletest.Value(schema.Type(c.now), c.want)) || ok == got.IsNull() {
			t.Errorf("%v as %s: got %+v, want %s", c.old, c.now, got, c.want)
		}
	}
}

func TestBoundsOfFloats(t *testing.T) {
	lower, _ := schema.LowerBound(types.NewFloat(types.Real, 0))
	_, ok := schema.UpperBound(types.NewFloat(types.Real, math.NaN()))
	if ok || !bytes.Equal(lower, []byte{0, 0, 0, 0x80}) {
		t.Errorf("NaN is a bound: %t; zero's lower bound is %x", ok, lower)
	}
}

func TestInitialDefaults(t *testing.T) {
	parse := func(typ, value string) (types.Value, error) {
		var field iceberg.NestedField
		text := `{"id":1,"name":"c","required":false,"type":` + typ + `,"initial-default":` + value + `}`
		tabletest.Check(json.Unmarshal([]byte(text), &field))
		return schema.InitialDefault(field)
	}
	for _, c := range [][3]string{
		{`"boolean"`, `false`, "false"},
		{`"long"`, `12345678901`, "12345678901"},
		{`"float"`, `0.1`, "0.1"},
		{`"decimal(9,2)"`, `"-14.25"`, "-14.25"},
		{`"timestamptz"`, `"2020-01-01T01:00:00+01:00"`, "2020-01-01 00:00:00+00"},
		{`"fixed[2]"`, `"00FF"`, `\x00ff`},
		{`{"type":"list","element-id":2,"element":"int","element-required":false}`, `[1,null]`, "{1,NULL}"},
		{`{"type":"map","key-id":2,"key":"string","value-id":3,"value":"int","value-required":false}`,
			`{"keys":["a"],"values":[1]}`, `{"a":1}`},
		{`{"type":"struct","fields":[{"id":2,"name":"x","required":false,"type":"int","initial-default":4}]}`,
			`{}`, `{"x":4}`},
	} {
		if got := tabletest.Must(parse(c[0], c[1])); !got.Identical(tabletest.Value(got.Type, c[2])) {
			t.Errorf("%s %s: got %+v", c[0], c[1], got)
		}
	}
	for _, c := range [][2]string{
		{`"long"`, `9007199254740993`}, {`"int"`, `3000000000`}, {`"date"`, `"soon"`}, {`"int"`, `[]`},
	} {
		if got, err := parse(c[0], c[1]); err == nil {
			t.Errorf("%s %s: got %+v", c[0], c[1], got)
		}
	}
}
