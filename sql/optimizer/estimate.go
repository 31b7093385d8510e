package optimizer

import (
	"context"
	"math"

	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/stats"
	"github.com/tarn-sql/tarn/sql/types"
)

// Guesses for what statistics do not tell.
const (
	equalityShare = 0.05
	unknownShare  = 0.3
	nullShare     = 0.05
	listLength    = 4
)

// estimator guesses row counts. It remembers each column's statistics from the scan that defines it.
type estimator struct {
	ctx     context.Context
	tables  map[plan.Table]stats.Table
	columns map[*plan.Column]columnEstimate
	known   map[plan.Node]float64
}

// columnEstimate describes a column before any filter.
type columnEstimate struct {
	tableRows float64
	distinct  float64
	counted   bool // whether distinct rests on statistics, and is not just tableRows
	low, high float64
	bounded   bool
}

func newEstimator(ctx context.Context) *estimator {
	return &estimator{
		ctx: ctx, tables: map[plan.Table]stats.Table{}, columns: map[*plan.Column]columnEstimate{},
		known: map[plan.Node]float64{},
	}
}

// forgetRows is for after a rewrite, which may have changed nodes in place.
func (e *estimator) forgetRows() { clear(e.known) }

func (e *estimator) table(table plan.Table) stats.Table {
	found, ok := e.tables[table]
	if !ok {
		var err error
		found, err = table.Statistics(e.ctx)
		sqlerr.Check(err)
		e.tables[table] = found
	}
	return found
}

func (e *estimator) rows(n plan.Node) float64 {
	rows, ok := e.known[n]
	if !ok {
		rows = min(max(e.compute(n), 1), math.MaxFloat32)
		e.known[n] = rows
	}
	return rows
}

func (e *estimator) compute(n plan.Node) float64 {
	var input float64
	for _, child := range plan.Inputs(n) {
		input += e.rows(*child)
	}
	switch n := n.(type) {
	case *plan.Scan:
		return e.scan(n) * e.share(n.Filters)
	case *plan.Values:
		return float64(len(n.Rows))
	case *plan.Filter:
		return input * e.share(n.Conditions)
	case *plan.Project:
		e.assign(n.Assignments, input)
	case *plan.Join:
		return e.join(n)
	case *plan.Aggregate:
		return e.groups(n, input)
	case *plan.Expand:
		return input * float64(len(n.Rows))
	case *plan.Unnest, *plan.Recursive:
		return input * listLength
	case *plan.Limit:
		if n.Count != plan.NoLimit {
			return min(input, float64(n.Count))
		}
	case *plan.Union:
		for i, column := range n.Arms[0].Output() {
			e.columns[n.Columns[i]] = e.of(column, input)
		}
	case *plan.SharedScan:
		rows := e.rows(n.Shared.Input)
		for column, source := range sharedColumns(n) {
			e.columns[column] = e.of(source, rows)
		}
		return rows
	}
	return input
}

// mostRows returns a bound on a node's rows that rests on no guess, or infinity.
func (e *estimator) mostRows(n plan.Node) float64 {
	switch n := n.(type) {
	case *plan.Scan:
		return float64(e.table(n.Table).Rows)
	case *plan.Values:
		return float64(len(n.Rows))
	case *plan.Filter, *plan.Project:
		return e.mostRows(*plan.Inputs(n)[0])
	case *plan.Aggregate:
		if len(n.Keys) == 0 {
			return 1
		}
	case *plan.Limit:
		if n.Count != plan.NoLimit {
			return float64(n.Count)
		}
	case *plan.Join:
		if n.Kind == plan.SingleJoin {
			return e.mostRows(n.Left)
		}
	}
	return math.Inf(1)
}

func (e *estimator) scan(scan *plan.Scan) float64 {
	table := e.table(scan.Table)
	rows := max(float64(table.Rows), 1)
	for i, column := range scan.Columns {
		estimate := columnEstimate{tableRows: rows, distinct: rows}
		if scan.Indexes[i] < len(table.Columns) {
			estimate.learn(table.Columns[scan.Indexes[i]], column.Type())
		}
		e.columns[column] = estimate
	}
	return rows
}

func (c *columnEstimate) learn(known stats.Column, t types.Type) {
	low, hasLow := asNumber(known.Min)
	high, hasHigh := asNumber(known.Max)
	c.low, c.high, c.bounded = low, high, hasLow && hasHigh && low <= high
	if c.bounded && !t.IsFloat() {
		c.distinct, c.counted = min(c.distinct, high-low+1), true
	}
	if known.Distinct > 0 {
		c.distinct, c.counted = min(c.distinct, float64(known.Distinct)), true
	}
}

// asNumber places a value on a line on which neighbouring values of an exact type are 1 apart.
func asNumber(v types.Value) (float64, bool) {
	switch layout := v.Type.Layout(); {
	case v.IsNull():
		return 0, false
	case v.Type.IsFloat():
		return v.Float(), !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0)
	default:
		return float64(v.Int()), layout == types.LayoutBool || layout == types.LayoutInt32 || layout == types.LayoutInt64
	}
}

// of describes an expression over so many rows. A function of one column has no more values than the column.
func (e *estimator) of(expr plan.Expr, rows float64) columnEstimate {
	used := plan.Used(expr)
	if len(used) == 0 {
		return columnEstimate{tableRows: rows, distinct: 1, counted: true}
	}
	estimate, ok := e.columns[used[0]]
	if !ok || len(used) > 1 {
		return columnEstimate{tableRows: rows, distinct: rows}
	}
	estimate.bounded = estimate.bounded && expr == used[0]
	return estimate
}

func (e *estimator) assign(assignments []plan.Assignment, rows float64) {
	for _, assignment := range assignments {
		e.columns[assignment.Column] = e.of(assignment.Expr, rows)
	}
}

func (e *estimator) groups(aggregate *plan.Aggregate, input float64) float64 {
	e.assign(aggregate.Keys, input)
	groups := 1.0
	for _, key := range aggregate.Keys {
		if estimate := e.columns[key.Column]; estimate.counted {
			groups *= estimate.distinct
		} else {
			groups *= max(estimate.distinct*unknownShare, 1)
		}
	}
	return min(groups, input)
}

func (e *estimator) join(join *plan.Join) float64 {
	left, right := e.rows(join.Left), e.rows(join.Right)
	keys, rest := join.Keys()
	matches := left * right * e.keyShare(keys, left, right) * e.share(rest)
	switch join.Kind {
	case plan.InnerJoin:
		return matches
	case plan.LeftJoin:
		return max(matches, left)
	case plan.RightJoin:
		return max(matches, right)
	case plan.FullJoin:
		return max(matches, left+right)
	case plan.SemiJoin:
		return min(matches, left)
	case plan.RightSemiJoin:
		return min(matches, right)
	case plan.AntiJoin:
		return left / 2
	case plan.RightAntiJoin:
		return right / 2
	}
	return left
}

// keyShare returns the share of all pairs of rows that agree in the keys. It takes the keys to refer to the smaller
// table, and a filter on that table to keep the values that the larger one uses.
func (e *estimator) keyShare(keys []plan.JoinKey, leftRows, rightRows float64) float64 {
	combinations, limit := 1.0, 1.0
	for _, key := range keys {
		small, large, smallRows := e.of(key.Left, leftRows), e.of(key.Right, rightRows), leftRows
		if large.tableRows < small.tableRows {
			small, large, smallRows = large, small, rightRows
		}
		combinations *= max(min(small.distinct, large.distinct), min(small.distinct, smallRows))
		limit = max(limit, small.tableRows)
	}
	return 1 / min(combinations, limit)
}
