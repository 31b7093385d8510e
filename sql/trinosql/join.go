package trinosql

import (
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
)

var joinWords = map[plan.JoinKind]string{
	plan.InnerJoin: "JOIN", plan.LeftJoin: "LEFT JOIN", plan.RightJoin: "RIGHT JOIN", plan.FullJoin: "FULL JOIN",
}

func (r *rendering) join(n *plan.Join, outer *scope) *block {
	if !n.Kind.ReturnsRight() {
		return r.semiJoin(n, outer)
	}
	left := r.joinable(r.node(n.Left, outer))
	if unnest := lateralUnnest(n); unnest != nil {
		b := r.unnest(unnest, left)
		if project, ok := n.Right.(*plan.Project); ok {
			b = r.open(r.assign(b, append(plan.Keep(n.Left.Output()), project.Assignments...)))
		}
		b.where = append(b.where, r.conditions(n.Conditions, b.scope)...)
		return b
	}
	if n.Kind.KeepsRight() {
		left = r.item(left)
	}
	var right *block
	if n.Dependent {
		right = r.nest(r.node(n.Right, left.scope), "")
		right.from = "LATERAL " + right.from
	} else {
		right = r.item(r.node(n.Right, outer))
	}
	b := &block{scope: beside(left, right), columns: n.Output(), where: left.where, joined: true}
	on := r.conditions(n.Conditions, b.scope)
	if n.Kind == plan.InnerJoin && (len(on) == 0 || n.Dependent || slices.ContainsFunc(n.Conditions, plan.HasSubquery)) {
		b.from, b.where = left.from+"\nCROSS JOIN "+right.from, append(b.where, on...)
	} else {
		b.from = left.from + "\n" + joinWords[n.Kind] + " " + right.from + " ON " + conjunction(on)
	}
	return b
}

func (r *rendering) joinable(b *block) *block {
	b.order = nil
	if b.computed || b.from == "" {
		return r.nest(b, "")
	}
	return b
}

func conjunction(conditions []string) string {
	if len(conditions) == 0 {
		return "true"
	}
	return strings.Join(conditions, " AND ")
}

// lateralUnnest returns the right side of an inner join if it only unnests, which Trino plans better than LATERAL.
func lateralUnnest(n *plan.Join) *plan.Unnest {
	right := n.Right
	if project, ok := right.(*plan.Project); ok {
		right = project.Input
	}
	if unnest, ok := right.(*plan.Unnest); ok && n.Kind == plan.InnerJoin && len(unnest.Input.Output()) == 0 {
		if values, ok := unnest.Input.(*plan.Values); ok && len(values.Rows) == 1 {
			return unnest
		}
	}
	return nil
}

func (r *rendering) unnest(n *plan.Unnest, input *block) *block {
	if input.computed || input.from == "" {
		input = r.nest(input, "")
	}
	table, added := r.alias("t"), &block{scope: newScope(nil)}
	var lists, names []string
	define := func(column *plan.Column) {
		names = append(names, r.alias("c"))
		added.terms[column], added.columns = term{sql: table + "." + names[len(names)-1]}, append(added.columns, column)
	}
	for _, element := range n.Elements {
		list := r.expr(element.Expr, input.scope).sql
		if element.Expr.Type().Kind == types.KindMap {
			list = "map_entries(" + list + ")"
		}
		if element.Column.Type().Kind == types.KindStruct { // Trino spreads the outermost row
			list = r.fill("transform($1, $2 -> ROW($2))", types.Unknown, list, r.alias("v"))
		}
		lists = append(lists, list)
		define(element.Column)
	}
	ordinality := n.Ordinality
	if ordinality == nil {
		ordinality = plan.NewColumn("ordinality", types.BigInt)
	}
	define(ordinality)
	item := "UNNEST(" + commas(lists) + ") WITH ORDINALITY " + table + " (" + commas(names) + ")"
	b := &block{
		scope: beside(input, added), columns: slices.Concat(input.columns, added.columns), where: input.where, joined: true,
		from: input.from + "\nCROSS JOIN " + item,
	}
	if n.Outer {
		b.from = input.from + "\nLEFT JOIN " + item + " ON true"
	}
	if len(input.order) > 0 || len(input.columns) == 0 {
		b.order = append(slices.Clip(input.order), sortTerm{sql: added.terms[ordinality].sql})
	}
	return b
}

func (r *rendering) semiJoin(n *plan.Join, outer *scope) *block {
	if isSetOperation(n) {
		operator := map[plan.JoinKind]string{plan.SemiJoin: "INTERSECT", plan.AntiJoin: "EXCEPT"}[n.Kind]
		return r.setOperation(operator, []plan.Node{n.Left, n.Right}, n.Output(), outer)
	}
	b := r.open(r.node(n.Left, outer))
	exists := r.exists(n.Right, n.Conditions, b.scope)
	if n.Kind == plan.AntiJoin {
		exists = "NOT " + exists
	}
	b.where = append(b.where, exists)
	return b
}

// isSetOperation recognizes INTERSECT and EXCEPT, which Trino would run as nested loops if they were written as joins.
func isSetOperation(n *plan.Join) bool {
	left, right := n.Left.Output(), n.Right.Output()
	distinct, ok := n.Left.(*plan.Aggregate)
	if !ok || n.Dependent || len(distinct.Calls) > 0 || len(left) != len(right) || len(n.Conditions) != len(left) {
		return false
	}
	for i, condition := range n.Conditions {
		name, args := plan.AsCall(condition)
		if name != plan.NotDistinct || args[0] != left[i] || args[1] != right[i] || left[i].Type().Kind == types.KindNumeric {
			return false
		}
	}
	return true
}

func (r *rendering) exists(rows plan.Node, conditions []plan.Expr, outer *scope) string {
	return "EXISTS " + enclosed(r.node(plan.Where(rows, conditions...), outer).selecting(nil))
}

func (r *rendering) subquery(e *plan.Subquery, s *scope) term {
	switch e.Kind {
	case plan.ExistsSubquery:
		return term{sql: "(" + r.exists(e.Query, nil, s) + ")"}
	case plan.ScalarSubquery:
		b := r.node(e.Query, s)
		return b.lookup(e.Query.Output()[0]).through(func(sql string) string { return enclosed(b.selecting([]string{sql})) })
	}
	rows := plan.SetOf(e.Query.Output())
	if name, args := plan.AsCall(e.Test); name == plan.Equals && !rows.Touches(args[0]) && rows.Covers(args[1]) &&
		!args[0].Type().IsFloat() && !args[0].Type().IsNested() {
		b := r.open(r.node(e.Query, s))
		candidates := enclosed(b.selecting([]string{r.expr(args[1], b.scope).sql}))
		return term{sql: "(" + r.expr(args[0], s).sql + " IN " + candidates + ")"}
	}
	if plan.IsVolatile(e.Test) {
		panic(Refuse("ANY or ALL with a value that may vary"))
	}
	found, unknown := r.exists(e.Query, []plan.Expr{e.Test}, s), r.exists(e.Query, []plan.Expr{plan.IsNull(e.Test)}, s)
	return term{sql: "(" + found + " OR (" + unknown + " AND NULL))"}
}
