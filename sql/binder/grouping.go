package binder

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// groupingCall is a call of grouping(), whose value depends only on the grouping set.
type groupingCall struct {
	column *plan.Column
	args   []plan.Expr
	pos    sqlerr.Pos
}

// grouper builds a block's aggregation.
type grouper struct {
	*Binder
	scope *scope
	keys  []plan.Expr
	// results holds what stands for each key after the aggregation, and replaced the same for other columns.
	results  []plan.Expr
	replaced plan.Mapping
	inputs   plan.ColumnSet
	// unkeyed is the aggregation, if it may be given more calls for the columns that are no keys.
	unkeyed *plan.Aggregate
}

// group aggregates input, and rewrites the block's later expressions over the result.
func (b *Binder) group(input plan.Node, s *scope) plan.Node {
	g := &grouper{Binder: b, scope: s.in("GROUP BY", allowGenerators), replaced: plan.Mapping{}}
	k, sets := s.block, g.sets(s.block.syntax.GroupBy)
	input = g.unnestKeys(input)
	g.inputs = plan.SetOf(input.Output())
	aggregate := &plan.Aggregate{Input: input, Calls: k.aggregates}
	var setNumber plan.Expr
	if len(sets) == 1 {
		for _, key := range g.keys {
			aggregate.Keys = append(aggregate.Keys, named(key.String(), key))
		}
	} else {
		setNumber = g.expand(aggregate, sets)
	}
	g.results = plan.Exprs(plan.Assigned(aggregate.Keys))
	for i, key := range g.keys {
		if column, ok := key.(*plan.Column); ok {
			g.replaced[column] = g.results[i]
		}
	}
	for _, call := range k.groupings {
		g.replaced[call.column] = g.groupingValue(call, sets, setNumber)
	}
	if b.mysql() && len(sets) == 1 && len(g.keys) > 0 {
		g.unkeyed = aggregate
	}
	rewritten := map[plan.Expr]plan.Expr{} // a volatile subquery equals only itself, so one that two clauses name must stay one
	for _, e := range k.groupedExprs() {
		if rewritten[*e] == nil {
			rewritten[*e] = g.rewrite(*e)
		}
		*e = rewritten[*e]
	}
	if len(k.order) == 0 {
		k.order = g.rollupOrder(sets, setNumber)
	}
	return aggregate
}

// unnestKeys runs before the grouping the generators that are among its keys.
func (g *grouper) unnestKeys(input plan.Node) plan.Node {
	later, used := &g.scope.block.unnest, plan.SetOf(plan.Used(g.keys...))
	early := &plan.Unnest{Input: input, Outer: later.Outer}
	later.Elements = slices.DeleteFunc(later.Elements, func(element plan.Assignment) bool {
		isKey := used[element.Column] || used[later.Ordinality]
		if isKey {
			early.Elements = append(early.Elements, element)
		}
		return isKey
	})
	if len(early.Elements) == 0 {
		return input
	}
	if len(later.Elements) == 0 {
		early.Ordinality, later.Ordinality = later.Ordinality, nil
	}
	return early
}

// groupedExprs returns the places of the expressions that are computed after grouping.
func (k *block) groupedExprs() []*plan.Expr {
	exprs := append(plan.Expressions(&k.unnest), &k.having, &k.qualify)
	for i := range k.outputs {
		exprs = append(exprs, &k.outputs[i].expr)
	}
	for i := range k.order {
		exprs = append(exprs, &k.order[i].Expr)
	}
	for i := range k.distinctOn {
		exprs = append(exprs, &k.distinctOn[i])
	}
	for _, window := range k.windows {
		exprs = append(exprs, plan.Expressions(window)...)
	}
	return exprs
}

func (g *grouper) rewrite(e plan.Expr) plan.Expr {
	if _, constant := e.(*plan.Constant); constant && len(g.results) == len(g.keys) {
		return e
	}
	if index := plan.IndexOf(g.keys, e); index >= 0 {
		return g.results[index]
	}
	if key := g.quotientKey(e); key != nil {
		return key
	}
	if _, ok := e.(*plan.Apply); ok {
		return plan.MapArgs(e, g.rewrite)
	}
	if subquery, ok := e.(*plan.Subquery); ok && subquery.Test != nil {
		e = &plan.Subquery{Kind: subquery.Kind, Query: subquery.Query, Test: g.rewrite(subquery.Test)}
	}
	if column, ok := e.(*plan.Column); ok && g.unkeyed != nil && g.inputs.Touches(column) && g.replaced[column] == nil {
		g.replaced[column] = g.dependentColumn(column)
	}
	e = plan.Substitute(e, g.replaced)
	for _, column := range g.inputs.Filter(plan.Used(e)) {
		fail(g.scope.block.uses[column], sqlerr.GroupingError,
			"column %q must appear in the GROUP BY clause or be used in an aggregate function", column.Name)
	}
	return e
}

