package trinosql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
)

func (r *rendering) aggregate(n *plan.Aggregate, outer *scope) *block {
	input, keys := n.Input, n.Keys
	expand, hasSets := input.(*plan.Expand)
	if hasSets {
		input, keys = expand.Input, keysOfSets(expand)
	}
	b, keyTerms := r.groupable(r.node(input, outer), keys, hasSets)
	grouped := &block{scope: newScope(outer), columns: n.Output(), from: b.from, where: b.where, computed: true}
	names := make([]string, len(keys))
	for i, key := range keyTerms {
		names[i] = key.sql
		if key.formula != "" {
			key.formula = "arbitrary(" + key.formula + ")"
		}
		grouped.terms[keys[i].Column] = key
	}
	for _, call := range n.Calls {
		if r.used[call.Column] {
			grouped.terms[call.Column] = r.aggregateCall(call, b)
		}
	}
	switch {
	case hasSets:
		groupBySets(grouped, expand, names)
	case len(names) > 0:
		grouped.closing = "\nGROUP BY " + commas(names)
	default:
		grouped.closing = "\nGROUP BY ()" // one row, even if no call is selected
	}
	return grouped
}

// groupable returns an open block in which each key is a column, which for grouping sets must be one of its own.
func (r *rendering) groupable(b *block, keys []plan.Assignment, apart bool) (*block, []term) {
	named := slices.Clone(keys)
	for i, key := range keys {
		named[i].Column = key.Column.Fresh()
		r.used.Add(named[i].Column)
	}
	b = r.assign(b, append(plan.Keep(b.columns), named...))
	if apart {
		b.computed = true
	}
	b = r.open(b)
	return b, r.exprs(plan.Exprs(plan.Assigned(named)), b.scope)
}

// keysOfSets returns the keys of grouping sets. The last of expand's columns is none: it numbers the sets.
func keysOfSets(expand *plan.Expand) []plan.Assignment {
	keys := make([]plan.Assignment, len(expand.Columns)-1)
	for _, row := range expand.Rows {
		for i := range keys {
			if _, present := row[i].(*plan.Column); present {
				keys[i] = plan.Assignment{Column: expand.Columns[i], Expr: row[i]}
			}
		}
	}
	return keys
}

func groupBySets(b *block, expand *plan.Expand, keys []string) {
	const maxGroupingArguments = 63
	if len(keys) == 0 || len(keys) > maxGroupingArguments {
		panic(Refuse("GROUPING SETS with %d keys", len(keys)))
	}
	var sets, numbers []string
	for number, row := range expand.Rows {
		var set []string
		var absent int64
		for i, key := range keys {
			absent <<= 1
			if _, present := row[i].(*plan.Column); present {
				set = append(set, key)
			} else {
				absent++
			}
		}
		sets = append(sets, "("+commas(set)+")")
		numbers = append(numbers, fmt.Sprintf("WHEN %d THEN BIGINT '%d'", absent, number))
	}
	b.closing = "\nGROUP BY GROUPING SETS (" + commas(sets) + ")"
	b.terms[expand.Columns[len(keys)]] = term{sql: "CASE grouping(" + commas(keys) + ") " + strings.Join(numbers, " ") + " END"}
}

func (r *rendering) aggregateCall(bound plan.AggregateCall, input *block) term {
	order, filter := r.sortTerms(bound.Order, input.scope), ""
	if len(order) == 0 && !bound.Distinct {
		order = input.order
	}
	c := r.newCall(bound.Function, bound.Args, bound.Column.Type(), input.scope)
	if bound.Filter != nil {
		filter = r.expr(bound.Filter, input.scope).sql
		for i, arg := range c.args { // Trino computes the arguments for all rows, and one that is left out might fail
			if _, computed := arg.(*plan.Apply); computed && len(order) == 0 {
				c.args[i] = plan.Case(r.simplify(bound.Filter), arg, plan.Null(arg.Type()))
			}
		}
	}
	c.fold = func(f folding) string {
		args := commas(f.args)
		if bound.Distinct {
			args = "DISTINCT " + args
		}
		if f.ordered {
			args += orderClause(" ", order)
		}
		conditions := slices.DeleteFunc([]string{filter, f.only}, func(condition string) bool { return condition == "" })
		if len(conditions) == 0 {
			return f.name + "(" + args + ")"
		}
		return f.name + "(" + args + ") FILTER (WHERE " + conjunction(conditions) + ")"
	}
	return c.render()
}

// folding is a call of one of Trino's aggregate or window functions.
type folding struct {
	name string
	args []string
	// only, if set, is a condition on the rows.
	only string
	// ordered says that the order of the rows counts, and ranks that the function takes no frame.
	ordered, ranks bool
}

func (c call) over(name string, args ...string) string {
	return c.fold(folding{name: name, args: args})
}

// aggregating is the twin of an aggregate that differs at most in its name and in the type of its result.
func aggregating(name string) twin {
	return func(c call) term { return term{sql: c.over(name, c.allSQL()...)} }
}

