package number

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tarn-sql/tarn/exec/function/internal/calltest"
	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var call, value = calltest.Call, calltest.Value

func fixedPoint(text string, precision, scale int) types.Value {
	return value(types.Decimal(precision, scale), text)
}

func TestIntegersAtTheirEdges(t *testing.T) {
	operators := map[string]func(z, a, b *big.Int) *big.Int{
		"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul, "/": (*big.Int).Quo, "%": (*big.Int).Rem,
	}
	for width, typ := range map[int]types.Type{16: types.SmallInt, 32: types.Integer, 64: types.BigInt} {
		lowest := int64(-1) << (width - 1)
		edges := []int64{lowest, lowest + 1, lowest / 2, -1, 0, 1, 2, 1 << (width / 2), ^lowest}
		for name, compute := range operators {
			for _, a := range edges {
				for _, b := range edges {
					want := "error 22012"
					if b != 0 || name != "/" && name != "%" {
						result := compute(new(big.Int), big.NewInt(a), big.NewInt(b))
						want = result.String()
						if !result.IsInt64() || result.Int64() < lowest || result.Int64() > ^lowest {
							want = "error 22003"
						}
					}
					calltest.Check(t, Family, call(want, name, types.NewInt(typ, a), types.NewInt(typ, b)))
				}
			}
		}
		calltest.Check(t, Family,
			call("error 22003", "-", types.NewInt(typ, lowest)), call("error 22003", "abs", types.NewInt(typ, lowest)))
	}
}

func TestOnlyTheFailingRowIsAffected(t *testing.T) {
	chosen, resolved, _ := calltest.Resolve(Family, call("", "try_add", 1, 1), false)
	kernel, _ := chosen.Kernel(resolved)
	a, out := vector.New(types.Integer), vector.New(types.Integer)
	copy(vector.Resize[int32](a, 3), []int32{1, math.MaxInt32, 3})
	if err := kernel([]*vector.Vector{a, a}, 3, out); err != nil || out.NullCount() != 1 || out.Value(2).Int() != 6 {
		t.Errorf("try_add gives %v, %v", vector.Values[int32](out), err)
	}
	chosen, resolved, _ = calltest.Resolve(Family, call("", "+", 1, 1), false)
	kernel, _ = chosen.Kernel(resolved)
	a.SetNull(1)
	if err := kernel([]*vector.Vector{a, a}, 3, vector.New(types.Integer)); err != nil {
		t.Errorf("the value beneath a NULL fails: %v", err)
	}
}

func TestDecimalTypes(t *testing.T) {
	price := fixedPoint("1", 15, 2)
	for _, c := range []calltest.Case{
		call("numeric(16,2)", "-", 1, price),
		call("numeric(30,4)", "*", price, price),
		call("numeric(17,2)", "*", price, 10),
		call("numeric(38,6)", "*", fixedPoint("1", 31, 4), price),
		call("numeric", "*", fixedPoint("1", 38, 18), fixedPoint("1", 38, 18)),
		call("numeric", "/", price, price),
		call("numeric(15,1)", "round", price, 1),
		call("numeric(38,2)", "round", value(types.Numeric, "1"), 2),
		call("bigint", "spark:floor", 1.5),
	} {
		if _, resolved, err := calltest.Resolve(Family, c, true); err != nil || resolved.Result.String() != c.Gives {
			t.Errorf("%s has type %s (%v), want %s", c, resolved.Result, err, c.Gives)
		}
	}
}

