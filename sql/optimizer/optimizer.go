// Package optimizer rewrites a logical plan into one that gives the same rows sooner, and that has no subqueries or
// dependent joins left. It reads tables' statistics through the plan, and nothing else.
//
// Inside the package an error is a panic with a *sqlerr.Error, which Optimize recovers.
package optimizer

import (
	"context"
	"slices"

	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// rule is a pass over the whole plan.
type rule struct {
	name string
	// required says that the plan cannot run without it, so that it cannot be switched off.
	required bool
	apply    func(*Optimizer)
}

// rules run in order. Filters move before decorrelation, so that they shrink the outer side that it may have to keep.
var rules = []rule{
	{name: "subqueries_to_joins", required: true, apply: eachTree((*Optimizer).subqueriesToJoins)},
	{name: "inline_ctes", apply: (*Optimizer).inlineShared},
	{name: "drop_renames", apply: eachTree((*Optimizer).dropRenames)},
	{name: "simplify", apply: eachNode((*Optimizer).simplifyNode)},
	{name: "push_filters", apply: (*Optimizer).pushAllFilters},
	{name: "decorrelate", required: true, apply: eachNode((*Optimizer).decorrelate)},
	{name: "drop_renames", apply: eachTree((*Optimizer).dropRenames)},
	{name: "simplify", apply: eachNode((*Optimizer).simplifyNode)},
	{name: "push_filters", apply: (*Optimizer).pushAllFilters},
	{name: "top_n", apply: eachNode((*Optimizer).topN)},
	{name: "share_aggregates", apply: (*Optimizer).shareAggregates},
	{name: "group_distinct", apply: eachNode((*Optimizer).groupDistinct)},
	{name: "aggregate_before_sets", apply: eachNode((*Optimizer).aggregateBeforeSets)},
	{name: "push_semi_joins", apply: eachNode((*Optimizer).pushSemiJoin)},
	{name: "join_order", apply: eachTree((*Optimizer).orderJoins)},
	{name: "build_side", apply: eachNode((*Optimizer).chooseBuildSide)},
	{name: "prune_columns", apply: (*Optimizer).pruneAllColumns}, // so that nothing is shared with an unused column
	{name: "share_subexpressions", apply: eachNode((*Optimizer).shareSubexpressions)},
	{name: "prune_columns", apply: (*Optimizer).pruneAllColumns},
	{name: "drop_renames", apply: eachTree((*Optimizer).dropRenames)},
	{name: "intern_keys", apply: eachNode((*Optimizer).internKeys)},
	{name: "count_from_metadata", apply: eachNode((*Optimizer).countFromMetadata)},
}

// OptionalRules returns the names of the rules that can be switched off.
func OptionalRules() []string {
	var names []string
	for _, r := range rules {
		if !r.required && !slices.Contains(names, r.name) {
			names = append(names, r.name)
		}
	}
	return names
}

// Optimizer rewrites one plan.
type Optimizer struct {
	ctx       context.Context
	build     plan.Builder
	evaluator plan.Evaluator
	memory    int64
	root      plan.Node
	estimates *estimator
}

// New returns an optimizer of plans that will have so many bytes of memory to run in.
func New(ctx context.Context, functions overload.Catalog, evaluator plan.Evaluator, memory int64) *Optimizer {
	return &Optimizer{
		ctx: ctx, build: plan.Builder{Functions: functions}, evaluator: evaluator, memory: memory, estimates: newEstimator(ctx),
	}
}

// Optimize returns a plan with the same output columns. It consumes root, and skips the named rules.
func (o *Optimizer) Optimize(root plan.Node, disabled []string) (optimized plan.Node, err error) {
	defer sqlerr.Recover(&err)
	o.root = root
	for _, r := range rules {
		if r.required || !slices.Contains(disabled, r.name) {
			sqlerr.Check(context.Cause(o.ctx))
			r.apply(o)
			o.estimates.forgetRows()
		}
	}
	return o.root, nil
}

// EstimateRows returns how many rows a node of the optimized plan is expected to give.
func (o *Optimizer) EstimateRows(n plan.Node) (rows float64, err error) {
	defer sqlerr.Recover(&err)
	return o.estimates.rows(n), nil
}

// shared returns the plan's shared subplans, each before those that it reads.
func (o *Optimizer) shared() []*plan.Shared {
	var found []*plan.Shared
	seen := map[*plan.Shared]bool{}
	plan.WalkAll(o.root, func(n plan.Node) {
		if scan, ok := n.(*plan.SharedScan); ok && !seen[scan.Shared] {
			seen[scan.Shared], found = true, append(found, scan.Shared)
		}
	})
	slices.Reverse(found)
	return found
}

// eachTree applies a rewrite to every shared subplan and to the root, each after those that it reads.
func eachTree(rewrite func(*Optimizer, plan.Node) plan.Node) func(*Optimizer) {
	return func(o *Optimizer) {
		for _, shared := range slices.Backward(o.shared()) {
			shared.Input = rewrite(o, shared.Input)
		}
		o.root = rewrite(o, o.root)
	}
}

// eachNode applies a rewrite to every node, inputs first.
func eachNode(rewrite func(*Optimizer, plan.Node) plan.Node) func(*Optimizer) {
	return eachTree(func(o *Optimizer, tree plan.Node) plan.Node {
		return plan.Transform(tree, func(n plan.Node) plan.Node { return rewrite(o, n) })
	})
}

// partition divides items into those that pass a test and the rest.
func partition[T any](items []T, test func(T) bool) (passed, rest []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			rest = append(rest, item)
		}
	}
	return passed, rest
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}
