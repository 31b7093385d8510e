// Package physical turns an optimized logical plan into operators, and runs them. It decides which columns each
// operator carries and which scans get a sieve.
//
// Inside the package an error is a panic with a *sqlerr.Error, which Run recovers.
package physical

import (
	"context"
	"slices"

	"github.com/tarn-sql/tarn/exec/internal/operator"
	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/scan"
)

// Run pushes the rows of a plan, with the columns of its Output, into a sink.
// If profile is not nil, it gets what each of the plan's nodes does: it has them all once Run calls starting.
func Run(
	ctx context.Context, x *pipeline.Execution, root plan.Node, to *pipeline.Sink, profile Profile, starting func(),
) (err error) {
	defer sqlerr.Recover(&err)
	p := &planner{
		x: x, profile: profile, scans: map[*plan.Scan]*operator.Scan{},
		shared: map[*plan.Shared]*operator.Stored{}, work: map[*plan.WorkTable]*operator.Stored{},
	}
	operators := p.exactly(root, root.Output())
	starting()
	return operators.Run(ctx, to)
}

type planner struct {
	x       *pipeline.Execution
	profile Profile
	scans   map[*plan.Scan]*operator.Scan
	shared  map[*plan.Shared]*operator.Stored
	work    map[*plan.WorkTable]*operator.Stored
}

func (p *planner) stream(op pipeline.Operator, columns []*plan.Column) operator.Stream {
	return operator.Stream{Operator: op, Columns: columns, X: p.x}
}

// exactly returns n's rows with just the given columns, in that order.
func (p *planner) exactly(n plan.Node, columns []*plan.Column) operator.Stream {
	input := p.lower(n, plan.SetOf(columns))
	if !slices.Equal(input.Columns, columns) {
		input = p.stream(&operator.Project{Input: input, Exprs: plan.Exprs(columns)}, columns)
	}
	input.Ordered = plan.IsOrdered(n)
	return input
}

func (p *planner) lowerNode(n plan.Node, needed plan.ColumnSet) operator.Stream {
	switch n := n.(type) {
	case *plan.Scan:
		return p.scan(n, needed)
	case *plan.Values:
		return p.stream(&operator.Values{X: p.x, Types: plan.TypesOf(n.Columns), Rows: n.Rows}, n.Columns)
	case *plan.Filter:
		return p.filter(n, needed)
	case *plan.Project:
		wanted := slices.DeleteFunc(slices.Clone(n.Assignments), func(a plan.Assignment) bool { return !needed[a.Column] })
		return p.project(n.Input, wanted)
	case *plan.Join:
		return p.join(n, needed)
	case *plan.Aggregate:
		return p.aggregate(n)
	case *plan.Expand:
		return p.expand(n, needed)
	case *plan.Window:
		return p.window(n, needed)
	case *plan.Sort:
		return p.sort(n, needed)
	case *plan.Limit:
		input := p.lower(n.Input, needed)
		return p.stream(&operator.Limit{Input: input, Count: n.Count, Offset: n.Offset}, input.Columns)
	case *plan.Union:
		union := &operator.Union{}
		for _, arm := range n.Arms {
			union.Arms = append(union.Arms, p.exactly(arm, arm.Output()))
		}
		return p.stream(union, n.Columns)
	case *plan.Unnest:
		return p.unnest(n, needed)
	case *plan.SharedScan:
		if p.shared[n.Shared] == nil {
			p.shared[n.Shared] = &operator.Stored{Input: p.exactly(n.Shared.Input, n.Shared.Input.Output())}
		}
		return p.stream(&operator.StoredScan{Stored: p.shared[n.Shared], Keep: n.Indexes}, n.Columns)
	case *plan.Recursive:
		p.work[n.Work] = &operator.Stored{Input: p.exactly(n.Initial, n.Initial.Output())}
		step := p.exactly(n.Step, n.Step.Output())
		return p.stream(&operator.Recursive{Work: p.work[n.Work], Step: step, Distinct: n.Distinct}, n.Columns)
	}
	read := n.(*plan.WorkScan)
	return p.stream(&operator.StoredScan{Stored: p.work[read.Work], Keep: read.Indexes}, read.Columns)
}

// kept returns those of columns that are needed, and where they are.
func kept(columns []*plan.Column, needed plan.ColumnSet) (found []*plan.Column, indexes []int) {
	for i, column := range columns {
		if needed[column] {
			found, indexes = append(found, column), append(indexes, i)
		}
	}
	return found, indexes
}

// with returns the needed columns and those that some expressions use.
func with(needed plan.ColumnSet, exprs ...plan.Expr) plan.ColumnSet {
	more := plan.SetOf(plan.Used(exprs...))
	for column := range needed {
		more.Add(column)
	}
	return more
}

func (p *planner) scan(n *plan.Scan, needed plan.ColumnSet) operator.Stream {
	columns, keep := kept(n.Columns, needed)
	p.scans[n] = &operator.Scan{
		X: p.x, Source: n.Table.(scan.Source), Picked: n.Picked, Keep: keep,
		Filters: groupByColumn(n.Filters), Bounds: Bounds(n.Filters, n.Columns),
	}
	return p.stream(p.scans[n], columns)
}

// groupByColumn joins neighbouring conditions on one column, which then run together on its dictionary.
func groupByColumn(conditions []plan.Expr) []plan.Expr {
	var grouped []plan.Expr
	for from, to := 0, 0; from < len(conditions); from = to {
		used := plan.Used(conditions[from])
		for to++; to < len(conditions) && slices.Equal(plan.Used(conditions[to]), used); {
			to++
		}
		grouped = append(grouped, plan.And(conditions[from:to]...))
	}
	return grouped
}

func (p *planner) filter(n *plan.Filter, needed plan.ColumnSet) operator.Stream {
	input := p.lower(n.Input, with(needed, n.Conditions...))
	columns, keep := kept(input.Columns, needed)
	return p.stream(&operator.Filter{Input: input, Condition: plan.And(n.Conditions...), Keep: keep}, columns)
}

func (p *planner) project(n plan.Node, assignments []plan.Assignment) operator.Stream {
	exprs := plan.AssignedValues(assignments)
	input := p.lower(n, with(nil, exprs...))
	return p.stream(&operator.Project{Input: input, Exprs: exprs}, plan.Assigned(assignments))
}

func (p *planner) expand(n *plan.Expand, needed plan.ColumnSet) operator.Stream {
	input := p.lower(n.Input, with(needed, slices.Concat(n.Rows...)...))
	columns, _ := kept(input.Columns, needed)
	expand := &operator.Expand{Input: input}
	for _, row := range n.Rows {
		expand.Rows = append(expand.Rows, append(plan.Exprs(columns), row...))
	}
	return p.stream(expand, append(columns, n.Columns...))
}

func (p *planner) unnest(n *plan.Unnest, needed plan.ColumnSet) operator.Stream {
	lists, ordinality := plan.AssignedValues(n.Elements), n.Ordinality
	input := p.lower(n.Input, with(needed, lists...))
	columns, keep := kept(input.Columns, needed)
	if ordinality == nil {
		ordinality = plan.NewColumn("ordinality", types.BigInt)
	}
	columns = append(append(columns, plan.Assigned(n.Elements)...), ordinality)
	return p.stream(&operator.Unnest{Input: input, Keep: keep, Lists: lists, Outer: n.Outer}, columns)
}
