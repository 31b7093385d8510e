package operator

import (
	"context"

	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/storage/spill"
	"github.com/tarn-sql/tarn/storage/vector"
)

// groupShare is all that there is for some keys once the input has ended: groups in tables, and rows yet to aggregate.
type groupShare struct {
	by     radix // made the share
	groups []someGroups
	rows   spill.Set
}

// someGroups is groups of a table that is no longer changed.
type someGroups struct {
	table  *groupTable
	groups vector.Selection
}

// pushPartitions has each worker finish and give a partition at a time.
func (r *aggregateRun) pushPartitions(ctx context.Context, to *pipeline.Sink) error {
	var keepers []*spill.Keeper
	var tables []someGroups
	for _, w := range r.workers.Started() {
		tables = append(tables, w.table.all())
		if w.pending != nil {
			keepers = append(keepers, w.pending)
		}
	}
	rows, err := spill.Gather(keepers, partitions)
	if err != nil {
		return err
	}
	shares := r.shares(firstRadix, tables, rows)
	return r.Input.X.Produce(ctx, partitions, to, func(push pipeline.Push) (pipeline.Task, error) {
		f := &groupFinisher{Aggregate: r.Aggregate, reader: r.Input.newReader(), push: push}
		return func(ctx context.Context, part int) error {
			table := r.shared[part].table
			r.shared[part].table = nil
			return f.finish(ctx, shares[part], table)
		}, nil
	})
}

// shares divides groups as the rows were.
func (a *Aggregate) shares(by radix, tables []someGroups, rows []spill.Set) []groupShare {
	shares := make([]groupShare, by.parts())
	for part := range shares {
		shares[part] = groupShare{by: by, rows: rows[part]}
	}
	for _, some := range tables {
		keys := &picker{indexes: firstIndexes(len(a.Keys))}
		whole := len(some.groups) == some.table.size
		parts, _ := by.router(keys.indexes)(keys.pick(some.table.groups.Keys(), some.groups, whole)) // hashing cannot fail
		for part, found := range parts {
			vector.Gather(found, some.groups, found)
			shares[part].groups = append(shares[part].groups, someGroups{some.table, found})
		}
	}
	return shares
}

// groupFinisher is one worker's state for finishing shares.
type groupFinisher struct {
	*Aggregate
	reader *spill.Reader
	push   pipeline.Push
	last   *groupTable
}

// finish aggregates a share into a table, which it makes if that is nil, and gives the results.
func (f *groupFinisher) finish(ctx context.Context, share groupShare, table *groupTable) (err error) {
	if table != nil {
		defer table.release()
	}
	// If every row were a group of its own, the table would hold them again, in buffers that double.
	perRow := share.rows.Bytes()/int64(max(share.rows.Count(), 1))/2 + int64(32+16*len(f.Calls))
	if pieces := piecesOf(f.Input.X, share.rows, perRow); pieces > 1 && share.by.next(pieces).bits > 0 {
		if table != nil {
			share.groups = append(share.groups, table.all())
		}
		return f.finishApart(ctx, share, share.by.next(pieces))
	}
	if table == nil {
		if table, err = f.newTable(); err != nil {
			return err
		}
		table.reuse(f.last)
		defer table.release()
	}
	for _, some := range share.groups {
		if err := table.merge(some.table, some.groups); err != nil {
			return err
		}
	}
	if err := table.drain(ctx, f.reader, share.rows); err != nil {
		return err
	}
	f.last = table
	return table.push(ctx, f.push)
}

// finishApart divides a share and finishes the parts.
func (f *groupFinisher) finishApart(ctx context.Context, share groupShare, by radix) error {
	count := share.rows.Count()
	rows, err := f.Input.on(1).redivideByHash(ctx, share.rows, by, f.Input.indexesOf(f.Keys), aggregatePurpose)
	if err != nil {
		return err
	}
	for _, part := range f.shares(by, share.groups, rows) {
		part.by = by.spentIfSkewed(part.rows.Count(), count)
		if err := f.finish(ctx, part, nil); err != nil {
			return err
		}
	}
	return nil
}
