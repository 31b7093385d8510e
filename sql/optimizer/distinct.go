package optimizer

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
)

// groupDistinct computes f(DISTINCT x) by first grouping on x as well. Unlike a set for each group, that divides among
// the workers, and spills, however few the groups are.
func (o *Optimizer) groupDistinct(n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok || !slices.ContainsFunc(aggregate.Calls, func(call plan.AggregateCall) bool { return call.Distinct }) {
		return n
	}
	if !all(aggregate.Calls, func(call plan.AggregateCall) bool {
		return call.Distinct && call.Filter == nil && len(call.Order) == 0 && len(call.Args) == 1 &&
			plan.Equal(call.Args[0], aggregate.Calls[0].Args[0])
	}) {
		return o.expandDistinct(aggregate)
	}
	argument := aggregate.Calls[0].Args[0]
	value := plan.Assignment{Column: plan.NewColumn(argument.String(), argument.Type()), Expr: argument}
	aggregate.Input = &plan.Aggregate{Input: aggregate.Input, Keys: append(slices.Clone(aggregate.Keys), value)}
	aggregate.Keys = plan.Keep(plan.Assigned(aggregate.Keys))
	for i := range aggregate.Calls {
		aggregate.Calls[i].Args, aggregate.Calls[i].Distinct = []plan.Expr{value.Column}, false
	}
	return aggregate
}

// setBytesPerValue is about the most that a value takes in a group's set, while the workers' sets are merged.
const setBytesPerValue = 100

// expandDistinct serves mixed aggregates. It repeats each row, once for the plain ones and once for each DISTINCT one,
// which is slower than sets, and so is only for inputs whose sets might not fit.
func (o *Optimizer) expandDistinct(aggregate *plan.Aggregate) plan.Node {
	distinct, plain := partition(aggregate.Calls, func(call plan.AggregateCall) bool { return call.Distinct && len(call.Order) == 0 })
	if len(distinct) == 0 || hasVolatile(aggregate) ||
		o.estimates.rows(aggregate.Input)*float64(len(distinct)*setBytesPerValue) <= float64(o.memory) {
		return aggregate
	}
	copyNumber := plan.NewColumn("copy", types.BigInt)
	isCopy := func(number int) plan.Expr { return o.build.Call(plan.Equals, copyNumber, plan.BigInt(int64(number))) }
	expand := &plan.Expand{Input: aggregate.Input, Columns: []*plan.Column{copyNumber}, Rows: make([][]plan.Expr, 1+len(distinct))}
	for number := range expand.Rows {
		expand.Rows[number] = []plan.Expr{plan.BigInt(int64(number))}
	}
	onlyIn := func(number int, e plan.Expr) plan.Expr {
		if _, constant := e.(*plan.Constant); constant {
			return e
		}
		for i := range expand.Rows {
			expand.Rows[i] = append(expand.Rows[i], plan.Null(e.Type()))
		}
		expand.Rows[number][len(expand.Columns)] = e
		expand.Columns = append(expand.Columns, plan.NewColumn(e.String(), e.Type()))
		return expand.Columns[len(expand.Columns)-1]
	}
	outer := &plan.Aggregate{Keys: plan.Keep(plan.Assigned(aggregate.Keys)), Seeds: aggregate.Seeds}
	for i, call := range distinct {
		args, counted := slices.Clone(call.Args), isCopy(i+1)
		for j, arg := range args {
			args[j] = onlyIn(i+1, call.Guarded(arg))
		}
		if call.Filter != nil {
			counted = plan.And(counted, onlyIn(i+1, plan.Coalesce(call.Filter, plan.Bool(false))))
		}
		call.Args, call.Filter, call.Distinct = args, counted, false
		outer.Calls = append(outer.Calls, call)
	}
	inner := &plan.Aggregate{Input: expand, Keys: slices.Concat(aggregate.Keys, plan.Keep(expand.Columns))}
	for _, call := range plain {
		early := call.Column.Fresh()
		passed := o.build.Aggregate("any_value", early)
		passed.Column, passed.Filter = call.Column, isCopy(0)
		call.Column, call.Filter = early, both(isCopy(0), call.Filter)
		inner.Calls, outer.Calls = append(inner.Calls, call), append(outer.Calls, passed)
	}
	inner.Seeds, outer.Input = seedsOfPlainCopy(aggregate, expand.Columns[1:]), inner
	return &plan.Project{Input: outer, Assignments: plan.Keep(aggregate.Output())}
}

// seedsOfPlainCopy lets the plain aggregates give their values for no rows, in the groups that exist without any.
func seedsOfPlainCopy(aggregate *plan.Aggregate, values []*plan.Column) [][]types.Value {
	seeds := slices.Clone(aggregate.Seeds)
	if len(aggregate.Keys) == 0 {
		seeds = [][]types.Value{nil}
	}
	for i := range seeds {
		seeds[i] = append(slices.Clip(seeds[i]), types.NewInt(types.BigInt, 0))
		for _, value := range values {
			seeds[i] = append(seeds[i], types.Null(value.Type()))
		}
	}
	return seeds
}
