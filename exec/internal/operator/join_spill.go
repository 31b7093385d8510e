package operator

import (
	"context"

	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/storage/spill"
	"github.com/tarn-sql/tarn/storage/vector"
)

// joinShare is the rows of both sides for some keys.
type joinShare struct {
	by          radix // made the share
	left, right spill.Set
}

// carried is what a share's left rows have found in the blocks of right rows so far.
type carried struct {
	matched, unknown vector.Bitmap
	row              int // the first of the next batch
	// last says that no block follows, so that a row without a match has none at all.
	last bool
}

// runInShares joins a right side that does not fit. It divides both sides by key, and each worker joins a share alone.
func (j *Join) runInShares(ctx context.Context, right spill.Set, to *pipeline.Sink) error {
	x, summary := j.Left.X, rightSummary{rows: right.Count()}
	for _, key := range j.Keys {
		if key.Sieve != nil {
			key.Sieve.present = nil
		}
	}
	if j.TestIsKey {
		if err := j.Right.newReader().Each(ctx, right.Chunks(), func(batch *vector.Batch) error {
			summary.nullKeys += batch.Columns[j.Keys[0].Right].NullCount()
			return nil
		}); err != nil {
			return err
		}
	}
	by := radix{}.next(max(piecesOf(x, right, joinBytesPerRow), x.Workers))
	shares, err := j.divide(ctx, j.Left, right, by)
	if err != nil {
		return err
	}
	return x.Produce(ctx, len(shares), to, func(push pipeline.Push) (pipeline.Task, error) {
		alone := *j
		alone.Left, alone.Right = j.Left.on(1), j.Right.on(1)
		return func(ctx context.Context, piece int) error { return alone.joinShare(ctx, shares[piece], summary, push) }, nil
	})
}

func (j *Join) divide(ctx context.Context, left Stream, right spill.Set, by radix) ([]joinShare, error) {
	var leftKeys, rightKeys []int
	for _, key := range j.Keys {
		leftKeys, rightKeys = append(leftKeys, key.Left), append(rightKeys, key.Right)
	}
	rights, err := j.Right.redivideByHash(ctx, right, by, rightKeys, joinPurpose)
	if err != nil {
		return nil, err
	}
	lefts, err := left.divideByHash(ctx, by, leftKeys, joinPurpose)
	shares := make([]joinShare, len(lefts))
	for part := range lefts {
		shares[part] = joinShare{by: by, left: lefts[part], right: rights[part]}
	}
	return shares, err
}

// joinShare divides a share further while that makes it smaller.
func (j *Join) joinShare(ctx context.Context, share joinShare, summary rightSummary, push pipeline.Push) error {
	defer share.left.Release()
	defer share.right.Release()
	count, pieces := share.right.Count(), piecesOf(j.Left.X, share.right, joinBytesPerRow)
	if count == 0 && !j.Kind.KeepsLeft() || share.left.Count() == 0 && !j.Kind.KeepsRight() {
		return nil
	}
	if pieces <= 2 || share.by.next(pieces).bits == 0 {
		return j.joinBlocks(ctx, share, summary, push)
	}
	parts, err := j.divide(ctx, j.Left.replay(share.left.Chunks()), share.right, share.by.next(pieces))
	share.left.Release()
	for i := 0; i < len(parts) && err == nil; i++ {
		parts[i].by = parts[i].by.spentIfSkewed(parts[i].right.Count(), count)
		err = j.joinShare(ctx, parts[i], summary, push)
	}
	return err
}

// joinBlocks loads as many right rows at a time as fit, which is mostly all, and streams the left ones past them.
func (j *Join) joinBlocks(ctx context.Context, share joinShare, summary rightSummary, push pipeline.Push) error {
	memory := j.Left.X.Memory.NewReservation(joinPurpose)
	defer memory.Release()
	var carry *carried
	chunks := share.right.Chunks()
	if j.blockLength(chunks) < len(chunks) {
		if err := memory.Resize(int64(share.left.Count()) / 4); err != nil {
			return err
		}
		carry = &carried{matched: vector.NewBitmap(share.left.Count()), unknown: vector.NewBitmap(share.left.Count())}
	}
	for {
		block := chunks[:j.blockLength(chunks)]
		chunks = chunks[len(block):]
		if carry != nil {
			carry.row, carry.last = 0, len(chunks) == 0
		}
		if err := j.joinBlock(ctx, share.left, block, summary, carry, push); err != nil || len(chunks) == 0 {
			return err
		}
	}
}

func (j *Join) blockLength(chunks []*spill.Chunk) int {
	rows, bytes := 0, int64(0)
	for i, chunk := range chunks {
		rows, bytes = rows+chunk.Rows, bytes+chunk.Bytes()+int64(chunk.Rows)*joinBytesPerRow
		if i > 0 && j.Left.X.Spill.Pieces(rows, bytes) > 1 {
			return i
		}
	}
	return len(chunks)
}

func (j *Join) joinBlock(
	ctx context.Context, left spill.Set, right []*spill.Chunk, summary rightSummary, carry *carried, push pipeline.Push,
) error {
	x := j.Left.X
	memory := x.Memory.NewReservation(joinPurpose)
	defer memory.Release()
	rows, err := j.Right.load(ctx, right, memory)
	if err != nil {
		return err
	}
	build, err := j.build(ctx, rows, memory)
	if err != nil {
		return err
	}
	build.whole, build.carry = summary, carry
	return j.probeAll(ctx, j.Left.replay(left.Chunks()), build, x.NewSink(func(int) (pipeline.Push, error) { return push, nil }))
}

// restore starts a batch of left rows with what they found before.
func (c *carried) restore(matched, unknown []bool) {
	for i := range matched {
		matched[i], unknown[i] = c.matched.Has(c.row+i), c.unknown.Has(c.row+i)
	}
}

// save ends a batch.
func (c *carried) save(matched, unknown []bool) {
	for i := range matched {
		if matched[i] {
			c.matched.Set(c.row + i)
		}
		if unknown[i] {
			c.unknown.Set(c.row + i)
		}
	}
	c.row += len(matched)
}
