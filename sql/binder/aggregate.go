package binder

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// aggregate binds an aggregate call to the column that will hold its result.
func (b *Binder) aggregate(call *ast.Call, s *scope) plan.Expr {
	return b.addAggregate(b.aggregateCall(call, s.in(inAggregate, 0)), s, call.Pos)
}

// addAggregate has the query that a call aggregates compute it, and returns its result.
func (b *Binder) addAggregate(bound plan.AggregateCall, s *scope, pos sqlerr.Pos) plan.Expr {
	owner := aggregateOwner(bound, s)
	if owner.allows&allowAggregates == 0 {
		fail(pos, sqlerr.GroupingError, "aggregate functions are not allowed in %s", owner.clause)
	}
	k := owner.block
	if known := slices.IndexFunc(k.aggregates, func(c plan.AggregateCall) bool { return plan.SameCall(c, bound) }); known >= 0 {
		return b.aggregateResult(k.aggregates[known])
	}
	k.aggregates = append(k.aggregates, bound)
	return b.aggregateResult(bound)
}

// aggregateOwner returns the innermost scope whose columns the call uses: that is the query it aggregates.
func aggregateOwner(call plan.AggregateCall, s *scope) *scope {
	used := plan.SetOf(plan.Used(append(slices.Clip(call.Args), call.Filter)...))
	for level := s; level != nil && s.outer != nil && len(used) > 0; level = level.outer {
		if slices.ContainsFunc(level.columns, func(c binding) bool { return used.Touches(c.expr) }) {
			return level
		}
	}
	return s
}

// aggregateCall binds what aggregates and window functions have in common.
func (b *Binder) aggregateCall(call *ast.Call, s *scope) plan.AggregateCall {
	name, bind := functionName(call), func(e ast.Expr) plan.Expr { return b.expr(e, s) }
	if len(call.Named) > 0 {
		panic(sqlerr.Unsupported("a named argument of %s", name).At(call.Named[0].Name.Pos))
	}
	if call.Star && name != "count" {
		fail(call.Pos, sqlerr.UndefinedFunction, "function %s(*) does not exist", name)
	}
	args, order := b.aggregateArguments(call, s), b.sortKeys(slices.Concat(call.OrderBy, call.WithinGroup), bind)
	candidates := b.Functions.Lookup(name, b.Dialect)
	if len(call.WithinGroup) > 0 && candidates[0].Declared().Sorted {
		args = append(plan.SortExprs(order), args...)
	}
	if name == "count" && len(args) > 1 {
		return b.countOfRows(call, args, s)
	}
	written := args
	if b.mysql() {
		args = b.mysqlAggregated(name, call.Pos, args)
	}
	choice := b.choose(name, args, call.Pos)
	declared := choice.Function.Declared()
	if declared.Class == overload.Window && (call.Filter != nil || call.Distinct || len(call.WithinGroup) > 0) {
		panic(sqlerr.Unsupported("FILTER, DISTINCT or WITHIN GROUP for the window function %s", name).At(call.Pos))
	}
	bound := plan.AggregateCall{
		Function: choice.Function, Args: b.convertAll(args, choice.Params, call.Pos), Distinct: call.Distinct, Order: order,
	}
	needsOwnOrder := declared.Sorted && (len(order) == 0 || !plan.Equal(order[0].Expr, written[0]))
	// PostgreSQL finds distinct values by sorting, and queries count on that order in the lists that it makes.
	if needsOwnOrder || len(order) == 0 && call.Distinct && (name == "array_agg" || name == "string_agg") {
		bound.Order = []plan.SortKey{{Expr: bound.Args[0]}}
	}
	for _, key := range order {
		if call.Distinct && plan.IndexOf(slices.Concat(written, bound.Args), key.Expr) < 0 {
			fail(call.Pos, sqlerr.InvalidColumnReference,
				"in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list")
		}
	}
	bound.Filter = b.countedRows(call, bound, s)
	bound.Column = plan.NewColumn(bound.String(), choice.Result)
	return bound
}

// countedRows returns the condition that FILTER and IGNORE NULLS put on an aggregate's rows, or nil.
func (b *Binder) countedRows(call *ast.Call, bound plan.AggregateCall, s *scope) plan.Expr {
	var conditions []plan.Expr
	if call.Filter != nil {
		conditions = append(conditions, b.condition(call.Filter, s.in("FILTER", 0)))
	}
	if call.IgnoreNulls && len(bound.Args) > 0 && bound.Function.Declared().Class == overload.Aggregate {
		conditions = append(conditions, plan.Not(plan.IsNull(bound.Args[0])))
	}
	if conditions == nil {
		return nil
	}
	return plan.And(conditions...)
}

// countOfRows binds Spark's count(DISTINCT a, b), which counts the rows where none of them is NULL.
func (b *Binder) countOfRows(call *ast.Call, args []plan.Expr, s *scope) plan.AggregateCall {
	var present []plan.Expr
	for _, arg := range args {
		present = append(present, plan.Not(plan.IsNull(arg)))
	}
	if call.Filter != nil {
		present = append(present, b.condition(call.Filter, s.in("FILTER", 0)))
	}
	bound := b.builder().Aggregate("count", b.call("row", call.Pos, args...))
	bound.Distinct, bound.Filter = call.Distinct, plan.And(present...)
	bound.Column = plan.NewColumn(bound.String(), types.BigInt)
	return bound
}
