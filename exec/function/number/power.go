package number

import (
	"cmp"
	"math"
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

var powerFunctions = slices.Concat(
	[]function.Function{
		{
			Name: "^", Dialects: function.InPostgresAndTrino, Usage: "x ^ y", Description: "x to the power y, as a double.",
			Example: "2 ^ 10", Gives: "1024", Overloads: ofDoubles(2, power, nothing),
		},
		{
			Name: "power", Aliases: []string{"pow"}, Usage: "power(x, y)",
			Description: "x to the power y, as a double.",
			Example:     "power(9, 0.5)", Gives: "3", Overloads: ofDoubles(2, power, nothing),
		},
		{
			Name: "sqrt", Usage: "sqrt(x)", Description: "The square root. That of a negative number is an error.",
			Example: "sqrt(2.25)", Gives: "1.5", Overloads: ofDoubles(1, squareRoot, nothing),
		},
		ofDouble("cbrt", "The cube root.", "27", "3", math.Cbrt),
		ofDouble("exp", "e to the power x.", "0", "1", math.Exp),
		ofDouble("expm1", "exp(x) - 1, which stays accurate near zero.", "0", "0", math.Expm1),
		{
			Name: "hypot", Usage: "hypot(x, y)", Description: "The distance of the point (x, y) from the origin.",
			Example: "hypot(3, 4)", Gives: "5", Overloads: ofDoubles(2, guarded(math.Hypot), nothing),
		},
		constant("e", "The base of the natural logarithm.", "2.718281828459045", math.E),
		{
			Name: "log", Dialects: function.InPostgresAndTrino, Usage: "log([base,] x)",
			Description: "The logarithm to the given base, or to base 10.", Example: "log(1000)", Gives: "3",
			Overloads: append(ofDoubles(1, logarithm(log10, 0), nothing), ofDoubles(2, logToBase, nothing)...),
		},
		{
			Name: "log", Dialects: function.InSpark, Usage: "log([base,] x)",
			Description: "The logarithm to the given base, or the natural one. It is NULL where there is none.",
			Example:     "log(2, 8) = 3", Gives: "t",
			Overloads: append(ofDoubles(1, logarithm(math.Log, 0), sqlerr.IsData),
				ofDoubles(2, logToBase, sqlerr.IsData)...),
		},
	},
	logarithms("ln", "The natural logarithm.", "1", "0", logarithm(math.Log, 0)),
	logarithms("log10", "The logarithm to base 10.", "1000", "3", logarithm(log10, 0)),
	logarithms("log2", "The logarithm to base 2.", "8", "3", logarithm(math.Log2, 0)),
	logarithms("log1p", "ln(1 + x), which stays accurate near zero.", "0", "0", logarithm(math.Log1p, -1)),
)

var (
	errNegativeRoot = sqlerr.New(sqlerr.InvalidArgumentForPower, "cannot take square root of a negative number")
	errZeroPower    = sqlerr.New(sqlerr.InvalidArgumentForPower, "zero raised to a negative power is undefined")
	errComplexPower = sqlerr.New(sqlerr.InvalidArgumentForPower,
		"a negative number raised to a non-integer power yields a complex result")
	errZeroLogarithm     = sqlerr.New(sqlerr.InvalidArgumentForLogarithm, "cannot take logarithm of zero")
	errNegativeLogarithm = sqlerr.New(sqlerr.InvalidArgumentForLogarithm, "cannot take logarithm of a negative number")
	errBaseOne           = sqlerr.New(sqlerr.InvalidArgumentForLogarithm, "cannot take logarithm to base 1")
)

func power(x, y float64) (float64, error) {
	switch {
	case x == 0 && y < 0:
		return 0, errZeroPower
	case x < 0 && y != math.Trunc(y) && !math.IsNaN(y):
		return 0, errComplexPower
	}
	return checkResult(math.Pow(x, y), x, y)
}

func squareRoot(x, _ float64) (float64, error) {
	if x < 0 {
		return 0, errNegativeRoot
	}
	return math.Sqrt(x), nil
}

// logarithms declares a logarithm twice, because Spark gives NULL where the others have no number.
func logarithms(name, description, argument, gives string, step doubleStep) []function.Function {
	usage := name + "(x)"
	return []function.Function{
		{
			Name: name, Usage: usage, Description: description,
			Example: name + "(" + argument + ")", Gives: gives, Overloads: ofDoubles(1, step, nothing),
		},
		{
			Name: name, Dialects: function.InSpark, Usage: usage, Description: description + " It is NULL where there is none.",
			Example: name + "(-1) IS NULL", Gives: "t", Overloads: ofDoubles(1, step, sqlerr.IsData),
		},
	}
}

// logarithm confines log to what lies above its pole.
func logarithm(log func(float64) float64, pole float64) doubleStep {
	return func(x, _ float64) (float64, error) { return log(x), checkLogarithm(x - pole) }
}

func checkLogarithm(x float64) error {
	switch {
	case x == 0:
		return errZeroLogarithm
	case x < 0:
		return errNegativeLogarithm
	}
	return nil
}

func log10(x float64) float64 { return exactIfWhole(math.Log10(x), 10, x) }

func logToBase(base, x float64) (float64, error) {
	if base == 1 {
		return 0, errBaseOne
	}
	return exactIfWhole(math.Log(x)/math.Log(base), base, x), cmp.Or(checkLogarithm(base), checkLogarithm(x))
}

// exactIfWhole mends the last bit for an exact power, so that floor(log(1000)) is not 2.
func exactIfWhole(log, base, x float64) float64 {
	if whole := math.RoundToEven(log); math.Abs(log-whole) < 1e-9 && math.Pow(base, whole) == x {
		return whole
	}
	return log
}
