package physical

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/internal/operator"
	"github.com/tarn-sql/tarn/exec/internal/window"
	"github.com/tarn-sql/tarn/sql/plan"
)

func (p *planner) aggregate(n *plan.Aggregate) operator.Stream {
	in, keys, seeds := &inputs{}, plan.AssignedValues(n.Keys), slices.Clone(n.Seeds)
	unintern := &operator.Unintern{Interners: map[int]*operator.Interner{}, Seeded: len(seeds) > 0}
	for _, key := range n.Interned {
		unintern.Interners[key] = operator.NewInterner(p.x, keys[key].Type())
		keys[key] = unintern.Interners[key].NumberOf(keys[key])
		for i := range seeds {
			seeds[i] = slices.Clone(seeds[i])
			seeds[i][key] = operator.InternedNull
		}
	}
	aggregate := &operator.Aggregate{Keys: in.columns(keys), Seeds: seeds}
	for _, call := range n.Calls {
		aggregate.Calls = append(aggregate.Calls, in.call(call))
	}
	aggregate.Input = p.compute(n.Input, in)
	unintern.Input = p.stream(aggregate, n.Output())
	if len(n.Interned) == 0 {
		return unintern.Input
	}
	return p.stream(unintern, n.Output())
}

func (p *planner) sort(n *plan.Sort, needed plan.ColumnSet) operator.Stream {
	in := keeping(n.Input, needed)
	sort := &operator.Sort{Keys: in.keys(n.Keys), Limit: int(n.Limit)}
	sort.Input = p.compute(n.Input, in)
	if n.Limit > 0 {
		sort.Sieve = operator.NewTopSieve(n.Keys[0])
		p.attach(sort.Sieve, n.Keys[0].Expr, n.Input)
	}
	var columns []*plan.Column
	columns, sort.Keep = kept(sort.Input.Columns, needed)
	return p.stream(sort, columns)
}

// onlyNumbers reports whether a window is just row_number() OVER ().
func onlyNumbers(n *plan.Window) bool {
	return len(n.Partition)+len(n.Order) == 0 && len(n.Calls) == 1 && n.Calls[0].Function.Declared().Name == "row_number"
}

func (p *planner) window(n *plan.Window, needed plan.ColumnSet) operator.Stream {
	if onlyNumbers(n) {
		input := p.exactly(n.Input, needed.Filter(n.Input.Output()))
		return p.stream(&operator.Number{Input: input}, append(slices.Clip(input.Columns), n.Calls[0].Column))
	}
	in := keeping(n.Input, needed)
	op := &operator.Window{Partition: in.columns(n.Partition), Order: in.keys(n.Order), RankLimit: int(n.RankLimit)}
	bound := func(bound *plan.Bound) (key plan.Expr) {
		if bound.Kind == plan.ValueBound {
			key, bound.Value = in.column(plan.Cast(n.Order[0].Expr, bound.Value.Type())), in.column(bound.Value)
		}
		return key
	}
	var results []*plan.Column
	for _, call := range n.Calls {
		start, end := bound(&call.Frame.Start), bound(&call.Frame.End)
		call.AggregateCall, results = in.call(call.AggregateCall), append(results, call.Column)
		op.Calls = append(op.Calls, window.Call{WindowCall: call, StartKey: start, EndKey: end})
	}
	op.Input = p.compute(n.Input, in)
	var columns []*plan.Column
	columns, op.Keep = kept(op.Input.Columns, needed)
	return p.stream(op, append(columns, results...))
}

func (p *planner) join(n *plan.Join, needed plan.ColumnSet) operator.Stream {
	keys, rest := n.Keys()
	join := &operator.Join{Kind: n.Kind, Test: n.Test}
	if len(rest) > 0 {
		join.Residual = plan.And(rest...)
	}
	if n.Test != nil && len(n.Conditions) == 0 {
		key, ok := plan.AsJoinKey(n.Test, plan.SetOf(n.Left.Output()), plan.SetOf(n.Right.Output()))
		if ok && !key.NullsMatch {
			keys, join.Test, join.TestIsKey = []plan.JoinKey{key}, nil, true
		}
	}
	output := plan.SetOf(needed.Filter(n.Output()))
	carried := with(output, join.Residual, join.Test)
	left, right := keeping(n.Left, carried), keeping(n.Right, carried)
	for _, key := range keys {
		join.Keys = append(join.Keys,
			operator.Key{Left: left.index(key.Left), Right: right.index(key.Right), NullsMatch: key.NullsMatch})
	}
	join.Left, join.Right = p.compute(n.Left, left), p.compute(n.Right, right)
	for i, key := range keys {
		if sieve := new(operator.KeySieve); !n.Kind.KeepsLeft() && p.attach(sieve, key.Left, n.Left) {
			join.Keys[i].Sieve = sieve
		}
	}
	var fromLeft, fromRight []*plan.Column
	fromLeft, join.KeepLeft = kept(join.Left.Columns, output)
	fromRight, join.KeepRight = kept(join.Right.Columns, output)
	if n.Kind == plan.MarkJoin {
		fromRight = []*plan.Column{n.Mark}
	}
	return p.stream(join, append(fromLeft, fromRight...))
}