// keyExpr binds an item of GROUP BY. A bare name is an input column before it is an output column.
func (g *grouper) keyExpr(e ast.Expr) plan.Expr {
	if ref, ok := e.(*ast.ColumnRef); ok && len(ref.Name) == 1 {
		if column, ok := find(g.scope.columns, nil, ref.Name[0]); ok {
			return column.expr
		}
	}
	key := g.outputOrExpr(e, g.scope)
	if g.scope.block.windowColumns().Touches(key) {
		fail(ast.Position(e), sqlerr.WindowingError, "window functions are not allowed in GROUP BY")
	}
	if !g.isOfInput(key) {
		fail(ast.Position(e), sqlerr.GroupingError, "aggregate functions are not allowed in GROUP BY")
	}
	return key
}

// isOfInput reports whether e can be computed before the grouping.
func (g *grouper) isOfInput(e plan.Expr) bool {
	k := g.scope.block
	later := k.windowColumns()
	for _, call := range k.aggregates {
		later.Add(call.Column)
	}
	for _, call := range k.groupings {
		later.Add(call.column)
	}
	return !later.Touches(plan.Substitute(e, plan.MappingOf(k.unnest.Elements)))
}

func (g *grouper) key(e plan.Expr) int {
	if index := plan.IndexOf(g.keys, e); index >= 0 {
		return index
	}
	g.keys = append(g.keys, e)
	return len(g.keys) - 1
}

// expand makes aggregate read each row once for each set, with NULL in the keys that the set lacks.
// It returns the key that tells the sets apart.
func (g *grouper) expand(aggregate *plan.Aggregate, sets []groupingSet) plan.Expr {
	var computed []plan.Assignment
	expand := &plan.Expand{}
	for _, key := range g.keys {
		computed = append(computed, named(key.String(), key))
		expand.Columns = append(expand.Columns, plan.NewColumn(key.String(), key.Type()))
	}
	setNumber := plan.NewColumn("grouping_set", types.BigInt)
	expand.Input, expand.Columns = plan.Extend(aggregate.Input, computed...), append(expand.Columns, setNumber)
	for number, set := range sets {
		row, seed := make([]plan.Expr, len(g.keys)), make([]types.Value, len(g.keys))
		for i, key := range g.keys {
			row[i], seed[i] = plan.Null(key.Type()), types.Null(key.Type())
		}
		for _, i := range set {
			row[i] = computed[i].Column
		}
		expand.Rows = append(expand.Rows, append(row, plan.BigInt(int64(number))))
		if len(set) == 0 {
			aggregate.Seeds = append(aggregate.Seeds, append(seed, types.NewInt(types.BigInt, int64(number))))
		}
	}
	aggregate.Input, aggregate.Keys = expand, plan.Keep(expand.Columns)
	return setNumber
}

// groupingValue returns a bit for each argument, the first highest, that is set where the row's set lacks that key.
func (g *grouper) groupingValue(call groupingCall, sets []groupingSet, setNumber plan.Expr) plan.Expr {
	var arms []plan.Expr
	for number, set := range sets {
		var bits int64
		for _, arg := range call.args {
			key := plan.IndexOf(g.keys, arg)
			if key < 0 {
				fail(call.pos, sqlerr.GroupingError, "arguments to GROUPING must be grouping expressions of the query")
			}
			bits <<= 1
			if !slices.Contains(set, key) {
				bits++
			}
		}
		if number < len(sets)-1 {
			arms = append(arms, g.builder().Call(plan.Equals, setNumber, plan.BigInt(int64(number))))
		}
		arms = append(arms, plan.Literal(types.NewInt(types.Integer, bits)))
	}
	return plan.Case(arms...)
}

func (b *Binder) grouping(call *ast.Call, s *scope) plan.Expr {
	if s.allows&allowAggregates == 0 {
		fail(call.Pos, sqlerr.GroupingError, "grouping operations are not allowed in %s", s.clause)
	}
	args := b.arguments(call, s.in("GROUPING", 0))
	if len(args) == 0 || len(args) > 31 {
		fail(call.Pos, sqlerr.UndefinedFunction, "GROUPING takes from 1 to 31 arguments")
	}
	for _, known := range s.block.groupings {
		if slices.EqualFunc(known.args, args, plan.Equal) {
			return known.column
		}
	}
	column := plan.NewColumn("grouping", types.Integer)
	s.block.groupings = append(s.block.groupings, groupingCall{column: column, args: args, pos: call.Pos})
	return column
}
