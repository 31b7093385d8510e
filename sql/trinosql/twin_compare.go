package trinosql

import (
	"math"
	"slices"

	"github.com/tarn-sql/tarn/sql/plan"
)

// In tarn NaN equals itself and is above every number, and in Trino it is neither. Each comparison has a template for
// operands that are not NaN, one for a first operand that may be, and one for any.
var comparisonTwins = map[string]twin{
	"=(any, any)":  comparing("($1 = $2)", "($1 = $2)", "IF(is_nan($2), is_nan($1), $1 = $2)"),
	"<>(any, any)": comparing("($1 <> $2)", "($1 <> $2)", "IF(is_nan($2), NOT is_nan($1), $1 <> $2)"),
	"<(any, any)":  comparing("($1 < $2)", "($1 < $2)", "IF(is_nan($2), NOT is_nan($1), $1 < $2)"),
	"<=(any, any)": comparing("($1 <= $2)", "($1 <= $2)", "IF(is_nan($1), is_nan($2), NOT ($1 > $2))"),
	">(any, any)":  comparing("($1 > $2)", "(NOT ($1 <= $2))", "IF(is_nan($1), NOT is_nan($2), $1 > $2)"),
	">=(any, any)": comparing("($1 >= $2)", "(NOT ($1 < $2))", "IF(is_nan($2), is_nan($1), NOT ($1 < $2))"),

	"is distinct from(any, any)":     flat(as("($1 IS DISTINCT FROM $2)")),
	"is not distinct from(any, any)": flat(as("($1 IS NOT DISTINCT FROM $2)")),

	"nullif(any, any)": flat(nullIf),
	"greatest(...)":    withoutNaN(as("array_max(filter(ARRAY[$*], v0 -> v0 IS NOT NULL))")),
	"least(...)":       flat(as("array_min(filter(ARRAY[$*], v0 -> v0 IS NOT NULL))")),

	"trino greatest(...)": withoutNaN(same), "trino least(...)": flat(same),
}

func mayBeNaN(e plan.Expr) bool {
	if value, ok := plan.ValueOf(e); ok {
		return e.Type().IsFloat() && math.IsNaN(value.Float())
	}
	if cast, ok := plan.As(e, plan.OpCast); ok && cast.Args[0].Type().IsNumber() {
		return e.Type().IsFloat() && mayBeNaN(cast.Args[0])
	}
	return e.Type().IsFloat()
}

// flat refuses nested values, since Trino compares the NULLs inside them otherwise.
func flat(t twin) twin {
	return func(c call) term {
		if c.args[0].Type().IsNested() {
			panic(c.noTwin())
		}
		return t(c)
	}
}

func comparing(numbers, firstMayBeNaN, general string) twin {
	return flat(func(c call) term {
		switch {
		case mayBeNaN(c.args[1]):
			return c.as(general)
		case mayBeNaN(c.args[0]):
			return c.as(firstMayBeNaN)
		}
		return c.as(numbers)
	})
}

// withoutNaN is for a twin that would pass over a NaN, which is then the result.
func withoutNaN(t twin) twin {
	return flat(func(c call) term {
		if !slices.ContainsFunc(c.args, mayBeNaN) {
			return t(c)
		}
		greatest := c.repeatable(t(c).sql)
		return term{sql: "IF(" + greatest + " IS NOT NULL AND any_match(ARRAY[" + commas(c.allSQL()) + "], v0 -> is_nan(v0)), " +
			castTo("nan()", c.result) + ", " + greatest + ")"}
	})
}

func nullIf(c call) term {
	result := c.arg(0)
	result.sql, result.null = same(c).sql, false
	if mayBeNaN(c.args[1]) {
		return c.as("IF($1 IS DISTINCT FROM $2, $1)")
	}
	return result
}
