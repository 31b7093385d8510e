package binder

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// block gathers the parts of one SELECT. Its expressions are first bound over the columns of FROM, with a new column
// for each aggregate, window and generator call; grouping then rewrites them over the group keys.
type block struct {
	syntax     *ast.Select
	outputs    []binding
	having     plan.Expr
	qualify    plan.Expr
	order      []plan.SortKey
	distinctOn []plan.Expr

	aggregates []plan.AggregateCall
	groupings  []groupingCall
	windows    []*plan.Window
	unnest     plan.Unnest

	uses map[*plan.Column]sqlerr.Pos
	// aliases is how many select items may be used by their alias, which keeps an item from using itself.
	aliases int
}

const allowEverything = allowAggregates | allowWindows | allowGenerators

// selectBlock returns a SELECT's rows, and the keys by which to sort them.
func (b *Binder) selectBlock(syntax *ast.Select, orderBy []ast.OrderItem, outer *scope) (relation, []plan.SortKey) {
	input := b.from(syntax.From, outer, outer)
	k := &block{syntax: syntax, uses: map[*plan.Column]sqlerr.Pos{}, having: plan.Bool(true), qualify: plan.Bool(true)}
	s := &scope{columns: input.columns, outer: outer, block: k}

	b.selectList(s.in("SELECT", allowEverything))
	b.checkNamedWindows(s.in("window definitions and arguments", allowAggregates))
	node, orderBy := input.node, spellOutAll(orderBy, len(k.outputs))
	if syntax.Where != nil {
		node = plan.Where(node, b.condition(syntax.Where, s.in("WHERE", 0)))
	}
	if syntax.Having != nil {
		k.having = b.condition(syntax.Having, s.in(inHaving, allowAggregates))
	}
	if syntax.Qualify != nil {
		k.qualify = b.condition(syntax.Qualify, s.in("QUALIFY", allowAggregates|allowWindows))
	}
	k.order = b.sortKeys(orderBy, func(e ast.Expr) plan.Expr { return b.outputOrExpr(e, s.in("ORDER BY", allowEverything)) })
	for _, e := range syntax.DistinctOn {
		k.distinctOn = append(k.distinctOn, b.known(b.outputOrExpr(e, s.in("DISTINCT ON", allowEverything))))
	}

	// To MySQL, HAVING alone is a filter that can use aliases.
	if syntax.GroupBy != nil || syntax.Having != nil && !b.mysql() || len(k.aggregates) > 0 || len(k.groupings) > 0 {
		node = b.group(node, s)
	}
	node = plan.Where(node, k.having)
	for _, window := range k.windows {
		window.Input, node = node, window
	}
	node = plan.Where(node, k.qualify)
	if len(k.unnest.Elements) > 0 {
		k.unnest.Input, node = node, &k.unnest
	}
	return b.project(node, k, orderBy), k.order
}

func (b *Binder) selectList(s *scope) {
	k := s.block
	for i, item := range k.syntax.Items {
		k.aliases = i
		if star, ok := item.Expr.(*ast.Star); ok {
			for _, column := range b.star(star, s) {
				k.outputs = append(k.outputs, binding{name: column.name, expr: column.expr})
			}
		} else {
			k.outputs = append(k.outputs, b.itemColumns(item, s)...)
		}
		if len(k.outputs) > MaxColumns {
			fail(k.syntax.Pos, sqlerr.TooManyColumns, "a select list can have at most %d columns", MaxColumns)
		}
	}
	k.aliases = len(k.syntax.Items)
}

// selectAlias binds anew the select item that has the given alias, or returns nil.
func (b *Binder) selectAlias(name ast.Ident, s *scope) plan.Expr {
	k := s.block
	if k == nil {
		return nil
	}
	index := slices.IndexFunc(k.syntax.Items[:k.aliases], func(item ast.SelectItem) bool {
		return matches(name, item.Alias.Name)
	})
	if index < 0 {
		return nil
	}
	defer func(visible int) { k.aliases = visible }(k.aliases)
	k.aliases = index
	bound := b.expr(k.syntax.Items[index].Expr, s)
	if plan.IsVolatile(bound) {
		panic(sqlerr.Unsupported("reusing the alias %q of a volatile expression", name.Name).
			WithHint("Compute it in a subquery.").At(name.Pos))
	}
	return bound
}

func (b *Binder) outputOrExpr(e ast.Expr, s *scope) plan.Expr {
	if index := b.outputIndex(e, s.block.outputs, s.clause); index >= 0 {
		return s.block.outputs[index].expr
	}
	return b.expr(e, s)
}

// project computes the select list, with whatever else the sort keys need, and applies DISTINCT.
func (b *Binder) project(input plan.Node, k *block, orderBy []ast.OrderItem) relation {
	project := &plan.Project{Input: input}
	r := relation{node: project}
	for _, output := range k.outputs {
		if constant, ok := output.expr.(*plan.Constant); ok && constant.Type().Kind == types.KindUnknown {
			output.literal = constant
			if !constant.Value.IsNull() {
				output.expr = b.known(constant)
			}
		}
		if k.syntax.Distinct && output.expr.Type().IsNested() {
			output.expr = b.known(output.expr) // as a sort key is, which must be found among the outputs
		}
		assignment := named(output.name, output.expr)
		project.Assignments, output.expr = append(project.Assignments, assignment), assignment.Column
		r.columns = append(r.columns, output)
	}
	column := func(e plan.Expr) plan.Expr {
		if known := plan.IndexOf(plan.AssignedValues(project.Assignments), e); known >= 0 {
			return project.Assignments[known].Column
		}
		project.Assignments = append(project.Assignments, named(e.String(), e))
		return project.Assignments[len(project.Assignments)-1].Column
	}
	for i := range k.order {
		k.order[i].Expr = column(k.order[i].Expr)
		if k.syntax.Distinct && len(project.Assignments) > len(k.outputs) {
			fail(ast.Position(orderBy[i].Expr), sqlerr.InvalidColumnReference,
				"for SELECT DISTINCT, ORDER BY expressions must appear in select list")
		}
	}
	for i, e := range k.distinctOn {
		k.distinctOn[i] = column(e)
	}
	switch {
	case k.syntax.Distinct:
		r.node = plan.Distinct(project, project.Output())
	case len(k.distinctOn) > 0:
		checkDistinctOn(k, orderBy)
		r.node = b.builder().FirstOfEach(project, k.distinctOn, slices.Clone(k.order))
	}
	return r
}

func checkDistinctOn(k *block, orderBy []ast.OrderItem) {
	unsorted := slices.Clone(k.distinctOn)
	for i, key := range k.order {
		if len(unsorted) > 0 && !slices.Contains(k.distinctOn, key.Expr) {
			fail(ast.Position(orderBy[i].Expr), sqlerr.InvalidColumnReference,
				"SELECT DISTINCT ON expressions must match initial ORDER BY expressions")
		}
		unsorted = slices.DeleteFunc(unsorted, func(e plan.Expr) bool { return e == key.Expr })
	}
}
