package optimizer

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/plan"
)

// A subquery in a branch of CASE or COALESCE must not fail for the rows that take another branch, although its join
// meets every row.

// replaceInBranches replaces the subqueries of a CASE or a COALESCE, each with the condition under which it is reached.
func (o *Optimizer) replaceInBranches(choice *plan.Apply, input *plan.Node, reached plan.Expr) plan.Expr {
	args, never := slices.Clone(choice.Args), plan.Bool(false)
	for i := 0; i < len(args); i++ {
		args[i] = o.replaceReached(args[i], input, reached)
		if test := args[i]; choice.Op == plan.OpCoalesce {
			reached = plan.And(reached, plan.IsNull(test))
		} else if i++; i < len(args) {
			args[i] = o.replaceReached(args[i], input, plan.And(reached, test))
			reached = plan.And(reached, plan.Not(plan.Coalesce(test, never)))
		}
	}
	return choice.With(args...)
}

// guarded returns a subquery that sees NULL in the outer columns of the rows that do not reach it, and the condition
// that tells the other rows, if there is one. It adds to *input the columns that both need.
func guarded(subquery *plan.Subquery, input *plan.Node, reached plan.Expr) (*plan.Subquery, []plan.Expr) {
	if plan.IsConstant(reached) && !neverTrue(reached) || plan.Size(reached) > maxPushedSize || !movable(*input)(reached) {
		return subquery, nil
	}
	outer := plan.SetOf((*input).Output()).Filter(plan.Free(subquery.Query))
	if len(outer) == 0 && (subquery.Kind != plan.ScalarSubquery || givesOneRow(subquery.Query)) {
		return subquery, nil
	}
	// Where the condition itself fails, the expression that it comes from decides whether that is an error.
	flag := plan.Assign("reached", plan.Try(reached))
	var masked []plan.Assignment
	mapping := plan.Mapping{}
	for _, column := range outer {
		mask := plan.Assign(column.Name, plan.Case(flag.Column, column, plan.Null(column.Type())))
		masked, mapping[column] = append(masked, mask), mask.Column
	}
	*input = plan.Extend(plan.Extend(*input, flag), masked...)
	return plan.Substitute(subquery, mapping).(*plan.Subquery), []plan.Expr{flag.Column}
}
