package number

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// mysqlFunctions are those that come from MySQL, or mean something else there.
var mysqlFunctions = []function.Function{
	{
		Name: "/", Dialects: function.InMySQL, Usage: "a / b",
		Description: "The quotient, or NULL if b is zero. That of exact numbers has four more places than a.",
		Example:     "7 / 2", Gives: "3.5000", Overloads: division.overloads(uniform(2, exactAsNumeric), zeroDivisor),
	},
	{
		Name: "div", Dialects: function.InMySQL, Usage: "a DIV b", Description: "The whole part of the quotient, or NULL if b is zero.",
		Example: "7 DIV 2", Gives: "3", Overloads: wholeDivision.overloads(uniform(2, bigIntOrNumeric), zeroDivisor),
	},
	{
		Name: "%", Aliases: []string{"mod"}, Dialects: function.InMySQL, Usage: "a % b",
		Description: "The remainder, which has the sign of a, or NULL if b is zero.",
		Example:     "-7 MOD 3", Gives: "-1", Overloads: remainder.overloads(uniform(2, decimalAsNumeric), zeroDivisor),
	},
	{
		Name: "round", Dialects: function.InMySQL, Usage: "round(x [, places])",
		Description: "Rounds. A half goes away from zero, except that a float without places goes to the even neighbour.",
		Example:     "round(2.675, 2)", Gives: "2.68",
		Overloads: keepingIntegers(rounding{mode: decimal.HalfAway, whole: math.RoundToEven}),
	},
	{
		Name: "truncate", Dialects: function.InMySQL, Usage: "truncate(x, places)", Description: "Rounds toward zero.",
		Example: "truncate(1299, -2)", Gives: "1200",
		Overloads: keepingIntegers(rounding{mode: decimal.TowardZero, whole: math.Trunc}),
	},
	{
		Name: "floor", Dialects: function.InMySQL, Usage: "floor(x)", Description: "Rounds down.",
		Example: "floor(-2.5)", Gives: "-3", Overloads: rounding{mode: decimal.Floor, whole: math.Floor}.overloads(),
	},
	{
		Name: "ceil", Aliases: []string{"ceiling"}, Dialects: function.InMySQL, Usage: "ceil(x)", Description: "Rounds up.",
		Example: "ceil(2.1)", Gives: "3", Overloads: rounding{mode: decimal.Ceiling, whole: math.Ceil}.overloads(),
	},
	{
		Name: "log", Dialects: function.InMySQL, Usage: "log([base,] x)",
		Description: "The logarithm to the given base, or the natural one. It is NULL where there is none.",
		Example:     "log(1)", Gives: "0",
		Overloads: append(ofDoubles(1, logarithm(math.Log, 0), sqlerr.IsData), ofDoubles(2, logToBase, sqlerr.IsData)...),
	},
	nullOutsideDomain("ln", "The natural logarithm", logarithm(math.Log, 0)),
	nullOutsideDomain("log10", "The logarithm to base 10", logarithm(log10, 0)),
	nullOutsideDomain("log2", "The logarithm to base 2", logarithm(math.Log2, 0)),
	nullOutsideDomain("sqrt", "The square root", squareRoot),
	nullOutsideDomain("asin", "The inverse sine", withinOne(math.Asin)),
	nullOutsideDomain("acos", "The inverse cosine", withinOne(math.Acos)),
	{
		Name: "atan", Dialects: function.InMySQL, Usage: "atan(y, x)", Description: "Is atan2.", Example: "atan(0, 1)", Gives: "0",
		Overloads: []function.Overload{function.Macro("atan2($1, $2)", types.Double, types.Double)},
	},
	{
		Name: "<<", Dialects: function.InMySQL, Usage: "n << count", Description: "Shifts 64 unsigned bits left.",
		Example: "1 << 40", Gives: "1099511627776", Overloads: shifts(shiftLeft, keepsCount),
	},
	{
		Name: ">>", Dialects: function.InMySQL, Usage: "n >> count", Description: "Shifts 64 unsigned bits right.",
		Example: "-1 >> 60", Gives: "15", Overloads: shifts(shiftRightUnsigned, keepsCount),
	},
	{
		Name: "to_unsigned", Usage: "to_unsigned(bigint)", Description: "The 64 bits of a bigint as a number without a sign.",
		Example: "to_unsigned(-1)", Gives: "18446744073709551615",
		Overloads: []function.Overload{fixed(mapping(unsigned), types.Decimal(20, 0), types.BigInt)},
	},
	{
		Name: "to_signed", Usage: "to_signed(number)", Description: "The inverse of to_unsigned. A fraction is rounded.",
		Example: "to_signed(18446744073709551615)", Gives: "-1",
		Overloads: []function.Overload{fixed(function.Unary(signed), types.BigInt, types.Numeric)},
	},
	{
		Name: "conv", Usage: "conv(digits, from, to)",
		Description: "Respells a 64-bit number from one base in another, with a sign only if that base is negative.",
		Example:     "conv('ff', 16, 2)", Gives: "11111111",
		Overloads: []function.Overload{
			fixed(column.Writing(convertBase), types.Text, types.Text, types.BigInt, types.BigInt),
			function.Macro("conv($1::text, $2, $3)", types.BigInt, types.BigInt, types.BigInt),
		},
	},
	{
		Name: "bin", Usage: "bin(n)", Description: "The bits of a bigint, without leading zeros.", Example: "bin(5)", Gives: "101",
		Overloads: []function.Overload{function.Macro("conv($1, 10, 2)", types.BigInt)},
	},
	{
		Name: "oct", Usage: "oct(n)", Description: "The bits of a bigint in octal.", Example: "oct(8)", Gives: "10",
		Overloads: []function.Overload{function.Macro("conv($1, 10, 8)", types.BigInt)},
	},
}

