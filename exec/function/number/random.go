package number

import (
	"math"
	"math/rand/v2"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

var randomFunctions = []function.Function{
	{
		Name: "random", Aliases: []string{"rand"}, Volatile: true, Usage: "random([seed])",
		Description: "A random double from 0 up to, but not including, 1. With a seed, each row of a table gets the same " +
			"one every time.",
		Example: "random() < 1", Gives: "t", Overloads: []function.Overload{generating(rand.Float64), seeded},
	},
	{
		Name: "random", Volatile: true, Usage: "random(low, high)",
		Description: "A random integer from low to high, both included.",
		Example:     "random(4, 4)", Gives: "4",
		Overloads: []function.Overload{fixed(function.Binary(randomWithin), types.BigInt, types.BigInt, types.BigInt)},
	},
	{
		Name: "random", Aliases: []string{"rand"}, Dialects: function.InTrino, Volatile: true, Usage: "random([low,] high)",
		Description: "A random integer from low, or 0, up to but not including high.",
		Example:     "random(1)", Gives: "0",
		Overloads: []function.Overload{
			fixed(function.Unary(randomFromZero), types.BigInt, types.BigInt),
			fixed(function.Binary(randomBelow), types.BigInt, types.BigInt, types.BigInt),
		},
	},
	{
		Name: "random_normal", Aliases: []string{"randn"}, Volatile: true, Usage: "random_normal([mean, deviation])",
		Description: "A normally distributed double, by default of mean 0 and standard deviation 1.",
		Example:     "random_normal(5, 0)", Gives: "5",
		Overloads: []function.Overload{
			generating(rand.NormFloat64),
			function.Macro("$1 + $2 * random_normal()", types.Double, types.Double),
		},
	},
}

// seeded refuses Spark's seed where the binder could not tie it to the place of each row.
var seeded = function.Overload{
	Signature: function.Takes(types.Double, types.BigInt),
	Kernel: func(function.Call) (function.Kernel, error) {
		return nil, sqlerr.Unsupported("a seed for random numbers other than directly over one table").
			WithHint("For a repeatable sample, hash a key or use TABLESAMPLE with REPEATABLE.")
	},
}

var errEmptyRange = sqlerr.New(sqlerr.InvalidParameterValue, "the range for a random integer is empty")

func randomWithin(low, high int64) (int64, error) {
	span := uint64(high - low)
	switch {
	case low > high:
		return 0, errEmptyRange
	case span == math.MaxUint64:
		return int64(rand.Uint64()), nil
	}
	return low + int64(rand.Uint64N(span+1)), nil
}

func randomFromZero(high int64) (int64, error) { return randomBelow(0, high) }

func randomBelow(low, high int64) (int64, error) {
	if low >= high {
		return 0, errEmptyRange
	}
	return randomWithin(low, high-1)
}
