package number

import (
	"math"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var propertyFunctions = []function.Function{
	{
		Name: "sign", Aliases: []string{"signum"}, Usage: "sign(x)",
		Description: "-1, 0 or 1, as x is negative, zero or positive.", Example: "sign(-2.5)", Gives: "-1",
		Overloads: []function.Overload{
			fixed(mapping(floatSign), types.Double, types.Double),
			fixed(mapping(numericSign), types.Decimal(1, 0), types.Numeric),
			function.Macro("CAST(sign(CAST($1 AS double precision)) AS bigint)", types.BigInt),
		},
	},
	{
		Name: "isnan", Aliases: []string{"is_nan"}, Usage: "isnan(x)", Description: "Whether x is NaN.",
		Example: "isnan(nan())", Gives: "t",
		Overloads: []function.Overload{fixed(mapping(math.IsNaN), types.Boolean, types.Double)},
	},
	{
		Name: "isnan", Dialects: function.InSpark, Usage: "isnan(x)", Description: "Whether x is NaN, which NULL is not.",
		Example: "isnan(NULL)", Gives: "f",
		Overloads: []function.Overload{function.Macro("coalesce(is_nan($1), false)", types.Double)},
	},
	{
		Name: "is_finite", Usage: "is_finite(x)", Description: "Whether x is neither infinite nor NaN.",
		Example: "is_finite(nan())", Gives: "f",
		Overloads: []function.Overload{function.Macro("abs($1) < infinity()", types.Double)},
	},
	{
		Name: "is_infinite", Usage: "is_infinite(x)", Description: "Whether x is infinity of either sign.",
		Example: "is_infinite(-infinity())", Gives: "t",
		Overloads: []function.Overload{function.Macro("abs($1) = infinity()", types.Double)},
	},
	constant("nan", "The double that is not a number.", "NaN", math.NaN()),
	constant("infinity", "The double above all numbers.", "Infinity", math.Inf(1)),
	{
		Name: "nanvl", Usage: "nanvl(x, fallback)", Description: "x, or the fallback if x is NaN.",
		Example: "nanvl(nan(), 7)", Gives: "7",
		Overloads: []function.Overload{{
			Signature: function.Takes(types.Double, types.Double, types.Double),
			Nulls:     function.HandlesNulls, Kernel: function.Stateless(replaceNaN),
		}},
	},
	{
		Name: "scale", Usage: "scale(x)", Description: "How many digits an exact number has after its point.",
		Example: "scale(1.500)", Gives: "3",
		Overloads: []function.Overload{
			fixed(mapping(func(n decimal.Numeric) int32 { return int32(n.Scale) }), types.Integer, types.Numeric),
		},
	},
	{
		Name: "trim_scale", Usage: "trim_scale(x)",
		Description: "An exact number without zeros at the end of its fraction.",
		Example:     "trim_scale(1.500)", Gives: "1.5",
		Overloads: []function.Overload{fixed(mapping(decimal.Numeric.Trim), types.Numeric, types.Numeric)},
	},
	{
		Name: "min_scale", Usage: "min_scale(x)", Description: "How many digits an exact number needs after its point.",
		Example: "min_scale(1.500)", Gives: "1",
		Overloads: []function.Overload{function.Macro("scale(trim_scale($1))", types.Numeric)},
	},
}

func floatSign(x float64) float64 {
	switch {
	case x == 0:
		return 0
	case math.IsNaN(x):
		return x
	}
	return math.Copysign(1, x)
}

func numericSign(n decimal.Numeric) int64 { return int64(n.Sign()) }

func replaceNaN(args []*vector.Vector, _ int, out *vector.Vector) error {
	out.AppendAll(args[0])
	results := vector.Values[float64](out)
	for row, fallback := range vector.Values[float64](args[1]) {
		if math.IsNaN(results[row]) {
			results[row] = fallback
			if args[1].IsNull(row) {
				out.SetNull(row)
			}
		}
	}
	return nil
}
