package operator

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/internal/order"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// collector is the accumulator of every aggregate that must see a group's rows together: one that has DISTINCT or
// ORDER BY, or is Collected. It keeps the rows, and runs the function when asked for results.
type collector struct {
	call           plan.AggregateCall
	implementation *function.Overload
	description    function.Call

	kept []plan.Expr // the arguments and sort keys, each once, but for constants
	from picker      // picks those from all
	rows *groupedRows
	// repeats is set for DISTINCT.
	repeats *repeatFilter
}

func newCollector(call plan.AggregateCall, implementation *function.Overload, description function.Call) *collector {
	c := &collector{call: call, implementation: implementation, description: description}
	for i, e := range slices.Concat(call.Args, plan.SortExprs(call.Order)) {
		if _, constant := e.(*plan.Constant); !constant && plan.IndexOf(c.kept, e) < 0 {
			c.kept, c.from.indexes = append(c.kept, e), append(c.from.indexes, i)
		}
	}
	c.rows = newGroupedRows(plan.TypesOf(c.kept))
	if call.Distinct {
		c.repeats = newRepeatFilter(plan.TypesOf(c.kept))
	}
	return c
}

func (c *collector) Grow(groups int) { c.rows.grow(groups) }

func (c *collector) Size() int64 {
	if c.repeats != nil {
		return c.rows.size() + c.repeats.size()
	}
	return c.rows.size()
}

func (c *collector) Update(groups []uint32, args []*vector.Vector) error {
	rows := c.from.whole(&vector.Batch{Rows: len(groups), Columns: args})
	if c.repeats != nil {
		groups, rows = c.repeats.thin(groups, rows, c.rows.size())
	}
	c.rows.add(groups, rows)
	return nil
}

func (c *collector) UpdateOne(group uint32, rows int, args []*vector.Vector) error {
	return c.Update(slices.Repeat([]uint32{group}, rows), args)
}

func (c *collector) Merge(other function.Accumulator, from, into []uint32) error {
	c.rows.merge(other.(*collector).rows, from, into)
	if c.repeats != nil {
		c.repeats.missed = true
	}
	return nil
}

// Finish works on a block's worth of groups at a time. A few groups may hold most of a table, so those share the cores.
func (c *collector) Finish(from, to int, out *vector.Vector) error {
	c.rows.seal()
	var pieces errgroup.Group
	var results []*vector.Vector
	pieces.SetLimit(runtime.GOMAXPROCS(0))
	for group := from; group < to; {
		var runs []run
		var ends []int
		for rows := 0; group < to && rows < blockRows; group++ {
			start := len(runs)
			runs = c.rows.runsOf(runs, uint32(group))
			rows += rowsIn(runs[start:])
			ends = append(ends, rows)
		}
		result := vector.New(out.Type())
		results = append(results, result)
		pieces.Go(func() (err error) {
			defer sqlerr.Recover(&err)
			return c.compute(c.rows.gather(runs), ends, result)
		})
	}
	if err := pieces.Wait(); err != nil {
		return err
	}
	for _, result := range results {
		out.AppendAll(result)
	}
	return nil
}

// compute gives the results of the groups that end at the given rows.
func (c *collector) compute(rows *vector.Batch, ends []int, out *vector.Vector) (err error) {
	if c.repeats != nil && c.repeats.missed {
		if rows, err = withoutRepeats(rows, ends); err != nil {
			return err
		}
	}
	var picks []uint32
	if len(c.call.Order) > 0 {
		keys := orderKeys(c.columns(rows, plan.SortExprs(c.call.Order)), c.call.Order)
		if len(ends) > 1 {
			keys = slices.Insert(keys, 0, order.Key{Column: numbersOf(groupsEnding(ends))})
		}
		sorted, err := order.Sort(context.Background(), keys, rows.Rows, min(1+rows.Rows/blockRows, runtime.GOMAXPROCS(0)))
		if err != nil {
			return err
		}
		picks = sorted.Rows
	}
	lists, args := make([]*vector.Vector, len(c.call.Args)), c.columns(rows, c.call.Args)
	for i, column := range args {
		lists[i] = vector.New(types.List(column.Type()))
		args[i] = lists[i].Child(0)
		if picks == nil || column.IsConstant() {
			args[i].AppendAll(column)
		} else {
			args[i].AppendRows(column, picks)
		}
		copy(lists[i].ExtendOffsets(len(ends)), ends)
	}
	if c.implementation.Collected == nil {
		return c.accumulate(args, ends, out)
	}
	kernel, err := c.implementation.Collected(c.description)
	if err != nil {
		return err
	}
	return kernel(lists, len(ends), out)
}

func (c *collector) accumulate(args []*vector.Vector, ends []int, out *vector.Vector) error {
	state, err := c.implementation.Accumulator(c.description)
	if err != nil {
		return err
	}
	state.Grow(len(ends))
	if groups := groupsEnding(ends); len(groups) > 0 {
		if err := state.Update(groups, args); err != nil {
			return err
		}
	}
	return state.Finish(0, len(ends), out)
}

// columns returns the values of arguments or sort keys for the kept rows.
func (c *collector) columns(rows *vector.Batch, exprs []plan.Expr) []*vector.Vector {
	columns := make([]*vector.Vector, len(exprs))
	for i, e := range exprs {
		if value, constant := plan.ValueOf(e); constant {
			columns[i] = vector.New(e.Type())
			columns[i].SetConstant(vector.Of(e.Type(), value), rows.Rows)
		} else {
			columns[i] = rows.Columns[plan.IndexOf(c.kept, e)]
		}
	}
	return columns
}

// groupsEnding returns the group of each row, given where each group ends.
func groupsEnding(ends []int) (groups []uint32) {
	for group, end := range ends {
		for groups = slices.Grow(groups, end-len(groups)); len(groups) < end; {
			groups = append(groups, uint32(group))
		}
	}
	return groups
}

func numbersOf(groups []uint32) *vector.Vector {
	column := vector.New(types.Integer)
	numbers := vector.Resize[int32](column, len(groups))
	for i, group := range groups {
		numbers[i] = int32(group)
	}
	return column
}
