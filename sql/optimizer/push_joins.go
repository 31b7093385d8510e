package optimizer

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/plan"
)

// pushIntoJoin distributes conditions from above a join, and the join's own, over its sides.
func (p *filterPusher) pushIntoJoin(join *plan.Join, above []plan.Expr) plan.Node {
	left, right := plan.SetOf(join.Left.Output()), plan.SetOf(join.Right.Output())
	if join.Dependent {
		toLeft, held := partition(above, left.Covers)
		join.Left, join.Right = p.push(join.Left, toLeft), p.push(join.Right, nil)
		return plan.Where(join, held...)
	}
	join.Kind = strengthen(join.Kind, rejectsNulls(above, left), rejectsNulls(above, right))
	var toLeft, toRight, held []plan.Expr
	if join.Kind == plan.InnerJoin {
		join.Conditions, held = partition(slices.Concat(join.Conditions, above), movable(join))
		join.Conditions = withTransitive(join.Conditions)
	} else {
		// A filter on a side commutes with the join unless the join pads that side with NULLs.
		held = above
		if !join.Kind.KeepsRight() {
			toLeft, held = implied(held, left)
		}
		if !join.Kind.KeepsLeft() && join.Kind.ReturnsRight() {
			toRight, held = implied(held, right)
		}
	}
	// A row that fails the join's own condition can be dropped unless the join keeps it without a match.
	var ownLeft, ownRight []plan.Expr
	if !join.Kind.KeepsLeft() {
		ownLeft, join.Conditions = implied(join.Conditions, left)
	}
	if !join.Kind.KeepsRight() {
		ownRight, join.Conditions = implied(join.Conditions, right)
	}
	toLeft, toRight = slices.Concat(ownLeft, toLeft), slices.Concat(ownRight, toRight)

	keys, _ := join.Keys()
	for _, key := range keys {
		if !join.Kind.KeepsRight() {
			toRight = append(toRight, transferred(toLeft, key.Left, key.Right)...)
		}
		if !join.Kind.KeepsLeft() {
			toLeft = append(toLeft, transferred(toRight, key.Right, key.Left)...)
		}
	}
	join.Conditions = withoutRepeats(join.Conditions)
	if !join.Kind.KeepsLeft() {
		dropPadding(join.Left, join.Conditions)
	}
	if !join.Kind.KeepsRight() {
		dropPadding(join.Right, join.Conditions)
	}
	join.Left, join.Right = p.push(join.Left, withoutRepeats(toLeft)), p.push(join.Right, withoutRepeats(toRight))
	return plan.Where(join, held...)
}

// dropPadding strengthens the joins at the top of n, given conditions above them that cannot move down.
func dropPadding(n plan.Node, conditions []plan.Expr) {
	join, ok := n.(*plan.Join)
	if !ok || join.Dependent || !isOuter(join.Kind) {
		return
	}
	left, right := plan.SetOf(join.Left.Output()), plan.SetOf(join.Right.Output())
	if join.Kind = strengthen(join.Kind, rejectsNulls(conditions, left), rejectsNulls(conditions, right)); !join.Kind.KeepsRight() {
		dropPadding(join.Left, conditions)
	}
}

func isOuter(kind plan.JoinKind) bool {
	return kind == plan.LeftJoin || kind == plan.RightJoin || kind == plan.FullJoin
}

// strengthen drops the padding that a filter above an outer join would discard.
func strengthen(kind plan.JoinKind, needsLeft, needsRight bool) plan.JoinKind {
	if !isOuter(kind) {
		return kind
	}
	switch keepsLeft, keepsRight := kind.KeepsLeft() && !needsRight, kind.KeepsRight() && !needsLeft; {
	case keepsLeft && keepsRight:
		return plan.FullJoin
	case keepsLeft:
		return plan.LeftJoin
	case keepsRight:
		return plan.RightJoin
	}
	return plan.InnerJoin
}

