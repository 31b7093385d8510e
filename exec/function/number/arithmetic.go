package number

import (
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

var arithmeticFunctions = []function.Function{
	{
		Name: "+", Usage: "a + b",
		Description: "The sum. Decimals keep the larger of their scales. Overflow is an error.",
		Example:     "1.50 + 2", Gives: "3.50", Overloads: addition.overloads(exactly(sumTypes), nothing),
	},
	{
		Name: "-", Usage: "a - b", Description: "The difference.",
		Example: "1 - 0.25", Gives: "0.75", Overloads: subtraction.overloads(exactly(sumTypes), nothing),
	},
	{
		Name: "*", Usage: "a * b", Description: "The product. The scales of decimals add up.",
		Example: "1.5 * 0.20", Gives: "0.300", Overloads: multiplication.overloads(exactly(productTypes), nothing),
	},
	{
		Name: "/", Dialects: function.InPostgres, Usage: "a / b",
		Description: "The quotient: cut toward zero for integers, and of 16 significant digits or more for decimals.",
		Example:     "7 / 2.0", Gives: "3.5000000000000000",
		Overloads: division.overloads(uniform(2, decimalAsNumeric), nothing),
	},
	{
		Name: "/", Dialects: function.InSpark, Usage: "a / b",
		Description: "The quotient, which is a double for integers, and NULL if b is zero.",
		Example:     "7 / 2", Gives: "3.5", Overloads: division.overloads(uniform(2, fractional), zeroDivisor),
	},
	{
		Name: "div", Dialects: function.InPostgresAndTrino, Usage: "div(a, b)", Description: "The whole part of the quotient.",
		Example: "div(7.5, 2)", Gives: "3", Overloads: wholeDivision.overloads(uniform(2, bigIntOrNumeric), nothing),
	},
	{
		Name: "div", Dialects: function.InSpark, Usage: "a DIV b",
		Description: "The whole part of the quotient, or NULL if b is zero.",
		Example:     "7 DIV 2", Gives: "3", Overloads: wholeDivision.overloads(uniform(2, bigIntOrNumeric), zeroDivisor),
	},
	{
		Name: "%", Aliases: []string{"mod"}, Dialects: function.InPostgres, Usage: "a % b",
		Description: "The remainder, which has the sign of a.",
		Example:     "-7 % 3", Gives: "-1", Overloads: remainder.overloads(uniform(2, decimalAsNumeric), nothing),
	},
	{
		Name: "%", Aliases: []string{"mod"}, Dialects: function.InSpark, Usage: "a % b",
		Description: "The remainder, which has the sign of a, or NULL if b is zero.",
		Example:     "(7 % 0) IS NULL", Gives: "t",
		Overloads: remainder.overloads(uniform(2, decimalAsNumeric), zeroDivisor),
	},
	{
		Name: "pmod", Usage: "pmod(a, b)",
		Description: "The remainder, which is never negative if b is positive, or NULL if b is zero.",
		Example:     "pmod(-7, 3)", Gives: "2",
		Overloads: positiveRemainder.overloads(uniform(2, decimalAsNumeric), zeroDivisor),
	},
	{
		Name: "-", Aliases: []string{"negative"}, Usage: "-x", Description: "The number with its sign reversed.",
		Example: "-(2 - 5)", Gives: "3", Overloads: negation.overloads(uniform(1, asItIs), nothing),
	},
	{
		Name: "+", Aliases: []string{"positive"}, Usage: "+x", Description: "The number as it is.",
		Example: "+(2 - 5)", Gives: "-3",
		Overloads: []function.Overload{{Signature: overload.Signature{Derive: uniform(1, asItIs)}, Macro: "$1"}},
	},
	{
		Name: "abs", Usage: "abs(x)", Description: "The number without its sign.",
		Example: "abs(-2.50)", Gives: "2.50", Overloads: magnitude.overloads(uniform(1, asItIs), nothing),
	},
	{
		Name: "try_add", Usage: "try_add(a, b)", Description: "The sum, or NULL if it overflows.",
		Example: "try_add(2147483647, 1) IS NULL", Gives: "t",
		Overloads: addition.overloads(exactly(sumTypes), sqlerr.IsData),
	},
	{
		Name: "try_subtract", Usage: "try_subtract(a, b)", Description: "The difference, or NULL if it overflows.",
		Example: "try_subtract(5, 7)", Gives: "-2", Overloads: subtraction.overloads(exactly(sumTypes), sqlerr.IsData),
	},
	{
		Name: "try_multiply", Usage: "try_multiply(a, b)", Description: "The product, or NULL if it overflows.",
		Example: "try_multiply(65536, 65536) IS NULL", Gives: "t",
		Overloads: multiplication.overloads(exactly(productTypes), sqlerr.IsData),
	},
	{
		Name: "try_divide", Usage: "try_divide(a, b)",
		Description: "The quotient, which is a double for integers, or NULL if b is zero or it overflows.",
		Example:     "try_divide(3, 2)", Gives: "1.5", Overloads: division.overloads(uniform(2, fractional), sqlerr.IsData),
	},
	{
		Name: "try_mod", Usage: "try_mod(a, b)", Description: "The remainder, or NULL if b is zero.",
		Example: "try_mod(3, 0) IS NULL", Gives: "t",
		Overloads: remainder.overloads(uniform(2, decimalAsNumeric), sqlerr.IsData),
	},
}