func exactAsNumeric(t types.Type) types.Type {
	if t.IsFloat() {
		return types.Double
	}
	return types.Numeric
}

// keepingIntegers pads a decimal to the given places, but leaves an integer an integer.
func keepingIntegers(r rounding) []function.Overload {
	ofInteger := r.overloads()[0]
	unpadded := ofInteger.Derive
	ofInteger.Derive = func(args []overload.Argument) ([]types.Type, types.Type, bool) {
		params, result, ok := unpadded(args)
		return params, result, ok && args[0].Type.IsInteger()
	}
	r.pads = true
	return slices.Insert(r.overloads(), 0, ofInteger)
}

func nullOutsideDomain(name, description string, step doubleStep) function.Function {
	return function.Function{
		Name: name, Dialects: function.InMySQL, Usage: name + "(x)", Description: description + ", or NULL where there is none.",
		Example: "ifnull(" + name + "(-2), 7)", Gives: "7", Overloads: ofDoubles(1, step, sqlerr.IsData),
	}
}

func withinOne(inverse func(float64) float64) doubleStep {
	return func(x, _ float64) (float64, error) {
		if math.Abs(x) > 1 {
			return 0, outOfRange(types.Double)
		}
		return inverse(x), nil
	}
}

var twoToThe64 = decimal.Product(1<<32, 1<<32)

func unsigned(n int64) decimal.Int128 {
	if n < 0 {
		return decimal.FromInt64(n).Add(twoToThe64)
	}
	return decimal.FromInt64(n)
}

func signed(n decimal.Numeric) (int64, error) {
	whole, err := n.Rescale(decimal.MaxDigits, 0)
	if err != nil {
		return 0, err
	}
	if fitted, ok := whole.Int64(); ok {
		return fitted, nil
	}
	if wrapped, ok := whole.Sub(twoToThe64).Int64(); ok && wrapped < 0 {
		return wrapped, nil
	}
	return 0, outOfRange(types.BigInt)
}

// convertBase reads digits up to the first that is none, and stops growing at the largest number.
func convertBase(w *column.Writer, r column.Row) {
	from, to := max(r.Int(1), -r.Int(1)), max(r.Int(2), -r.Int(2))
	digits, negative := strings.CutPrefix(strings.TrimSpace(r.Text(0)), "-")
	if min(from, to) < 2 || max(from, to) > 36 || digits == "" {
		w.Null()
		return
	}
	var n uint64
	for i := range len(digits) {
		digit, err := strconv.ParseUint(digits[i:i+1], int(from), 8)
		if err != nil {
			break
		}
		high, low := bits.Mul64(n, uint64(from))
		if n = low + digit; high != 0 || n < low {
			n = math.MaxUint64
		}
	}
	if negative {
		n = -n
	}
	if r.Int(2) < 0 {
		w.Text(strings.ToUpper(strconv.FormatInt(int64(n), int(to))))
	} else {
		w.Text(strings.ToUpper(strconv.FormatUint(n, int(to))))
	}
}
