package operator

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Number gives each row followed by a number of its own, from 1 and without gaps. Unlike a Window, it keeps no rows.
// The numbers follow the order of the rows wherever that can be seen; elsewhere the workers draw them as they come.
type Number struct{ Input Stream }

// Run implements pipeline.Operator.
func (n *Number) Run(ctx context.Context, to *pipeline.Sink) error {
	var drawn atomic.Int64
	if x := n.Input.X; n.Input.Ordered || to.Ordered() {
		return x.ProduceOne(ctx, to, func(ctx context.Context, push pipeline.Push) error {
			return n.Input.Run(ctx, x.InOrder(numbering(&drawn, push)))
		})
	}
	return n.Input.Run(ctx, to.After(func(next pipeline.Push) (pipeline.Push, error) { return numbering(&drawn, next), nil }))
}

func numbering(drawn *atomic.Int64, next pipeline.Push) pipeline.Push {
	column := vector.New(types.BigInt)
	return func(batch *vector.Batch) error {
		first := drawn.Add(int64(batch.Rows)) - int64(batch.Rows) + 1
		numbers := vector.Resize[int64](column, batch.Rows)
		for i := range numbers {
			numbers[i] = first + int64(i)
		}
		return next(&vector.Batch{Rows: batch.Rows, Columns: append(slices.Clip(batch.Columns), column)})
	}
}