func TestResults(t *testing.T) {
	price, most := fixedPoint("-1.25", 15, 2), fixedPoint(strings.Repeat("9", 38), 38, 0)
	exact := func(text string) types.Value { return value(types.Numeric, text) }
	calltest.Check(t, Family,
		call("2.25", "-", 1, price), call("-1.245", "+", price, "0.005"), call("-12.50", "*", price, 10),
		call("1.5625", "*", price, price), call("-0.625", "*", price, fixedPoint("0.5", 30, 1)),
		call("-125000000000000000000000000000000000.00", "*", price, fixedPoint("1e35", 36, 0)),
		call("error 22003", "+", most, 1), call("error 22003", "+", most, most), call("error 22003", "*", most, 2),
		call(strings.Repeat("9", 37)+"8", "-", most, 1), call("-"+strings.Repeat("9", 38), "-", most),
		call("1.25", "abs", price), call("-0.25", "%", price, 1), call("0.75", "pmod", price, 1),
		call("error 22012", "/", price, 0), call("NULL", "spark:/", price, 0), call("3.5", "spark:/", 7, 2),
		call("NULL", "spark:/", 1, 0), call("NULL", "spark:mod", 1, 0), call("-3", "div", -7, 2),
		call("2", "pmod", -7, 3),
		call("error 22003", "*", 1e308, 10), call("error 22012", "/", 0.0, 0), call("Infinity", "+", math.Inf(1), 1),
		call("error 42883", "+", true, 1), call("error 42883", "&", 1.5, 1),
		call("1024", "^", 2, 10), call("8", "spark:^", 2, 10), call("error 2201F", "power", -8, 0.5),
		call("2", "<<", 1, 33), call("0", "bitwise_left_shift", 1, 33), call("15", "shiftrightunsigned", -1, 28),
		call("-4", ">>", -8, 1), call("8", "bit_count", -1, 8),
		call("2", "round", 2.5), call("3", "trino:round", 2.5), call("2.68", "round", 2.675, 2),
		call("-1.250", "round", price, 3), call("-1.25", "spark:round", price, 3), call("-1.2", "bround", price, 1),
		call("-2", "floor", price), call("-1", "ceil", price), call("0.29", "trunc", 0.29, 2),
		call("error 22003", "spark:round", math.MaxInt32, -1), call("error 22003", "round", 1.7e308, -308),
		call("0", "round", 5.0, int64(math.MinInt64)), call("error 22003", "spark:ceil", 1e30),
		call("3", "log", 1000), call("0", "spark:log", 1), call("3", "log", 5, 125), call("error 2201E", "ln", 0),
		call("NULL", "spark:ln", 0), call("error 22003", "asin", 2), call("error 22003", "exp", 1000),
		call("0.5", "cosd", 420), call("0", "sind", 180), call("-1", "tand", 135), call("Infinity", "tand", 90),
		call("-1", "sign", price), call("7", "nanvl", math.NaN(), 7), call("1", "nanvl", 1, nil),
		call("30", "width_bucket", exact("0.29"), 0, 1, 100), call("6", "width_bucket", 0, 10, 0, 5),
		call("3", "width_bucket", 5.0, 10, 0, 5), call("error 2201G", "width_bucket", 5, 0, 10, 0),
		call("2", "width_bucket", 5, "{1,5,9}"), call("error 22003", "gcd", int64(math.MinInt64), 0),
		call("12", "lcm", 4, -6), call("8683317618811886495518194401280000000", "factorial", 33),
		call("0", "trino:random", 1), call("error 0A000", "spark:rand", 42), call("error 22023", "random", 2, 1),
	)
}

func TestRoundingFloatsAgreesWithTheirDigits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, way := range []rounding{
		{mode: decimal.HalfAway, whole: math.RoundToEven}, {mode: decimal.HalfEven, whole: math.RoundToEven},
		{mode: decimal.TowardZero, whole: math.Trunc}, {mode: decimal.Floor, whole: math.Floor},
		{mode: decimal.Ceiling, whole: math.Ceil},
	} {
		for range 10000 {
			f, places := float64(int64(r.Uint64())>>r.IntN(63))/math.Pow10(r.IntN(8)), r.Int64N(9)-2
			digits, _ := decimal.FromFloat(f, -1, 64)
			want, _ := digits.Quantize(places, way.mode)
			if got, err := way.roundFloat(f, places); err != nil || got != want.Float64() {
				t.Fatalf("mode %d rounds %v at %d to %v, want %s", way.mode, f, places, got, want)
			}
		}
	}
}
