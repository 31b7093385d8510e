package trinosql

import (
	"fmt"

	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

const halfToEven = "IF(abs($1 - truncate($1)) = 0.5e0, 2 * round($1 / 2), round($1))"

var numberTwins = map[string]twin{
	"+(int, int)": operator, "+(decimal, decimal)": operator, "+(double, double)": operator, "+(real, real)": operator,
	"-(int, int)": operator, "-(decimal, decimal)": operator, "-(double, double)": operator, "-(real, real)": operator,
	"*(int, int)": operator, "*(decimal, decimal)": operator, "*(double, double)": operator, "*(real, real)": operator,
	"/(int, int)": operator, "/(double, double)": floatDivision, "/(real, real)": floatDivision,
	"%(int, int)": operator, "%(double, double)": floatDivision, "%(real, real)": floatDivision,
	"+(numeric, numeric)": numericOperator, "-(numeric, numeric)": numericOperator, "*(numeric, numeric)": numericOperator,
	"/(numeric, numeric)": numericOperator, "%(numeric, numeric)": numericOperator,
	"spark /(any, any)": nullForZero, "spark %(any, any)": nullForZero,
	"trino /(any, any)": operator, "trino /(numeric, numeric)": numericOperator,
	"trino %(any, any)": operator, "trino %(numeric, numeric)": numericOperator,
	"div(int, int)": as("($1 / $2)"), "spark div(int, int)": as("($1 / nullif($2, 0))"),
	"pmod(int, int)": as("IF($1 % nullif($2, 0) < 0 AND $2 > 0, $1 % $2 + $2, $1 % nullif($2, 0))"),

	"-(int)": negated, "-(decimal)": negated, "-(double)": negated, "-(real)": negated, "-(numeric)": numericSign,
	"abs(any)": same, "abs(numeric)": numericSign, "sign(double)": same, "sign(numeric)": as("sign($1)"),

	"&(int, int)": as("CAST(bitwise_and($*) AS $T)"), "|(int, int)": as("CAST(bitwise_or($*) AS $T)"),
	"#(int, int)": as("CAST(bitwise_xor($*) AS $T)"), "~(int)": as("CAST(bitwise_not($1) AS $T)"),

	"round(double)": as(halfToEven), "spark round(double)": same, "bround(double)": as(halfToEven),
	"round(double, int)": roundDouble, "spark round(double, int)": roundDouble,
	"round(numeric)": toWhole("round"), "spark round(numeric)": toWhole("round"),
	"round(numeric, int)": toPlaces("round"), "spark round(numeric, int)": toPlaces("round"),
	"trino round(double)": same, "trino round(double, int)": as("round($1, CAST($2 AS integer))"),
	"trino round(numeric)": toWhole("round"), "trino round(numeric, int)": toPlaces("round"),
	"trunc(double)": toWhole("truncate"), "trunc(numeric)": toWhole("truncate"), "trunc(numeric, int)": toPlaces("truncate"),
	"floor(any)": toWhole("floor"), "spark floor(any)": toWhole("floor"),
	"ceil(any)": toWhole("ceil"), "spark ceil(any)": toWhole("ceil"),

	"sqrt(double)": as("IF($1 < 0, " +
		raise(sqlerr.InvalidArgumentForPower, "cannot take square root of a negative number") + ", sqrt($1))"),
	"power(double, double)": power, "^(double, double)": power, "cbrt(double)": same, "exp(double)": same,
	"ln(double)": logarithm("ln"), "log10(double)": logarithm("log10"), "log(double)": logarithm("log10"),
	"spark ln(double)": as("IF(NOT ($1 <= 0), ln($1))"), "spark log(double)": as("IF(NOT ($1 <= 0), ln($1))"),
	"spark log10(double)": as("IF(NOT ($1 <= 0), log10($1))"),
	"spark sqrt(double)":  same, "spark exp(double)": same, "spark power(double, double)": same,
	"trino ln(double)": same, "trino log10(double)": same,

	"sin(double)": same, "cos(double)": same, "tan(double)": same, "atan(double)": same, "atan2(double, double)": same,
	"tanh(double)": same, "degrees(double)": same, "radians(double)": same,
	"isnan(double)": as("is_nan($1)"), "nanvl(double, double)": as("IF(is_nan($1), $2, $1)"), "random()": same,
}

func operator(c call) term {
	if c.result.Kind == types.KindDecimal { // a literal has only the digits that it is written with
		return c.as("CAST($1 " + c.name() + " $2 AS $T)")
	}
	return c.as("($1 " + c.name() + " $2)")
}

var negated = as("(- $1)")

func floatDivision(c call) term {
	if divisor, ok := plan.ValueOf(c.args[1]); ok && divisor.Float() != 0 {
		return operator(c)
	}
	return c.as("IF($2 = 0 AND NOT is_nan($1), " + raise(sqlerr.DivisionByZero, "division by zero") + ", $1 " + c.name() + " $2)")
}

func nullForZero(c call) term {
	divisor := c.arg(1)
	divisor.sql = "nullif(" + divisor.sql + ", 0)"
	c.terms[1] = divisor
	if c.result.Kind == types.KindNumeric {
		return numericOperator(c)
	}
	return operator(c)
}

func toWhole(name string) twin {
	return func(c call) term {
		if c.result.Kind == types.KindNumeric {
			return term{sql: name + "(" + c.sql(0) + ")", numeric: numeric{fixed: true}}
		}
		return c.as("CAST(" + name + "($1) AS $T)")
	}
}

func toPlaces(name string) twin {
	return func(c call) term {
		places := c.constant(1).Int()
		if places < -decimal.MaxDigits || places > decimal.MaxDigits {
			panic(c.noTwin())
		}
		wide := castTo(c.sql(0), types.Decimal(decimal.MaxDigits, c.arg(0).scale))
		return term{sql: castTo(fmt.Sprintf("%s(%s, %d)", name, wide, places), c.result)}
	}
}

// roundDouble rounds the digits that a double prints with, as Trino's cast to a decimal does and its round does not.
func roundDouble(c call) term {
	places := c.constant(1).Int()
	if places < 0 || places > quotientScale {
		panic(c.noTwin())
	}
	return c.as(fmt.Sprintf("IF(abs($1) < 1e17, sign($1) * CAST(CAST(abs($1) AS decimal(38, %d)) AS double), $1)", places))
}

var power = as("CASE WHEN $1 = 0 AND $2 < 0 THEN " +
	raise(sqlerr.InvalidArgumentForPower, "zero raised to a negative power is undefined") +
	" WHEN $1 < 0 AND abs($2 - truncate($2)) > 0 THEN " +
	raise(sqlerr.InvalidArgumentForPower, "a negative number raised to a non-integer power yields a complex result") +
	" ELSE power($1, $2) END")

func logarithm(name string) twin {
	return as("IF($1 <= 0, " +
		raise(sqlerr.InvalidArgumentForLogarithm, "cannot take logarithm of zero or a negative number") + ", " + name + "($1))")
}
