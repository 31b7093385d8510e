// Package unzstd decompresses the plain kind of zstd frame that Parquet writers make, as RFC 8878 defines it.
//
// Columns compress into very many short matches whose offsets repeat at random. The library branches on each repeat,
// and that was most of a scan's time. Whatever this package does not expect it declines, and leaves to the library,
// which is thus both its portable twin and the only judge of a corrupt page.
package unzstd

import (
	"bytes"
	"sync"

	"github.com/klauspost/compress/huff0"
)

// Slack is the spare capacity that the output needs, so that copies may go in whole registers.
const Slack = 32

const maxBlockSize = 128 << 10

var magic = []byte{0x28, 0xb5, 0x2f, 0xfd}

// The kinds of block, and of a block's literals.
const (
	raw = iota
	runLength
	compressed
	treeless
)

// decoder holds what one block of a frame leaves to the next.
type decoder struct {
	machine
	out        []byte // what is written so far
	size       int    // of the whole output
	huffman    huff0.Scratch
	hasHuffman bool
	hasTable   [fields]bool
	literals   [maxBlockSize + Slack]byte
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// Decompress fills exactly all of to from a single frame, or reports that it declines.
func Decompress(to, from []byte) bool {
	if !supported || cap(to)-len(to) < Slack {
		return false
	}
	d := decoders.Get().(*decoder)
	d.out, d.size, d.hasHuffman, d.hasTable, d.repeats = to[:0], len(to), false, [fields]bool{}, [3]int{1, 4, 8}
	filled := d.frame(&input{rest: from})
	d.out = nil
	decoders.Put(d)
	return filled
}

func (d *decoder) frame(in *input) bool {
	if !d.header(in) {
		return false
	}
	for last := false; !last; {
		header := in.number(3)
		last = header&1 == 1
		if !d.block(in, header>>1&3, header>>3) || in.short {
			return false
		}
	}
	return len(in.rest) == 0 && len(d.out) == d.size
}

// header accepts a frame that has neither a dictionary nor a checksum.
func (d *decoder) header(in *input) bool {
	const singleSegment, otherFlags = 0x20, 0x1f
	if !bytes.Equal(in.bytes(len(magic)), magic) {
		return false
	}
	flags := in.number(1)
	width := 1 << (flags >> 6)
	if flags&singleSegment == 0 {
		in.number(1) // the window, which is of no use where the whole output is in memory
		if width == 1 {
			return flags&otherFlags == 0
		}
	}
	size := in.number(width)
	if width == 2 {
		size += 256
	}
	return flags&otherFlags == 0 && size == d.size
}

func (d *decoder) block(in *input, kind, size int) bool {
	switch {
	case size > maxBlockSize:
		return false
	case kind == raw:
		return d.write(in.bytes(size))
	case kind == runLength:
		return d.write(d.repeat(byte(in.number(1)), size))
	case kind == compressed:
		body := &input{rest: in.bytes(size)}
		literals, ok := d.readLiterals(body)
		return ok && d.sequences(body, literals)
	}
	return false
}

func (d *decoder) write(b []byte) bool {
	if len(b) > d.size-len(d.out) {
		return false
	}
	d.out = append(d.out, b...)
	return true
}

// input reads forwards. Past its end it gives nothing, and remembers that it was too short.
type input struct {
	rest  []byte
	short bool
}

func (in *input) bytes(n int) (b []byte) {
	if n > len(in.rest) {
		in.rest, in.short = nil, true
		return nil
	}
	b, in.rest = in.rest[:n], in.rest[n:]
	return b
}

// number reads n little-endian bytes.
func (in *input) number(n int) (value int) {
	for i, b := range in.bytes(n) {
		value |= int(b) << (8 * i)
	}
	return value
}
