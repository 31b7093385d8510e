package number

import (
	"math"
	"strconv"
	"strings"

	"github.com/tarn-sql/tarn/exec/cast"
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var roundingFunctions = []function.Function{
	{
		Name: "round", Dialects: function.InPostgres, Usage: "round(x [, places])",
		Description: "Rounds to the places after the point, or before it if they are negative. " +
			"A half goes away from zero, except that a float without places goes to the even neighbour.",
		Example: "round(2.675, 2)", Gives: "2.68",
		Overloads: rounding{mode: decimal.HalfAway, whole: math.RoundToEven, pads: true}.overloads(),
	},
	{
		Name: "round", Dialects: function.InSpark, Usage: "round(x [, places])",
		Description: "Rounds to the places after the point, or before it if they are negative. " +
			"A half goes away from zero.",
		Example: "round(1250, -2)", Gives: "1300",
		Overloads: rounding{mode: decimal.HalfAway, whole: math.Round}.overloads(),
	},
	{
		Name: "round", Dialects: function.InTrino, Usage: "round(x [, places])",
		Description: "The same as in spark, but a float is first multiplied by a power of ten, which may move it off a half.",
		Example:     "round(1.005e0, 2)", Gives: "1",
		Overloads: rounding{mode: decimal.HalfAway, whole: math.Round, scales: true}.overloads(),
	},
	{
		Name: "bround", Usage: "bround(x [, places])", Description: "Rounds, with a half going to the even neighbour.",
		Example: "bround(2.45, 1)", Gives: "2.4",
		Overloads: rounding{mode: decimal.HalfEven, whole: math.RoundToEven}.overloads(),
	},
	{
		Name: "rint", Usage: "rint(x)", Description: "The nearest whole double, with a half going to the even one.",
		Example: "rint(2.5)", Gives: "2", Overloads: []function.Overload{function.Macro("bround($1)", types.Double)},
	},
	{
		Name: "trunc", Aliases: []string{"truncate"}, Usage: "trunc(x [, places])", Description: "Rounds toward zero.",
		Example: "trunc(-2.78, 1)", Gives: "-2.7",
		Overloads: rounding{mode: decimal.TowardZero, whole: math.Trunc, pads: true}.overloads(),
	},
	{
		Name: "floor", Dialects: function.InPostgresAndTrino, Usage: "floor(x [, places])", Description: "Rounds down.",
		Example: "floor(-2.5)", Gives: "-3", Overloads: rounding{mode: decimal.Floor, whole: math.Floor}.overloads(),
	},
	{
		Name: "floor", Dialects: function.InSpark, Usage: "floor(x [, places])",
		Description: "Rounds down. A float without places gives a bigint.", Example: "floor(-2.5D)", Gives: "-3",
		Overloads: rounding{mode: decimal.Floor, whole: math.Floor, givesBigInt: true}.overloads(),
	},
	{
		Name: "ceil", Aliases: []string{"ceiling"}, Dialects: function.InPostgresAndTrino, Usage: "ceil(x [, places])",
		Description: "Rounds up.", Example: "ceil(2.1)", Gives: "3",
		Overloads: rounding{mode: decimal.Ceiling, whole: math.Ceil}.overloads(),
	},
	{
		Name: "ceil", Aliases: []string{"ceiling"}, Dialects: function.InSpark, Usage: "ceil(x [, places])",
		Description: "Rounds up. A float without places gives a bigint.", Example: "ceil(2.1D)", Gives: "3",
		Overloads: rounding{mode: decimal.Ceiling, whole: math.Ceil, givesBigInt: true}.overloads(),
	},
}

// rounding is one of the functions that round.
type rounding struct {
	mode        decimal.Mode
	whole       func(float64) float64 // rounds a float that is given no places
	pads        bool                  // whether an exact number gets more places than it has
	scales      bool                  // whether a float is rounded by arithmetic, and not by its digits
	givesBigInt bool                  // whether whole's result is cast
}

func (r rounding) overloads() []function.Overload {
	return []function.Overload{{Signature: overload.Signature{Derive: r.derive}, Kernel: r.prepare}}
}

// derive has the work done on doubles or numerics, whatever the type of the result.
func (r rounding) derive(args []overload.Argument) ([]types.Type, types.Type, bool) {
	if len(args) == 0 || len(args) > 2 || !args[0].Type.IsNumber() && args[0].Type.Kind != types.KindUnknown {
		return nil, types.Type{}, false
	}
	t, params := args[0].Type, []types.Type{types.Numeric, types.BigInt}[:len(args)]
	switch {
	case t.IsFloat():
		params[0] = types.Double
		if r.givesBigInt && len(args) == 1 {
			return params, types.BigInt, true
		}
		return params, types.Double, true
	case t.IsInteger() && (len(args) == 1 || !r.pads):
		return params, t, true
	case len(args) == 1:
		return params, r.exactResult(t, 0), true
	case args[1].Constant && args[1].Type.IsInteger():
		return params, r.exactResult(t.AsDecimal(), max(args[1].Value.Int(), 0)), true
	}
	return params, types.Numeric, true
}

// exactResult is a decimal wherever it can be, because a table's column needs a fixed scale.
func (r rounding) exactResult(t types.Type, places int64) types.Type {
	scale, integerDigits := int(min(places, decimal.MaxScale)), decimal.MaxDigits
	if t.Kind == types.KindDecimal {
		integerDigits = t.IntegerDigits()
		if !r.pads {
			scale = min(scale, int(t.Scale))
		}
	}
	return decimalResult(integerDigits+1+scale, scale)
}

func (r rounding) prepare(call function.Call) (function.Kernel, error) {
	var kernel function.Kernel
	switch isFloat := call.Args[0].Type.IsFloat(); {
	case isFloat && len(call.Args) == 1:
		kernel = mapping(r.whole)
	case isFloat && r.scales:
		kernel = function.Binary(r.roundScaled)
	case isFloat:
		kernel = function.Binary(r.roundFloat)
	case len(call.Args) == 1:
		kernel = function.Unary(func(n decimal.Numeric) (decimal.Numeric, error) { return n.Quantize(0, r.mode) })
	default:
		kernel = function.Binary(r.roundNumeric)
	}
	return thenCast(kernel, call.Args[0].Type, call.Result)
}

func (r rounding) roundNumeric(n decimal.Numeric, places int64) (decimal.Numeric, error) {
	if !r.pads {
		places = min(places, n.Scale)
	}
	return n.Quantize(places, r.mode)
}

func (r rounding) roundScaled(f float64, places int64) (float64, error) {
	unit := math.Pow10(int(places))
	switch scaled := f * unit; {
	case notFinite(scaled) != 0:
		return f, nil
	case unit == 0:
		return 0, nil
	default:
		return r.whole(scaled) / unit, nil
	}
}

// roundFloat rounds the digits that f prints with, so 2.675 goes up though the nearest double is a little less.
// Only a value near a multiple of a half needs to be printed to tell.
func (r rounding) roundFloat(f float64, places int64) (float64, error) {
	if 0 <= places && places <= decimal.MaxExactPower {
		unit := math.Pow10(int(places))
		scaled := f * unit
		if nearest := math.RoundToEven(scaled); math.Abs(scaled) < 1e12 {
			if nearest/unit == f {
				return f, nil
			}
			if distance := math.Abs(scaled - nearest); 0.001 < distance && distance < 0.499 {
				return r.whole(scaled) / unit, nil
			}
		}
	}
	if notFinite(f) != 0 {
		return f, nil
	}
	return roundPrinted(f, min(max(places, -decimal.MaxScale), decimal.MaxScale), r.mode)
}

func roundPrinted(f float64, places int64, mode decimal.Mode) (float64, error) {
	mantissaText, exponentText, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
	mantissa, _ := decimal.Parse(mantissaText) // strconv wrote both parts
	exponent, _ := strconv.ParseInt(exponentText, 10, 64)
	surplus := mantissa.Scale - exponent - places
	if surplus <= 0 {
		return f, nil
	}
	kept := decimal.Numeric{Coefficient: mantissa.Coefficient.Shorten(surplus, mode)}
	rounded, err := strconv.ParseFloat(kept.String()+"e"+strconv.FormatInt(-places, 10), 64)
	if err != nil {
		return 0, errFloatOverflow
	}
	return math.Copysign(rounded, f), nil
}

// thenCast converts what a kernel computes to the type that its call returns.
func thenCast(kernel function.Kernel, computed, result types.Type) (function.Kernel, error) {
	if computed.Equal(result) {
		return kernel, nil
	}
	convert, err := cast.New(computed, result, cast.Options{})
	between := vector.New(computed)
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		between.Reset()
		if err := kernel(args, rows, between); err != nil {
			return err
		}
		return convert(between, out)
	}, err
}

// mapping makes a kernel of a step that cannot fail.
func mapping[A, R vector.Fixed](step func(A) R) function.Kernel {
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		results := vector.Resize[R](out, rows)
		for i, a := range vector.Values[A](args[0]) {
			results[i] = step(a)
		}
		return nil
	}
}
