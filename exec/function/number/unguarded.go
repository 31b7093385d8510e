package number

import (
	"math"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/types"
)

// unguardedFunctions give NaN or infinity, as Spark's and Trino's do, where PostgreSQL's fail.
var unguardedFunctions = []function.Function{
	unguarded("sqrt", function.InSparkAndTrino, "The square root.", "-1", "NaN", math.Sqrt),
	unguarded("exp", function.InSparkAndTrino, "e to the power x.", "1000", "Infinity", math.Exp),
	unguarded("asin", function.InSparkAndTrino, "The angle in radians whose sine is x.", "2", "NaN", math.Asin),
	unguarded("acos", function.InSparkAndTrino, "The angle in radians whose cosine is x.", "2", "NaN", math.Acos),
	unguarded("ln", function.InTrino, "The natural logarithm.", "0", "-Infinity", math.Log),
	unguarded("log2", function.InTrino, "The logarithm to base 2.", "0", "-Infinity", math.Log2),
	unguarded("log10", function.InTrino, "The logarithm to base 10.", "-1", "NaN", log10),
	{
		Name: "power", Aliases: []string{"pow"}, Dialects: function.InSparkAndTrino, Usage: "power(x, y)",
		Description: "x to the power y. It never fails, but gives NaN or infinity.",
		Example:     "power(0, -1)", Gives: "Infinity",
		Overloads: ofDoubles(2, func(x, y float64) (float64, error) { return math.Pow(x, y), nil }, nothing),
	},
	{
		Name: "/", Dialects: function.InTrino, Usage: "a / b",
		Description: "The quotient. That of a float and zero is infinite or NaN.",
		Example:     "1e0 / 0", Gives: "Infinity", Overloads: division.unguarded(),
	},
	{
		Name: "%", Aliases: []string{"mod"}, Dialects: function.InTrino, Usage: "a % b",
		Description: "The remainder. That of a float and zero is NaN.",
		Example:     "1e0 % 0", Gives: "NaN", Overloads: remainder.unguarded(),
	},
}

func unguarded(
	name string, dialects []dialect.Dialect, description, argument, gives string, compute func(float64) float64,
) function.Function {
	f := ofDouble(name, description+" It never fails, but gives NaN or infinity.", argument, gives, compute)
	f.Dialects, f.Overloads = dialects, ofDoubles(1, func(x, _ float64) (float64, error) { return compute(x), nil }, nothing)
	return f
}

func (o operator) unguarded() []function.Overload {
	return []function.Overload{overloadOf(uniform(2, decimalAsNumeric), func(call function.Call) runner {
		switch call.Result.Kind {
		case types.KindReal:
			return trusting(o.float32s)
		case types.KindDouble:
			return trusting(o.float64s)
		}
		return o.choose(call)
	}, nothing)}
}

func trusting[T float](run loop[T]) runner {
	return operation[T, T]{loop: func(a, b, results []T) bool {
		run(a, b, results)
		return true
	}}
}
