package operator

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/expr"
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// aggregator feeds one aggregate call from batches of a stream.
type aggregator struct {
	function.Accumulator
	result types.Type
	args   picker // the arguments, and then the sort keys
	filter int    // the column that tells which rows count, or -1

	counted vector.Selection
	groups  []uint32
}

func newAggregator(call plan.AggregateCall, input Stream) (a *aggregator, err error) {
	a = &aggregator{result: call.Column.Type(), filter: -1}
	a.args.indexes = input.indexesOf(slices.Concat(call.Args, plan.SortExprs(call.Order)))
	if call.Filter != nil {
		a.filter = input.indexOf(call.Filter)
	}
	call.Args = plan.SubstituteAll(call.Args, input.Constants)
	a.Accumulator, err = NewAccumulator(call, input.X.Session)
	return a, err
}

// NewAccumulator returns an empty state for a call. It takes the call's arguments, followed by its sort keys.
func NewAccumulator(call plan.AggregateCall, session *function.Session) (function.Accumulator, error) {
	implementation := call.Function.(*function.Overload)
	description := expr.CallOf(call.Args, call.Column.Type(), session)
	if implementation.Accumulator != nil && !call.Distinct && len(call.Order) == 0 {
		return implementation.Accumulator(description)
	}
	return newCollector(call, implementation, description), nil
}

// add folds each row into its group, or into group 0 if groups is nil.
func (a *aggregator) add(batch *vector.Batch, groups []uint32) error {
	rows := vector.Identity(batch.Rows)
	if a.filter >= 0 {
		a.counted = expr.TrueRows(batch.Columns[a.filter], a.counted)
		rows = a.counted
		if groups != nil {
			a.groups = vector.Sized(a.groups, len(rows))
			vector.Gather(a.groups, groups, rows)
			groups = a.groups
		}
	}
	if len(rows) == 0 {
		return nil
	}
	args := a.args.pick(batch, rows, len(rows) == batch.Rows).Columns
	if groups == nil {
		return a.UpdateOne(0, len(rows), args)
	}
	return a.Update(groups, args)
}
