package binder

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
)

// havingAlias binds a name in HAVING to a select item's alias, which MySQL prefers to any column but a group key.
// Otherwise it returns nil.
func (b *Binder) havingAlias(ref *ast.ColumnRef, s *scope) plan.Expr {
	if !b.mysql() || s.clause != inHaving || len(ref.Name) != 1 || isGroupKey(ref.Name[0], s.block.syntax.GroupBy) {
		return nil
	}
	return b.selectAlias(ref.Name[0], s.in("an alias in HAVING", s.allows))
}

func isGroupKey(name ast.Ident, clause *ast.GroupBy) bool {
	var has func(ast.Grouping) bool
	has = func(item ast.Grouping) bool {
		return slices.ContainsFunc(item.Items, has) || slices.ContainsFunc(item.Exprs, func(key ast.Expr) bool {
			column, ok := key.(*ast.ColumnRef)
			return ok && matches(name, column.Name.Last().Name)
		})
	}
	return clause != nil && slices.ContainsFunc(clause.Items, has)
}

// rollupOrder sorts the rows of WITH ROLLUP as MySQL gives them: by the keys, with each total after its parts.
func (g *grouper) rollupOrder(sets []groupingSet, setNumber plan.Expr) (order []plan.SortKey) {
	syntax := g.scope.block.syntax
	if !g.mysql() || len(sets) == 1 || syntax.Distinct || syntax.GroupBy.Items[0].Kind != ast.GroupRollup {
		return nil
	}
	for i, key := range g.keys {
		isTotal := g.groupingValue(groupingCall{args: []plan.Expr{key}}, sets, setNumber)
		order = append(order, plan.SortKey{Expr: isTotal}, plan.SortKey{Expr: g.results[i], NullsFirst: true})
	}
	return order
}

// widenIntegers makes bigints of the integers with which a recursion starts, since MySQL's arithmetic gives those.
func (b *Binder) widenIntegers(r relation) {
	for i, column := range r.columns {
		if b.mysql() && column.expr.Type().IsInteger() {
			r.columns[i].expr = plan.Cast(column.expr, types.BigInt)
		}
	}
}

// dependentColumn returns the value of a column that is no group key. MySQL allows one that a table's primary key
// determines. Here tables have no keys, so each group is checked to have just one value.
func (g *grouper) dependentColumn(column *plan.Column) plan.Expr {
	add := func(name string, args ...plan.Expr) plan.Expr {
		call := g.builder().Aggregate(name, args...)
		g.unkeyed.Calls = append(g.unkeyed.Calls, call)
		return call.Column
	}
	least, greatest, present, rows := add("min", column), add("max", column), add("count", column), add("count")
	equal := func(a, b plan.Expr) plan.Expr { return g.builder().Call(plan.Equals, a, b) }
	single := plan.Or(plan.IsNull(least), plan.And(equal(least, greatest), equal(present, rows)))
	checked := g.builder().Call("require_one_value", single, textLiteral(column.Name))
	return plan.Case(checked, plan.Cast(least, column.Type()), plan.Null(column.Type()))
}

// quotientKey returns what stands for e after grouping, if e is a key with all its digits, and otherwise nil.
func (g *grouper) quotientKey(e plan.Expr) plan.Expr {
	if _, isQuotient := g.quotients[e]; !isQuotient {
		return nil
	}
	index := slices.IndexFunc(g.keys, func(key plan.Expr) bool { return plan.Equal(g.unrounded(key), e) })
	if index < 0 {
		return nil
	}
	return plan.Cast(g.results[index], e.Type())
}
