package spill

import (
	"context"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Rows is a sequence of chunks, of which the first are on disk and the rest in memory.
type Rows struct {
	area   *Area
	chunks []*Chunk
	count  int
	memory *mem.Reservation

	onDisk    int   // chunks
	diskBytes int64 // of those
	sealed    int64 // the size of the chunks in memory, but the last
}

// Chunk is some rows that are kept together.
type Chunk struct {
	Rows  int
	batch *vector.Batch // nil on disk
	area  *Area
	at    extent
}

// Bytes returns about the memory that the chunk takes when it is loaded.
func (c *Chunk) Bytes() int64 {
	if c.batch == nil {
		return c.at.size
	}
	return c.batch.Size()
}

func (r *Rows) append(columns []types.Type, batch *vector.Batch, rows []uint32, most int) {
	last := len(r.chunks) - 1
	if resident := last >= r.onDisk; !resident || r.chunks[last].Rows+len(rows) > most {
		chunk := &Chunk{batch: vector.NewBatch(columns), area: r.area}
		for i := 0; i < len(columns) && resident; i++ {
			chunk.batch.Columns[i].Reserve(most)
		}
		r.sealed, r.chunks, last = r.residentBytes(), append(r.chunks, chunk), last+1
	}
	chunk := r.chunks[last]
	if vector.IsIdentity(rows, batch.Rows) {
		chunk.batch.AppendAll(batch)
	} else {
		chunk.batch.AppendRows(batch, rows)
	}
	chunk.Rows, r.count = chunk.batch.Rows, r.count+len(rows)
}

func (r *Rows) residentBytes() int64 {
	if r.onDisk == len(r.chunks) {
		return 0
	}
	return r.sealed + r.chunks[len(r.chunks)-1].Bytes()
}

func (r *Rows) spill(buffer []byte) (_ []byte, err error) {
	for _, chunk := range r.chunks[r.onDisk:] {
		buffer = chunk.batch.Serialize(buffer[:0])
		if chunk.at, err = r.area.write(buffer); err != nil {
			return nil, err
		}
		chunk.batch, r.onDisk, r.diskBytes = nil, r.onDisk+1, r.diskBytes+chunk.at.size
	}
	r.sealed = 0
	r.memory.Release()
	return buffer, nil
}

// Set is rows that several workers kept.
type Set []*Rows

// Count returns the number of rows.
func (s Set) Count() (count int) {
	for _, rows := range s {
		count += rows.count
	}
	return count
}

// Bytes returns about the memory that the rows take when they are all loaded.
func (s Set) Bytes() (bytes int64) {
	for _, rows := range s {
		bytes += rows.diskBytes + rows.residentBytes()
	}
	return bytes
}

// Resident reports whether all the rows are in memory.
func (s Set) Resident() bool {
	for _, rows := range s {
		if rows.onDisk > 0 {
			return false
		}
	}
	return true
}

// Chunks lists the chunks, each worker's in the order in which it kept them.
func (s Set) Chunks() (chunks []*Chunk) {
	for _, rows := range s {
		chunks = append(chunks, rows.chunks...)
	}
	return chunks
}

// Spill moves all the rows to disk.
func (s Set) Spill() (err error) {
	var buffer []byte
	for i := 0; i < len(s) && err == nil; i++ {
		buffer, err = s[i].spill(buffer)
	}
	return err
}

// Release forgets the rows, and frees their memory and their room on disk.
func (s Set) Release() {
	for _, rows := range s {
		for _, chunk := range rows.chunks[:rows.onDisk] {
			rows.area.release(chunk.at)
		}
		rows.memory.Release()
		*rows = Rows{area: rows.area, memory: rows.memory}
	}
}

// Reader loads chunks into buffers that it reuses. It is for one goroutine at a time.
type Reader struct {
	Columns []types.Type
	data    []byte
	batch   *vector.Batch
}

// Read returns a chunk's rows, flat. They must not be changed, and are borrowed until the next call.
func (r *Reader) Read(chunk *Chunk) (*vector.Batch, error) {
	if chunk.batch != nil {
		return chunk.batch, nil
	}
	r.data = vector.Sized(r.data, int(chunk.at.size))
	if r.batch == nil {
		r.batch = vector.NewBatch(r.Columns)
	}
	if err := chunk.area.read(chunk.at, r.data); err != nil {
		return nil, err
	}
	r.batch.Deserialize(r.data)
	return r.batch, nil
}

// Each lends the rows of each chunk in turn.
func (r *Reader) Each(ctx context.Context, chunks []*Chunk, use func(*vector.Batch) error) error {
	for i := 0; i < len(chunks) && ctx.Err() == nil; i++ {
		batch, err := r.Read(chunks[i])
		if err == nil {
			err = use(batch)
		}
		if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}
