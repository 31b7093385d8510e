package textfile

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/objstore"
)

// lookBehind is read before a piece, so that the record that reaches into it seldom takes a second request.
const lookBehind = 4 << 10

// pieces divides a plain file into equal ranges of bytes, each with the records that end in it. A line break may be
// inside a record, so only the piece before can tell where those start. Pieces are fetched and parsed in parallel, and
// pass that one position along in between: nothing is guessed.
type pieces struct {
	file    *File
	bytes   int64
	locks   []sync.Mutex // held while a piece is fetched, so that the next one waits and does not fetch it too
	starts  []Position   // one more than there are pieces
	settled atomic.Int64 // how many pieces have set the start of the next
}

func newPieces(file *File, bytes int64) *pieces {
	count := (file.info.Size - file.Start.offset + bytes - 1) / bytes
	p := &pieces{file: file, bytes: bytes, locks: make([]sync.Mutex, count), starts: make([]Position, count+1)}
	p.starts[0] = file.Start
	return p
}

// piece yields the one block of a piece.
type piece struct {
	*pieces
	ctx    context.Context
	stored objstore.File
	index  int64
	done   bool
}

func (p *piece) next(memory *mem.Reservation) (Block, error) {
	if p.done {
		return Block{}, io.EOF
	}
	p.done = true
	p.locks[p.index].Lock()
	defer p.locks[p.index].Unlock()
	return p.load(p.index, memory)
}

// load is called with the piece's lock held.
func (p *piece) load(i int64, memory *mem.Reservation) (b Block, err error) {
	first, size := p.file.Start.offset, p.file.info.Size
	from, to := max(first, first+i*p.bytes-lookBehind), min(size, first+(i+1)*p.bytes)
	text, err := p.read(from, to, memory)
	if err != nil {
		return Block{}, err
	}
	for earlier := p.settled.Load(); earlier < i; earlier++ {
		if err := p.settle(earlier, memory); err != nil {
			return Block{}, err
		}
	}
	if start := p.starts[i].offset; start >= from {
		text = text[start-from:]
	} else if text, err = p.read(start, to, memory); err != nil {
		return Block{}, err
	}
	b = (Block{p.file.info.Path, p.starts[i], text})
	if to < size {
		b, err = b.Cut(p.file.Framing)
	}
	if err == nil && p.settled.Load() == i {
		p.starts[i+1] = b.Start.After(b.Text)
		p.settled.Add(1)
	}
	return b, err
}

// settle waits for the worker that is fetching an earlier piece or, if there is none, does so in its place.
func (p *piece) settle(i int64, memory *mem.Reservation) (err error) {
	p.locks[i].Lock()
	defer p.locks[i].Unlock()
	if p.settled.Load() == i {
		_, err = p.load(i, memory)
	}
	return err
}

func (p *piece) read(from, to int64, memory *mem.Reservation) ([]byte, error) {
	if err := memory.Resize(to - from + p.bytes); err != nil { // with room to settle another piece
		return nil, err
	}
	text := make([]byte, to-from)
	return text, p.stored.ReadAt(p.ctx, text, from)
}

func (p *piece) Close() { _ = p.stored.Close() } // it was only read
