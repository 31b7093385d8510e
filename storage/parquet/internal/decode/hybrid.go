package decode

import (
	"encoding/binary"
	"errors"
	"math"
)

var errRange = errors.New("a dictionary code or level is out of range")

// Hybrid reads the runs of repeated and of bit-packed values in which Parquet stores levels and dictionary codes.
type Hybrid struct {
	width int
	limit uint32
	rest  []byte // what follows the current run

	left   int    // values of the current run
	value  uint32 // what it repeats
	packed []byte // or, unless nil, its bits and all that follows them
	index  int    // of its next value in packed
}

// NewHybrid reads values of width bits, at most 32. A value that is not below limit is an error.
func NewHybrid(data []byte, width int, limit uint32) Hybrid {
	return Hybrid{width: width, limit: limit, rest: data}
}

// NewCodes reads a data page's codes into a dictionary of the given size.
func NewCodes(data []byte, entries int) (Hybrid, error) {
	if len(data) == 0 {
		return Hybrid{}, nil // a page of NULLs need not state a width
	}
	if data[0] > 32 {
		return Hybrid{}, errRange
	}
	return NewHybrid(data[1:], int(data[0]), uint32(entries)), nil
}

// CutPrefixed splits off the runs at the start of data that follow their own four-byte size.
func CutPrefixed(data []byte) (runs, rest []byte, err error) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, ErrShort
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

func (h *Hybrid) nextRun() error {
	header, size := binary.Uvarint(h.rest)
	if size <= 0 || header > math.MaxUint32 {
		return ErrShort
	}
	body, count := h.rest[size:], int(header>>1)
	if header&1 == 0 {
		if size = (h.width + 7) / 8; size > len(body) {
			return ErrShort
		}
		h.left, h.value, h.packed, h.rest = count, uint32(bitsAt(body, 0, 8*size)), nil, body[size:]
		if count > 0 && h.value >= h.limit {
			return errRange
		}
		return nil
	}
	h.left, size = count*groupSize, count*h.width
	if size > len(body) { // some writers leave out the padding of the last run
		h.left, size = len(body)*8/h.width, len(body)
	}
	h.packed, h.index, h.rest = body, 0, body[size:]
	return nil
}

func (h *Hybrid) advance(n int) { h.left, h.index = h.left-n, h.index+n }

func (h *Hybrid) packedAt(index int) uint32 {
	bit := index * h.width
	return uint32(wordAt(h.packed, bit>>3)>>(bit&7)) & (1<<h.width - 1)
}

// Read fills out with the next values.
func (h *Hybrid) Read(out []uint32) error {
	var highest uint32
	for len(out) > 0 {
		if h.left == 0 {
			written, consumed, high := readWholeRuns(out, h.rest, h.width)
			out, h.rest, highest = out[written:], h.rest[consumed:], max(highest, high)
			if err := h.nextRun(); err != nil {
				return err
			}
		}
		n := min(h.left, len(out))
		if h.packed == nil {
			fill(out[:n], h.value)
		} else {
			highest = max(highest, h.unpack(out[:n]))
		}
		h.advance(n)
		out = out[n:]
		if highest >= h.limit {
			return errRange
		}
	}
	return nil
}

func (h *Hybrid) unpack(out []uint32) (highest uint32) {
	index := h.index
	for ; index%groupSize != 0 && len(out) > 0; index, out = index+1, out[1:] {
		out[0] = h.packedAt(index)
		highest = max(highest, out[0])
	}
	return max(highest, unpack(out, h.packed[index/groupSize*h.width:], h.width))
}

// Skip passes over n values without unpacking them.
func (h *Hybrid) Skip(n int) error {
	for n > h.left {
		n -= h.left
		if err := h.nextRun(); err != nil {
			return err
		}
	}
	h.advance(n)
	return nil
}

// Pick fills out with the values at the given ascending distances, and stops after the last of them.
func (h *Hybrid) Pick(out, picks []uint32) error {
	passed := 0
	for i, pick := range picks {
		for int(pick)-passed >= h.left {
			passed += h.left
			if err := h.nextRun(); err != nil {
				return err
			}
		}
		out[i] = h.value
		if h.packed != nil {
			if out[i] = h.packedAt(h.index + int(pick) - passed); out[i] >= h.limit {
				return errRange
			}
		}
	}
	if len(picks) > 0 {
		h.advance(int(picks[len(picks)-1]) + 1 - passed)
	}
	return nil
}

// Repeats reports whether the next n values are one run of the given value.
func (h Hybrid) Repeats(value uint32, n int) bool {
	return (h.left > 0 || h.nextRun() == nil) && h.packed == nil && h.value == value && h.left >= n
}

// ReadBits appends the next n values, which are one bit wide.
func (h *Hybrid) ReadBits(out *Bits, n int) error {
	const chunk = 56 // what one load yields wherever it starts
	for n > 0 {
		if h.left == 0 {
			if n = h.readShortRuns(out, n); n == 0 {
				break
			}
			if err := h.nextRun(); err != nil {
				return err
			}
		}
		count := min(h.left, n)
		if h.packed == nil {
			out.AppendRun(h.value != 0, count)
		} else {
			for done := 0; done < count; done += chunk {
				size := min(chunk, count-done)
				out.Append(bitsAt(h.packed, h.index+done, size), size)
			}
		}
		h.advance(count)
		n -= count
	}
	return nil
}

// readShortRuns appends whole runs of one-bit values for as long as each lies within a word, as they do where NULLs
// are scattered. It returns how many of the n values are still wanted.
func (h *Hybrid) readShortRuns(out *Bits, n int) int {
	rest, words, length := h.rest, out.words, uint(out.length)
	pending, end := words[length>>6], length+uint(n)
	for len(rest) >= 8 {
		loaded := binary.LittleEndian.Uint64(rest)
		count, size, word := uint(loaded&0xff)>>1, uint(2), -(loaded >> 8 & 1)
		if loaded&1 != 0 {
			count, size, word = count*groupSize, 1+count, loaded>>8
		} else if loaded&0xfe00 != 0 {
			break
		}
		if count >= 64 || length+count > end {
			break
		}
		word &= 1<<(count&63) - 1
		pending |= word << (length & 63)
		words[length>>6] = pending
		if spilled := word >> 1 >> (^length & 63); length&63+count >= 64 {
			pending = spilled
		}
		rest, length = rest[size:], length+count
	}
	h.rest, words[length>>6], out.length = rest, pending, int(length)
	return int(end - length)
}

// ReadLevels fills out with the next values, whose limit is at most 256.
func (h *Hybrid) ReadLevels(out []uint8) error {
	var wide [1024]uint32
	for len(out) > 0 {
		n := min(len(out), len(wide))
		if err := h.Read(wide[:n]); err != nil {
			return err
		}
		for i, level := range wide[:n] {
			out[i] = uint8(level)
		}
		out = out[n:]
	}
	return nil
}
