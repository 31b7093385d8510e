package operator

import (
	"context"

	"github.com/tarn-sql/tarn/exec/internal/hashtable"
	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/spill"
	"github.com/tarn-sql/tarn/storage/vector"
)

// groupTable is groups with their aggregates' states. It is for one goroutine at a time.
type groupTable struct {
	x      *pipeline.Execution
	groups *hashtable.Groups // nil if there are no keys, and so one group
	size   int
	calls  []*aggregator
	memory *mem.Reservation

	keys, mergedKeys picker
	numbers          []uint32
}

func (a *Aggregate) newTable() (*groupTable, error) {
	t := &groupTable{
		x: a.Input.X, size: 1, memory: a.Input.X.Memory.NewReservation(aggregatePurpose),
		keys: picker{indexes: a.Input.indexesOf(a.Keys)}, mergedKeys: picker{indexes: firstIndexes(len(a.Keys))},
	}
	if len(a.Keys) > 0 {
		t.groups, t.size = hashtable.NewGroups(plan.TypesOf(a.Keys)), 0
	}
	for _, call := range a.Calls {
		state, err := newAggregator(call, a.Input)
		if err != nil {
			return nil, err
		}
		state.Grow(t.size)
		t.calls = append(t.calls, state)
	}
	return t, nil
}

// reuse takes over the buffers of a table that is done with, if there is one.
func (t *groupTable) reuse(old *groupTable) {
	if old != nil {
		t.groups = old.groups
		t.groups.Reset()
	}
}

func (t *groupTable) release() { t.memory.Release() }

func (t *groupTable) seed(keys [][]types.Value) {
	for _, key := range keys {
		row := &vector.Batch{Rows: 1}
		for i, value := range key {
			row.Columns = append(row.Columns, vector.Of(t.groups.Keys().Columns[i].Type(), value))
		}
		t.number(row)
	}
}

// number returns the group of each row of keys, and adds the new ones.
func (t *groupTable) number(keys *vector.Batch) []uint32 {
	t.numbers = vector.Sized(t.numbers, keys.Rows)
	t.groups.Assign(keys.Columns, t.numbers)
	if t.groups.Len() > t.size {
		t.size = t.groups.Len()
		for _, call := range t.calls {
			call.Grow(t.size)
		}
	}
	return t.numbers
}

func (t *groupTable) add(batch *vector.Batch) error {
	var groups []uint32
	if t.groups != nil {
		groups = t.number(t.keys.whole(batch))
	}
	for _, call := range t.calls {
		if err := call.add(batch, groups); err != nil {
			return err
		}
	}
	return t.reserve()
}

func (t *groupTable) reserve() error {
	var size int64
	if t.groups != nil {
		size = t.groups.Size()
	}
	for _, call := range t.calls {
		size += call.Size()
	}
	return t.memory.Resize(size)
}

func (t *groupTable) all() someGroups { return someGroups{t, vector.Identity(t.size)} }

// drain adds kept rows, and releases them.
func (t *groupTable) drain(ctx context.Context, reader *spill.Reader, rows spill.Set) error {
	defer rows.Release()
	return reader.Each(ctx, rows.Chunks(), t.add)
}

// merge adds some groups of another table, which it only reads.
func (t *groupTable) merge(other *groupTable, groups vector.Selection) error {
	for from := 0; from < len(groups); from += t.x.BatchRows {
		part := groups[from:min(from+t.x.BatchRows, len(groups))]
		into := part
		if t.groups != nil {
			into = t.number(t.mergedKeys.pick(other.groups.Keys(), part, false))
		}
		for i, call := range t.calls {
			if err := call.Merge(other.calls[i].Accumulator, part, into); err != nil {
				return err
			}
		}
	}
	return t.reserve()
}

// push gives each group's keys and results.
func (t *groupTable) push(ctx context.Context, push pipeline.Push) error {
	keys, out := &vector.Batch{}, &vector.Batch{}
	if t.groups != nil {
		keys = t.groups.Keys()
	}
	for _, key := range keys.Columns {
		out.Columns = append(out.Columns, vector.New(key.Type()))
	}
	for _, call := range t.calls {
		out.Columns = append(out.Columns, vector.New(call.result))
	}
	for from := 0; from < t.size && ctx.Err() == nil; from += t.x.BatchRows {
		to := min(from+t.x.BatchRows, t.size)
		out.Reset()
		out.Rows = to - from
		for i, key := range keys.Columns {
			out.Columns[i].AppendRange(key, from, to)
		}
		for i, call := range t.calls {
			if err := call.Finish(from, to, out.Columns[len(keys.Columns)+i]); err != nil {
				return err
			}
		}
		if err := push(out); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}