// folded is aggregating with templates for the argument and for the result.
func folded(result, name, argument string) twin {
	return func(c call) term {
		return term{sql: c.fill(result, c.result, c.over(name, c.fill(argument, c.result, c.sql(0))))}
	}
}

var aggregateTwins = map[string]twin{
	"count()": func(c call) term { return term{sql: c.over("count", "*")} }, "count(any)": aggregating("count"),
	"count_if(bool)": aggregating("count_if"), "bool_and(bool)": aggregating("bool_and"), "bool_or(bool)": aggregating("bool_or"),

	"sum(int)": exactSum, "spark sum(int)": aggregating("sum"), "sum(decimal)": aggregating("sum"),
	"sum(numeric)": numericSum, "sum(double)": aggregating("sum"), "sum(real)": folded("$1", "sum", "CAST($1 AS double)"),
	"avg(int)": exactMean, "avg(decimal)": exactMean, "avg(numeric)": exactMean, "spark avg(int)": doubleMean,
	"avg(double)": aggregating("avg"), "avg(real)": folded("$1", "avg", "CAST($1 AS double)"),

	"min(any)": extreme("min"), "max(any)": extreme("max"), "any_value(any)": aggregating("arbitrary"),
	"min_by(any, any)": pickedBy("min_by"), "max_by(any, any)": pickedBy("max_by"),
	"bit_and(int)": folded("CAST($1 AS $T)", "bitwise_and_agg", "$1"),
	"bit_or(int)":  folded("CAST($1 AS $T)", "bitwise_or_agg", "$1"),

	"stddev_samp(double)": aggregating("stddev_samp"), "stddev_pop(double)": aggregating("stddev_pop"),
	"var_samp(double)": aggregating("var_samp"), "var_pop(double)": aggregating("var_pop"),
	"covar_samp(double, double)": aggregating("covar_samp"), "covar_pop(double, double)": aggregating("covar_pop"),

	"array_agg(any)":       func(c call) term { return term{sql: c.collected("")} },
	"collect_list(any)":    collectPresent,
	"spark array_agg(any)": collectPresent,
	"string_agg(text)":     joinPresent(","), "string_agg(text, text)": joinPresent(","),
	"listagg(text)": joinPresent(""), "listagg(text, text)": joinPresent(""),
}

func exactSum(c call) term {
	if c.result.Kind == types.KindBigInt {
		return term{sql: c.over("sum", c.sql(0))}
	}
	return term{sql: c.over("sum", castTo(c.sql(0), c.result))}
}

func numericSum(c call) term {
	value := asNumeric(c.arg(0), c.args[0].Type())
	return term{sql: c.over("sum", value.sql), numeric: numeric{scale: value.scale, fixed: value.fixed}}
}

func exactMean(c call) term {
	total, count := numericSum(c), asNumeric(term{sql: c.over("count", c.sql(0))}, types.BigInt)
	mean, remainder := quotient(total, count), total
	// The total may be too large for a quotient's scale, and the remainder is not.
	remainder.sql = "(" + total.sql + " % " + count.sql + ")"
	mean.sql = "((" + total.sql + " - " + remainder.sql + ") / " + count.sql + " + " + quotient(remainder, count).sql + ")"
	return mean
}

func doubleMean(c call) term {
	return term{sql: "(" + castTo(numericSum(c).sql, types.Double) + " / " + c.over("count", c.sql(0)) + ")"}
}

func extreme(name string) twin {
	return func(c call) term {
		value := c.arg(0)
		switch {
		case c.result.IsNested():
			panic(c.noTwin())
		case c.result.IsFloat() && name == "max": // Trino's skips NaN
			return term{sql: c.over("max_by", value.sql, c.as("IF($1 IS NOT NULL, ROW(is_nan($1), $1))").sql)}
		case value.formula != "":
			value.formula = c.over(name+"_by", value.formula, value.sql)
		}
		value.sql = c.over(name, value.sql)
		return value
	}
}

func pickedBy(name string) twin {
	return func(c call) term {
		if key := c.args[1].Type(); key.IsFloat() || key.IsNested() {
			panic(c.noTwin())
		}
		return aggregating(name)(c)
	}
}

func (c call) collected(only string) string {
	return c.fold(folding{name: "array_agg", args: []string{c.sql(0)}, only: only, ordered: true})
}

func collectPresent(c call) term {
	return term{sql: c.fill("coalesce($1, CAST(ARRAY[] AS $T))", c.result, c.collected(c.sql(0)+" IS NOT NULL"))}
}

func joinPresent(separator string) twin {
	return func(c call) term {
		between := separator
		if len(c.args) > 1 {
			between = c.constant(1).Text()
		}
		return term{sql: "array_join(" + c.collected(c.sql(0)+" IS NOT NULL") + ", " + quoteText(between) + ")"}
	}
}
