package optimizer

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// decorrelate turns a dependent join into ordinary ones, so that no subquery runs once for each row.
// What lies on top of the right side moves out into the join; what remains correlated is computed for all values
// of the outer columns at once, and joined back on them.
func (o *Optimizer) decorrelate(n plan.Node) plan.Node {
	join, ok := n.(*plan.Join)
	if !ok || !join.Dependent {
		return n
	}
	outer := outerColumns(join)
	if len(outer) == 0 {
		join.Dependent = false
		return join
	}
	if join.Kind != plan.InnerJoin && join.Kind.ReturnsRight() && len(join.Conditions) == 0 && givesOneRow(join.Right) {
		join.Kind = plan.InnerJoin
	}
	if moved := o.moveOut(join); moved != nil {
		return moved
	}
	join.Dependent = false
	d := &domain{Optimizer: o, join: join, outer: outer, works: map[*plan.WorkTable]int{}}
	if aggregate, ok := join.Right.(*plan.Aggregate); ok && len(aggregate.Keys) == 0 && join.Kind == plan.InnerJoin {
		// The outer rows themselves supply the empty groups, so that no list of outer values may be needed.
		conditions := join.Conditions
		keys := d.pushIntoGroups(aggregate)
		join.Kind, join.Conditions = plan.LeftJoin, o.matchAll(outer, keys)
		return plan.Where(o.fillEmptyGroups(join, plan.Keep(join.Left.Output()), aggregate), conditions...)
	}
	right, keys := d.push(join.Right)
	join.Right, join.Conditions = right, append(o.matchAll(outer, keys), join.Conditions...)
	return join
}

// moveOut takes the top operator off a dependent join's right side and decorrelates the rest, or returns nil.
func (o *Optimizer) moveOut(join *plan.Join) plan.Node {
	if hasVolatile(join.Right) {
		return nil
	}
	switch right := join.Right.(type) {
	case *plan.Filter:
		join.Right, join.Conditions = right.Input, slices.Concat(right.Conditions, join.Conditions)
		return o.decorrelate(join)
	case *plan.Sort:
		join.Right = right.Input
		return o.decorrelate(join)
	case *plan.Project:
		return o.moveProjectOut(join, right)
	case *plan.Unnest:
		padded := join.Kind == plan.LeftJoin && len(join.Conditions) == 0
		if (join.Kind == plan.InnerJoin || padded) && len(right.Input.Output()) == 0 && givesOneRow(right.Input) &&
			(!padded || !right.Outer) {
			right.Input, right.Outer = join.Left, right.Outer || padded
			return plan.Where(right, join.Conditions...)
		}
	}
	return nil
}

func (o *Optimizer) moveProjectOut(join *plan.Join, project *plan.Project) plan.Node {
	inner := plan.SetOf(project.Input.Output())
	if join.Kind.KeepsLeft() && join.Kind.ReturnsRight() &&
		!all(project.Assignments, func(a plan.Assignment) bool { return becomesNull(a.Expr, inner) }) {
		return nil // the columns would not be NULL for a row without a match
	}
	mapping, kept := plan.MappingOf(project.Assignments), plan.Keep(join.Left.Output())
	join.Right = project.Input
	for _, e := range plan.Expressions(join) {
		*e = plan.Substitute(*e, mapping)
	}
	if !join.Kind.ReturnsRight() {
		return o.decorrelate(join)
	}
	return &plan.Project{Input: o.decorrelate(join), Assignments: append(kept, project.Assignments...)}
}

func (o *Optimizer) matchAll(left, right []*plan.Column) []plan.Expr {
	conditions := make([]plan.Expr, len(left))
	for i := range left {
		conditions[i] = o.build.Call(plan.NotDistinct, left[i], right[i])
	}
	return conditions
}

// fillEmptyGroups gives aggregates such as count their value for no rows, where an outer join left them NULL.
// Their columns follow the others.
func (o *Optimizer) fillEmptyGroups(join *plan.Join, others []plan.Assignment, aggregate *plan.Aggregate) plan.Node {
	project := &plan.Project{Input: join, Assignments: slices.Clip(others)}
	for i := range aggregate.Calls {
		call := &aggregate.Calls[i]
		result := plan.Assignment{Column: call.Column, Expr: call.Column}
		empty, err := o.evaluator.AggregateNothing(*call)
		sqlerr.Check(err)
		if !empty.IsNull() {
			call.Column = call.Column.Fresh()
			result.Expr = plan.Coalesce(call.Column, plan.Literal(empty))
		}
		project.Assignments = append(project.Assignments, result)
	}
	return project
}
