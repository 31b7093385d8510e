package binder

import (
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

func checkOneColumn(r relation, pos sqlerr.Pos) relation {
	if len(r.columns) != 1 {
		fail(pos, sqlerr.SyntaxError, "subquery must return only one column")
	}
	return r
}

func (b *Binder) scalarSubquery(e *ast.Subquery, s *scope) plan.Expr {
	return &plan.Subquery{Kind: plan.ScalarSubquery, Query: checkOneColumn(b.query(e.Query, s, nil), e.Pos).projected()}
}

// rowSubquery binds a subquery that is compared as a row, as one scalar subquery for each of its columns.
func (b *Binder) rowSubquery(e *ast.Subquery, s *scope) []plan.Expr {
	r := b.query(e.Query, s, nil)
	if len(r.columns) < 2 {
		return []plan.Expr{&plan.Subquery{Kind: plan.ScalarSubquery, Query: checkOneColumn(r, e.Pos).projected()}}
	}
	r.columns = []binding{{name: "row", expr: b.call("row", e.Pos, r.exprs()...)}}
	return b.spreadRow([]plan.Expr{&plan.Subquery{Kind: plan.ScalarSubquery, Query: r.projected()}})
}

func (b *Binder) arraySubquery(e *ast.ArraySubquery, s *scope) plan.Expr {
	r := checkOneColumn(b.query(e.Query, s, nil), e.Pos)
	collect := b.builder().Aggregate("array_agg", b.known(r.columns[0].expr))
	ordered := r.node
	if limit, ok := ordered.(*plan.Limit); ok {
		ordered = limit.Input
	}
	if sort, ok := ordered.(*plan.Sort); ok {
		collect.Order = append(collect.Order, sort.Keys...)
	}
	orEmpty := plan.Coalesce(collect.Column, plan.Literal(types.NewNested(collect.Column.Type())))
	return &plan.Subquery{Kind: plan.ScalarSubquery, Query: &plan.Project{
		Input:       &plan.Aggregate{Input: r.node, Calls: []plan.AggregateCall{collect}},
		Assignments: []plan.Assignment{named("array", orEmpty)},
	}}
}

// quantified binds x op ANY (rows). x op ALL (rows) is NOT (NOT (x op row) for ANY row).
func (b *Binder) quantified(e *ast.Quantified, s *scope) plan.Expr {
	op, negate := e.Op, func(e plan.Expr) plan.Expr { return e }
	negateTest := negate
	switch {
	case e.All && op == "<>":
		op, negate = plan.Equals, plan.Not
	case e.All:
		negate, negateTest = plan.Not, plan.Not
	}
	if e.Query != nil {
		left, rows := b.rowOperand(e.Left, s), b.query(e.Query, s, nil).projected()
		test := b.compare(op, left, plan.Exprs(rows.Output()), e.Pos)
		return negate(&plan.Subquery{Kind: plan.AnySubquery, Query: rows, Test: negateTest(test)})
	}

	left, list := b.expr(e.Left, s), b.expr(e.Array, s)
	if list.Type().Kind == types.KindUnknown {
		list = b.convert(list, types.List(left.Type().Known()), e.Pos)
	}
	if list.Type().Kind != types.KindList {
		fail(e.Pos, sqlerr.WrongObjectType, "op ANY/ALL (array) requires array on right side")
	}
	isIn := e.Op == "=" && !e.All || e.Op == "<>" && e.All
	if items := b.constantItems(list); isIn && len(items) > 0 {
		return negate(b.inConstants(left, items, e.Pos))
	}
	return negate(let(left, func(left plan.Expr) plan.Expr {
		element := plan.NewColumn("element", list.Type().Element())
		test := negateTest(b.call(op, e.Pos, left, element))
		return let(forEach(list, element, test), func(results plan.Expr) plan.Expr {
			return b.expand(anyIsTrue, []plan.Expr{nil, results}, e.Pos)
		})
	}))
}

// constantItems returns the elements of a list that is the same for every row, or nil.
func (b *Binder) constantItems(list plan.Expr) []plan.Expr {
	if len(plan.Used(list)) > 0 || plan.HasSubquery(list) || plan.IsVolatile(list) {
		return nil
	}
	value, err := b.Evaluator.Evaluate(list)
	if err != nil {
		return nil // it fails only if a row reaches it
	}
	var items []plan.Expr
	for _, item := range value.Items() {
		items = append(items, plan.Literal(item))
	}
	return items
}