// implied returns what the conditions demand of one side alone, and the conditions that this does not settle.
// From (a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4), side a gets a.x = 1 OR a.x = 3.
func implied(conditions []plan.Expr, side plan.ColumnSet) (demands, rest []plan.Expr) {
	for _, condition := range conditions {
		if side.Covers(condition) && !plan.IsVolatile(condition) {
			demands = append(demands, condition)
			continue
		}
		rest = append(rest, condition)
		if or, ok := plan.As(condition, plan.OpOr); ok {
			alternatives := make([]plan.Expr, len(or.Args))
			for i, alternative := range or.Args {
				own, _ := implied(plan.Operands(alternative, plan.OpAnd), side)
				own, _ = partition(own, cannotFail)
				alternatives[i] = plan.And(own...)
			}
			demands = append(demands, plan.Operands(simplifyLogical(or.With(alternatives...)), plan.OpAnd)...)
		}
	}
	return demands, rest
}

// withTransitive adds what follows from conditions through the equalities of columns among them, however many steps
// away: from a.x = 5, a.x = b.x and b.x = c.x comes c.x = 5.
func withTransitive(conditions []plan.Expr) []plan.Expr {
	equalities, _ := partition(conditions, func(e plan.Expr) bool {
		name, _ := plan.AsCall(e)
		return name == plan.Equals && len(plan.Used(e)) == 2
	})
	for i := 0; i < len(conditions) && len(conditions) < maxCompared; i++ {
		for _, equality := range equalities {
			_, sides := plan.AsCall(equality)
			for _, derived := range slices.Concat(
				transferred(conditions[i:i+1], sides[0], sides[1]), transferred(conditions[i:i+1], sides[1], sides[0])) {
				if plan.IndexOf(conditions, derived) < 0 {
					conditions = append(conditions, derived)
				}
			}
		}
	}
	return conditions
}

// transferred restates for one side of a key the comparisons of its other side with constants.
func transferred(conditions []plan.Expr, from, to plan.Expr) []plan.Expr {
	source, isColumn := from.(*plan.Column)
	if _, toColumn := to.(*plan.Column); !isColumn || !toColumn {
		return nil
	}
	var restated []plan.Expr
	for _, condition := range conditions {
		if cannotFail(condition) && slices.Equal(plan.Used(condition), []*plan.Column{source}) {
			restated = append(restated, plan.Substitute(condition, plan.Mapping{source: to}))
		}
	}
	return restated
}

// rejectsNulls reports whether the conditions fail wherever all the given columns are NULL.
func rejectsNulls(conditions []plan.Expr, columns plan.ColumnSet) bool {
	return slices.ContainsFunc(conditions, func(condition plan.Expr) bool {
		if or, ok := plan.As(condition, plan.OpOr); ok {
			return all(or.Args, func(e plan.Expr) bool { return rejectsNulls(plan.Operands(e, plan.OpAnd), columns) })
		}
		if isNull, ok := plan.As(plan.Not(condition), plan.OpIsNull); ok {
			condition = isNull.Args[0]
		}
		return becomesNull(condition, columns)
	})
}

// becomesNull reports whether e is NULL wherever all the given columns are.
func becomesNull(e plan.Expr, columns plan.ColumnSet) bool {
	switch e := e.(type) {
	case *plan.Column:
		return columns[e]
	case *plan.Apply:
		strict := e.Op == plan.OpCast || e.Op == plan.OpTry || e.Op == plan.OpNot || e.Op == plan.OpIn ||
			e.Op == plan.OpCall && e.Function.Declared().Strict
		return strict && slices.ContainsFunc(e.Args, func(arg plan.Expr) bool { return becomesNull(arg, columns) })
	}
	return false
}

// pushSemiJoin moves a semi join below the inner joins under it, if it is likely to remove most rows there.
func (o *Optimizer) pushSemiJoin(n plan.Node) plan.Node {
	semi, ok := n.(*plan.Join)
	if !ok || semi.Kind != plan.SemiJoin {
		return n
	}
	top, needed := semi.Left, plan.SetOf(semi.Left.Output()).Filter(plan.Used(semi.Conditions...))
	place := &top
	for descended := len(needed) > 0; descended; {
		descended = false
		if inner, ok := (*place).(*plan.Join); ok && inner.Kind == plan.InnerJoin {
			for _, side := range plan.Inputs(inner) {
				if plan.SetOf((*side).Output()).CoversAll(plan.Exprs(needed)) {
					place, descended = side, true
				}
			}
		}
	}
	if place == &top || o.estimates.rows(semi.Right) > o.estimates.rows(*place)/2 {
		return n
	}
	semi.Left, *place = *place, semi
	o.estimates.forgetRows()
	return top
}
