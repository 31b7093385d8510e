package cast

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

// outcome casts a value that follows a NULL with the same contents, and gives its text or the SQLSTATE.
// It is false if the text is no value of the type.
func outcome(t *testing.T, kernel Kernel, text string, from, to types.Type) (string, bool) {
	t.Helper()
	parse, in, out := textual.Parser(from, nil), vector.New(from), vector.New(to)
	if parse(text, in) != nil {
		return "", false
	}
	in.SetNull(0)
	if err := kernel(in, out); err != nil {
		t.Fatalf("a NULL over %s fails to cast from %s to %s: %v", text, from, to, err)
	}
	_ = parse(text, in)
	out.Reset()
	switch err := kernel(in, out); {
	case err != nil:
		return string(sqlerr.From(err).Code), true
	case out.Len() != 2 || !out.IsNull(0):
		t.Fatalf("%s to %s loses a row or a NULL", from, to)
	case out.IsNull(1):
		return "NULL", true
	}
	return string(textual.Formatter(to, nil)(nil, out, 1)), true
}

func row(a, b types.Type) types.Type {
	return types.Struct(types.Field{Name: "a", Type: a}, types.Field{Name: "b", Type: b})
}

func TestCasts(t *testing.T) {
	trino, spark := Options{Rounding: types.RoundHalfAway}, Options{Rounding: types.RoundTowardZero}
	postgres, east := Options{}, Options{Zone: time.FixedZone("east", 3*3600)}
	for _, c := range []struct {
		options  Options
		text     string
		from, to types.Type
		want     string
	}{
		{postgres, "2.5", types.Double, types.Integer, "2"},
		{trino, "-2.5", types.Double, types.Integer, "-3"},
		{trino, "0.49999999999999994", types.Double, types.Integer, "0"},
		{trino, "4503599627370497", types.Double, types.BigInt, "4503599627370497"},
		{spark, "-2.7", types.Real, types.BigInt, "-2"},
		{postgres, "-2.5", types.Decimal(2, 1), types.Integer, "-3"},
		{spark, "2.7", types.Numeric, types.Integer, "2"},
		{spark, "2.75", types.Decimal(3, 2), types.Decimal(2, 1), "2.8"},
		{postgres, "9223372036854775808", types.Double, types.BigInt, "22003"},
		{postgres, "-9223372036854775808", types.Double, types.BigInt, "-9223372036854775808"},
		{postgres, "NaN", types.Double, types.Integer, "22003"},
		{postgres, "32768", types.Integer, types.SmallInt, "22003"},
		{postgres, "1e39", types.Double, types.Real, "22003"},
		{postgres, "0.30000000000000004", types.Double, types.Numeric, "0.3"},
		{spark, "0.30000000000000004", types.Double, types.Numeric, "0.30000000000000004"},
		{postgres, "2.675", types.Double, types.Decimal(5, 2), "2.68"},
		{postgres, "t", types.Boolean, types.Text, "true"},
		{postgres, "t", types.Boolean, types.Decimal(2, 1), "1.0"},
		{postgres, "x", types.Unknown, types.Integer, "22P02"},
		{postgres, "1969-12-31 23:00", types.Timestamp, types.Date, "1969-12-31"},
		{postgres, "300000-01-01", types.Date, types.Timestamp, "22008"},
		{east, "2024-01-01", types.Date, types.TimestampTZ, "2023-12-31 21:00:00+00"},
		{east, "2024-01-01 22:00+00", types.TimestampTZ, types.Time, "01:00:00"},
		{postgres, "-1 hour", types.Interval, types.Time, "23:00:00"},
		{postgres, "abc", types.Binary, types.UUID, "22P03"},
		{postgres, "{1.5,NULL}", types.List(types.Numeric), types.List(types.Integer), "{2,NULL}"},
		{postgres, `{"a":"x"}`, row(types.Text, types.Text), row(types.Integer, types.Text), "22P02"},
		{postgres, "1.5", types.JSON, types.Integer, "2"},
		{postgres, " null", types.JSON, types.Date, "NULL"},
		{postgres, `"2024-02-29"`, types.JSON, types.Date, "2024-02-29"},
		{postgres, "[[1], [2]]", types.JSON, types.List(types.List(types.Integer)), "{{1},{2}}"},
		{postgres, "{1,2}", types.List(types.Integer), types.JSON, "[1,2]"},
	} {
		if got, _ := outcome(t, c.options.kernel(c.from, c.to), c.text, c.from, c.to); got != c.want {
			t.Errorf("%s from %s to %s gives %q, want %q", c.text, c.from, c.to, got, c.want)
		}
	}
}

var numbers = []types.Type{
	types.SmallInt, types.Integer, types.BigInt, types.Decimal(4, 2), types.Decimal(18, 0), types.Decimal(18, 2),
	types.Decimal(18, 18), types.Decimal(19, 0), types.Decimal(38, 2), types.Decimal(38, 30), types.Real, types.Double,
}

func TestLoopsAgreeWithNumeric(t *testing.T) {
	texts := []string{
		"0", "0.5", "99.99", "99.995", "32767.49", "32767.5", "32768", "32769", "2147483647", "2147483648",
		"2147483649", "9007199254740993", "90071992547409.93", "999999999999999999",
		"9223372036854775807", "9223372036854775808",
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range 40 {
		texts = append(texts, strconv.FormatInt(r.Int64()>>r.IntN(63), 10)+"e-"+strconv.Itoa(r.IntN(5)))
	}
	for _, o := range []Options{{}, {Rounding: types.RoundTowardZero}} {
		for _, from := range numbers {
			for _, to := range numbers {
				if from.IsFloat() && to.Kind != types.KindDecimal {
					continue
				}
				direct, careful := o.kernel(from, to), o.through(from, types.Numeric, to)
				for _, unsigned := range texts {
					for _, text := range []string{unsigned, "-" + unsigned} {
						got, _ := outcome(t, direct, text, from, to)
						if want, _ := outcome(t, careful, text, from, to); got != want {
							t.Fatalf("%s from %s to %s gives %s, want %s", text, from, to, got, want)
						}
					}
				}
			}
		}
	}
}

func TestEveryAllowedPairCasts(t *testing.T) {
	all := append([]types.Type{
		types.Boolean, types.Numeric, types.Text, types.Binary, types.UUID, types.JSON, types.Date, types.Time,
		types.Timestamp, types.TimestampTZ, types.Interval, types.List(types.Integer), types.List(types.Text),
		types.Map(types.Text, types.Integer), types.Map(types.JSON, types.Double), row(types.Integer, types.Text),
		row(types.Date, types.Real),
	}, numbers...)
	texts := []string{"0", "2024-01-01", "10:00", "{1}", `{"a":1}`, "{}", "00000000-0000-0000-0000-000000000001"}
	for _, from := range append(all, types.Unknown) {
		for _, to := range all {
			kernel, err := New(from, to, Options{})
			if never := types.CoercionOf(from, to) == types.Never; never != sqlerr.Is(err, sqlerr.CannotCoerce) {
				t.Fatalf("%s to %s: %v", from, to, err)
			} else if never {
				continue
			}
			tried := false
			for _, text := range texts {
				got, ok := outcome(t, kernel, text, from, to)
				tried = tried || ok
				if got == string(sqlerr.InternalError) {
					t.Errorf("%s from %s to %s fails without a SQLSTATE", text, from, to)
				}
			}
			if !tried {
				t.Fatalf("no sample of %s", from)
			}
		}
	}
}
