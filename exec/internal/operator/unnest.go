package operator

import (
	"context"

	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Unnest gives the input's columns at Keep, an element of each list, and the elements' number.
type Unnest struct {
	Input Stream
	Keep  []int
	Lists []plan.Expr
	Outer bool
}

// Run implements pipeline.Operator.
func (u *Unnest) Run(ctx context.Context, to *pipeline.Sink) error {
	return u.Input.Run(ctx, to.After(func(next pipeline.Push) (pipeline.Push, error) {
		program, err := u.Input.compile(u.Lists)
		w := &unnester{
			Unnest: u, next: next, kept: picker{indexes: u.Keep}, lists: vector.NewBatch(plan.TypesOf(u.Lists)),
			numbers: vector.New(types.BigInt),
		}
		for _, list := range u.Lists {
			w.elements = append(w.elements, vector.New(list.Type().Element()))
		}
		part := picker{indexes: firstIndexes(len(u.Input.Columns))}
		return func(batch *vector.Batch) error {
			rest := vector.Identity(batch.Rows)
			return program.Each(batch, func(lists *vector.Batch) error {
				rows := rest[:lists.Rows]
				rest = rest[lists.Rows:]
				return w.spread(ctx, part.pick(batch, rows, lists.Rows == batch.Rows), lists)
			})
		}, err
	}))
}

type unnester struct {
	*Unnest
	next     pipeline.Push
	kept     picker
	lists    *vector.Batch
	owners   []uint32
	elements []*vector.Vector
	numbers  *vector.Vector
}

func (w *unnester) spread(ctx context.Context, batch, lists *vector.Batch) error {
	w.lists.Reset()
	w.lists.AppendAll(lists)
	for row := range batch.Rows {
		longest := 0
		for _, list := range w.lists.Columns {
			longest = max(longest, listLength(list, row))
		}
		for from, total := 0, max(longest, vector.Bit(w.Outer)); from < total; {
			to := min(total, from+w.Input.X.BatchRows-len(w.owners))
			w.add(row, from, to)
			from = to
			if longest == 0 {
				w.numbers.SetNull(w.numbers.Len() - 1)
			}
			if len(w.owners) == w.Input.X.BatchRows {
				if err := w.flush(ctx, batch); err != nil {
					return err
				}
			}
		}
	}
	return w.flush(ctx, batch)
}

func listLength(lists *vector.Vector, row int) int {
	if lists.IsNull(row) {
		return 0
	}
	return lists.Offsets()[row+1] - lists.Offsets()[row]
}

// add appends the elements in [from, to) of a row's lists.
func (w *unnester) add(row, from, to int) {
	for i, list := range w.lists.Columns {
		start, length := list.Offsets()[row], listLength(list, row)
		w.elements[i].AppendRange(list.Child(0), start+min(from, length), start+min(to, length))
		for range to - max(from, length) {
			w.elements[i].AppendNull()
		}
	}
	numbers := vector.Extend[int64](w.numbers, to-from)
	for i := range numbers {
		numbers[i], w.owners = int64(from+i+1), append(w.owners, uint32(row))
	}
}

func (w *unnester) flush(ctx context.Context, batch *vector.Batch) error {
	if err := context.Cause(ctx); err != nil || len(w.owners) == 0 {
		return err
	}
	out := w.kept.pick(batch, w.owners, false)
	out.Columns = append(append(out.Columns, w.elements...), w.numbers)
	err := w.next(out)
	for _, column := range out.Columns[len(w.Keep):] {
		column.Reset()
	}
	w.owners = w.owners[:0]
	return err
}
