package physical

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/internal/operator"
	"github.com/tarn-sql/tarn/sql/plan"
)

// inputs gathers what an operator that keeps rows needs of each, so that it is computed once, beforehand,
// and nothing else is kept.
type inputs struct {
	assignments []plan.Assignment
	// draws are volatile conditions that several assignments use, and so are computed before them.
	draws []plan.Assignment
}

// keeping starts with those of n's columns that are needed.
func keeping(n plan.Node, needed plan.ColumnSet) *inputs {
	in := &inputs{}
	for _, column := range needed.Filter(n.Output()) {
		in.column(column)
	}
	return in
}

// column returns the column that will hold e, or nil for nil.
func (in *inputs) column(e plan.Expr) plan.Expr {
	if e == nil {
		return nil
	}
	index := slices.IndexFunc(in.assignments, func(a plan.Assignment) bool { return plan.Equal(a.Expr, e) })
	if index < 0 {
		index, in.assignments = len(in.assignments), append(in.assignments, plan.Assign("input", e))
	}
	return in.assignments[index].Column
}

func (in *inputs) index(e plan.Expr) int {
	column := in.column(e)
	return slices.IndexFunc(in.assignments, func(a plan.Assignment) bool { return a.Column == column })
}

func (in *inputs) columns(exprs []plan.Expr) []plan.Expr {
	columns := make([]plan.Expr, len(exprs))
	for i, e := range exprs {
		columns[i] = in.column(e)
	}
	return columns
}

func (in *inputs) keys(keys []plan.SortKey) []plan.SortKey {
	keys = slices.Clone(keys)
	for i := range keys {
		keys[i].Expr = in.column(keys[i].Expr)
	}
	return keys
}

func (in *inputs) call(call plan.AggregateCall) plan.AggregateCall {
	if plan.IsVolatile(call.Filter) {
		draw := plan.Assign("filter", call.Filter)
		in.draws, call.Filter = append(in.draws, draw), draw.Column
	}
	args, order := slices.Clone(call.Args), slices.Clone(call.Order)
	for i := range args {
		args[i] = call.Guarded(args[i])
	}
	for i := range order {
		order[i].Expr = call.Guarded(order[i].Expr)
	}
	call.Args, call.Filter, call.Order = in.columns(args), in.column(call.Filter), in.keys(order)
	return call
}

// compute returns the gathered columns of n's rows.
func (p *planner) compute(n plan.Node, in *inputs) operator.Stream {
	if len(in.draws) > 0 {
		n = plan.Extend(n, in.draws...)
	}
	stream := p.project(n, in.assignments)
	stream.Constants, stream.Ordered = plan.Mapping{}, plan.IsOrdered(n)
	for _, assignment := range in.assignments {
		if _, ok := assignment.Expr.(*plan.Constant); ok {
			stream.Constants[assignment.Column] = assignment.Expr
		}
	}
	return stream
}
