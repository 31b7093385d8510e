package operator

import (
	"context"
	"math"
	"slices"

	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/spill"
	"github.com/tarn-sql/tarn/storage/vector"
)

// maxHeldRows is the most rows that one sort or join can number in memory.
const maxHeldRows = math.MaxInt32

// newKeeper returns a keeper for rows of the stream.
func (s Stream) newKeeper(parts int, purpose string) *spill.Keeper {
	return s.X.Spill.NewKeeper(s.X.Memory, s.types(), parts, purpose)
}

func (s Stream) newReader() *spill.Reader { return &spill.Reader{Columns: s.types()} }

// on returns the stream as so many workers work on it.
func (s Stream) on(workers int) Stream {
	x := *s.X
	x.Workers, s.X = workers, &x
	return s
}

// collect runs the stream to its end, and returns its rows as the workers kept them.
func (s Stream) collect(ctx context.Context, purpose string) (spill.Set, error) {
	parts, err := s.divide(ctx, 1, nil, purpose)
	if err != nil {
		return nil, err
	}
	return parts[0], nil
}

// replay returns a stream of rows that were kept from s.
func (s Stream) replay(chunks []*spill.Chunk) Stream {
	s.Operator = &chunkScan{Stream: s, chunks: chunks, keep: firstIndexes(len(s.Columns))}
	return s
}

// chunkScan gives the columns at keep of kept rows.
type chunkScan struct {
	Stream
	chunks []*spill.Chunk
	keep   []int
}

func (s *chunkScan) Run(ctx context.Context, to *pipeline.Sink) error {
	return s.X.Produce(ctx, len(s.chunks), to, func(push pipeline.Push) (pipeline.Task, error) {
		reader, part := s.newReader(), &picker{indexes: s.keep}
		return func(ctx context.Context, piece int) error {
			return pushChunks(ctx, s.X, reader, part, s.chunks[piece:piece+1], push)
		}, nil
	})
}

func pushChunks(
	ctx context.Context, x *pipeline.Execution, reader *spill.Reader, part *picker, chunks []*spill.Chunk, push pipeline.Push,
) error {
	return reader.Each(ctx, chunks, func(rows *vector.Batch) error {
		x.Memory.KeepTurn()
		if rows.Rows <= x.BatchRows {
			return push(part.whole(rows))
		}
		return pushRows(ctx, x, part, rows, vector.Identity(rows.Rows), push)
	})
}

// fitsAtOnce reports whether kept rows can be worked on together, if that takes so much more memory for each.
func fitsAtOnce(x *pipeline.Execution, rows spill.Set, bytesPerRow int64) bool {
	more := int64(rows.Count()) * bytesPerRow
	return rows.Count() == 0 || rows.Resident() && rows.Count() <= maxHeldRows &&
		(x.Memory.CanSpare(more) || rows.Bytes()+more <= x.Spill.Allowance())
}

// piecesOf returns into how many pieces to divide kept rows so that one worker can hold each, with that much more memory.
func piecesOf(x *pipeline.Execution, rows spill.Set, bytesPerRow int64) int {
	return x.Spill.Pieces(rows.Count(), rows.Bytes()+int64(rows.Count())*bytesPerRow)
}

// take moves kept rows of the stream into one batch, as load makes it.
func (s Stream) take(ctx context.Context, rows spill.Set, memory *mem.Reservation) (*vector.Batch, error) {
	defer rows.Release()
	chunks := rows.Chunks()
	if !rows.Resident() {
		return s.load(ctx, chunks, memory)
	}
	var batches []*vector.Batch
	if err := s.newReader().Each(ctx, chunks, func(batch *vector.Batch) error {
		batches = append(batches, batch)
		return nil
	}); err != nil {
		return nil, err
	}
	all := vector.NewBatch(s.types())
	all.Rows = rows.Count()
	if len(batches) == 1 {
		all = batches[0]
	} else if err := s.X.Each(ctx, len(all.Columns), func(_ context.Context, i int) error {
		column, bytes := all.Columns[i], 0
		for _, batch := range batches {
			bytes += len(batch.Columns[i].Buffer())
		}
		column.Reserve(all.Rows + 1)
		column.SetBuffer(slices.Grow(column.Buffer(), bytes))
		for _, batch := range batches {
			column.AppendAll(batch.Columns[i])
			batch.Columns[i] = nil // so that only the columns being copied exist twice
		}
		return nil
	}); err != nil {
		return nil, err
	}
	rows.Release()
	return all, memory.Grow(all.Size())
}

// load copies chunks into a new batch, with room for one more row, and adds its size to memory.
func (s Stream) load(ctx context.Context, chunks []*spill.Chunk, memory *mem.Reservation) (*vector.Batch, error) {
	all, rows, before := vector.NewBatch(s.types()), 0, memory.Size()
	for _, chunk := range chunks {
		rows += chunk.Rows
	}
	if rows > maxHeldRows {
		return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "a sort or join cannot hold more than %d rows at once", maxHeldRows)
	}
	for _, column := range all.Columns {
		column.Reserve(rows + 1)
	}
	return all, s.newReader().Each(ctx, chunks, func(batch *vector.Batch) error {
		all.AppendAll(batch)
		return memory.Resize(before + all.Size())
	})
}

// pushRows pushes the given rows of a batch that is larger than a batch should be.
func pushRows(ctx context.Context, x *pipeline.Execution, part *picker, all *vector.Batch, rows []uint32, push pipeline.Push) error {
	for from := 0; from < len(rows) && ctx.Err() == nil; from += x.BatchRows {
		if err := push(part.pick(all, rows[from:min(from+x.BatchRows, len(rows))], false)); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// rowRange returns, in buffer, the rows in [from, to).
func rowRange(buffer []uint32, from, to int) vector.Selection {
	rows := vector.Sized(buffer, to-from)
	for i := range rows {
		rows[i] = uint32(from + i)
	}
	return rows
}
