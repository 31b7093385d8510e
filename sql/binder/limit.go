package binder

import (
	"math"
	"slices"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

func (b *Binder) sortAndLimit(node plan.Node, order []plan.SortKey, q *ast.Query, s *scope) plan.Node {
	if q.WithTies && len(order) == 0 {
		fail(q.Pos, sqlerr.SyntaxError, "WITH TIES cannot be specified without ORDER BY clause")
	}
	count := b.rowCount(q.Limit, s, "LIMIT", sqlerr.InvalidRowCountInLimit, math.MaxInt64)
	offset := b.rowCount(q.Offset, s, "OFFSET", sqlerr.InvalidRowCountInOffset, 0)
	knownCount, countIsKnown := plan.ValueOf(count)
	knownOffset, offsetIsKnown := plan.ValueOf(offset)
	limit := &plan.Limit{Count: plan.NoLimit}
	if q.WithTies || !countIsKnown || !offsetIsKnown {
		node = b.limitByNumbering(node, order, count, offset, q.WithTies)
	} else if limit.Offset = knownOffset.Int(); knownCount.Int() < math.MaxInt64-limit.Offset {
		limit.Count = knownCount.Int()
	}
	if len(order) > 0 {
		node = &plan.Sort{Input: node, Keys: order}
	}
	limit.Input = node
	if limit.Count == plan.NoLimit && limit.Offset == 0 {
		return node
	}
	return limit
}

// limitByNumbering serves where the number of rows to keep is not known until they are read.
func (b *Binder) limitByNumbering(node plan.Node, order []plan.SortKey, count, offset plan.Expr, withTies bool) plan.Node {
	build := b.builder()
	window := &plan.Window{Input: node, Order: slices.Clone(order)}
	number := func(function string) plan.Expr {
		window.Calls = append(window.Calls, plan.WindowCall{AggregateCall: build.Aggregate(function)})
		return window.Calls[len(window.Calls)-1].Column
	}
	ranking, conditions := "row_number", []plan.Expr(nil)
	if withTies {
		ranking, conditions = "rank", []plan.Expr{build.Call(">", count, plan.BigInt(0))}
	}
	place := number(ranking)
	if !plan.Equal(offset, plan.BigInt(0)) {
		conditions = append(conditions, build.Call(">", number("row_number"), offset))
		place = build.Call("-", place, offset)
	}
	return plan.Where(window, append(conditions, build.Call("<=", place, count))...)
}

// rowCount binds the argument of LIMIT or OFFSET, which gives a constant unless it has a subquery.
func (b *Binder) rowCount(e ast.Expr, s *scope, clause string, negative sqlerr.Code, absent int64) plan.Expr {
	if e == nil {
		return plan.BigInt(absent)
	}
	b.checkSameForAllRows(s, e)
	pos, complaint := ast.Position(e), clause+" must not be negative"
	count := plan.Coalesce(b.require(b.expr(e, s), types.BigInt, types.Assignment, clause, pos), plan.BigInt(absent))
	if plan.HasSubquery(count) {
		refusal := plan.Cast(b.call("fail", pos, plan.Literal(types.NewText(complaint))), types.BigInt)
		return let(count, func(n plan.Expr) plan.Expr { return plan.Case(b.call("<", pos, n, plan.BigInt(0)), refusal, n) })
	}
	value := b.evaluate(count, pos)
	if value.Int() < 0 {
		fail(pos, negative, "%s", complaint)
	}
	return plan.Literal(value)
}
