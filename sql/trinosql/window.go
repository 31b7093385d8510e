package trinosql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
)

func (r *rendering) window(n *plan.Window, outer *scope) *block {
	b := r.open(r.node(n.Input, outer))
	over := ""
	if len(n.Partition) > 0 {
		over = "PARTITION BY " + commas(sqlOf(r.exprs(n.Partition, b.scope)))
	}
	over += orderClause(" ", r.sortTerms(n.Order, b.scope))
	for _, call := range n.Calls {
		if r.used[call.Column] {
			b.terms[call.Column] = r.windowCall(call, n, over, b)
		}
	}
	b.columns, b.computed = n.Output(), true
	return b
}

func (r *rendering) windowCall(bound plan.WindowCall, n *plan.Window, over string, input *block) term {
	if bound.Distinct || bound.Frame.Exclude != plan.ExcludeNothing {
		panic(Refuse("DISTINCT or EXCLUDE in a window"))
	}
	c := r.newCall(bound.Function, bound.Args, bound.Column.Type(), input.scope)
	c.fold = func(f folding) string {
		args, nulls, window := slices.Clone(f.args), "", over
		if f.only != "" || bound.Filter != nil && (f.ordered || f.ranks || len(args) != 1) {
			panic(Refuse("%s as a window function over only some rows", c.name()))
		}
		if bound.Filter != nil { // Trino's windows have no FILTER, but these aggregates skip NULLs
			if args[0] == "*" {
				args[0] = "true"
			}
			args[0] = "IF(" + r.expr(bound.Filter, input.scope).sql + ", " + args[0] + ")"
		}
		if bound.IgnoreNulls {
			nulls = " IGNORE NULLS"
		}
		if len(n.Order) == 0 && (f.ordered || bound.Frame.End.Kind == plan.RowBound || bound.Frame.Start.Kind == plan.RowBound) {
			window += orderClause(" ", input.order)
		}
		if !f.ranks {
			window += r.frame(bound.Frame)
		}
		return f.name + "(" + commas(args) + ")" + nulls + " OVER (" + strings.TrimSpace(window) + ")"
	}
	return c.render()
}

func (r *rendering) frame(f plan.Frame) string {
	unit := " RANGE"
	for _, bound := range []plan.Bound{f.Start, f.End} {
		switch {
		case bound.Kind == plan.RowBound || f == plan.Frame{}:
			unit = " ROWS"
		case bound.Kind == plan.PeerBound && bound.Offset != 0:
			unit = " GROUPS"
		}
	}
	return unit + " BETWEEN " + r.bound(f.Start, "PRECEDING") + " AND " + r.bound(f.End, "FOLLOWING")
}

func (r *rendering) bound(b plan.Bound, side string) string {
	switch {
	case b.Kind == plan.Unbounded:
		return "UNBOUNDED " + side
	case b.Kind == plan.ValueBound:
		panic(Refuse("a RANGE frame with an offset"))
	case b.Offset < 0:
		return fmt.Sprint(-b.Offset, " PRECEDING")
	case b.Offset > 0:
		return fmt.Sprint(b.Offset, " FOLLOWING")
	}
	return "CURRENT ROW"
}

var windowTwins = map[string]twin{
	"row_number()": func(c call) term { return term{sql: c.fold(folding{name: "row_number", ranks: true, ordered: true})} },
	"rank()":       ranking, "dense_rank()": ranking, "percent_rank()": ranking, "cume_dist()": ranking,
	"ntile(int)": func(c call) term {
		return term{sql: castTo(c.fold(folding{name: "ntile", args: c.allSQL(), ranks: true, ordered: true}), types.Integer)}
	},
	"lag(...)": shifted, "lead(...)": shifted,
	"first_value(any)": framed, "last_value(any)": framed, "nth_value(any, any)": framed,
}

func ranking(c call) term { return term{sql: c.fold(folding{name: c.name(), ranks: true})} }

func shifted(c call) term {
	values, offset := []term{c.arg(0)}, "1"
	if len(c.args) > 1 {
		offset = c.sql(1)
		if c.constant(1).Int() < 0 {
			panic(c.noTwin())
		}
	}
	if len(c.args) > 2 {
		values = append(values, c.arg(2))
	}
	return choose(values, func(parts []string) string {
		return c.fold(folding{name: c.name(), args: slices.Insert(parts, 1, offset), ranks: true, ordered: true})
	})
}

func framed(c call) term {
	return c.arg(0).through(func(sql string) string {
		return c.fold(folding{name: c.name(), args: append([]string{sql}, c.allSQL()[1:]...), ordered: true})
	})
}
