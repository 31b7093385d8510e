package decode

import (
	"encoding/binary"
	"errors"
	"math"
)

var errDelta = errors.New("malformed delta encoding")

// readDeltas fills out, which is not empty, from DELTA_BINARY_PACKED data, and returns what follows it.
func readDeltas[T int32 | int64](out []T, data []byte) ([]byte, error) {
	s := stream{data: data}
	blockSize, miniblocks, count, last := s.unsigned(), s.unsigned(), s.unsigned(), T(s.signed())
	if miniblocks == 0 || blockSize > math.MaxInt32 || blockSize < miniblocks || blockSize%miniblocks != 0 ||
		blockSize/miniblocks%groupSize != 0 || count != uint64(len(out)) {
		return nil, errDelta
	}
	miniblockSize := int(blockSize / miniblocks)
	out[0], out = last, out[1:]
	for len(out) > 0 && s.err == nil {
		least := T(s.signed())
		for _, width := range s.take(miniblocks) {
			n := min(miniblockSize, len(out))
			if n == 0 {
				break // the widths of unused miniblocks are arbitrary
			}
			if width > 64 || n*int(width) > 8*len(s.data) {
				return nil, errDelta
			}
			last = addDeltas(out[:n], s.data, int(width), last, least)
			out, s.data = out[n:], s.data[min(len(s.data), miniblockSize/8*int(width)):]
		}
	}
	return s.data, s.err
}

func addDeltas[T int32 | int64](out []T, data []byte, width int, last, least T) T {
	if width > 32 {
		for i := range out {
			last += least + T(bitsAt(data, i*width, width))
			out[i] = last
		}
		return last
	}
	var deltas [16 * groupSize]uint32
	for start := 0; start < len(out); start += len(deltas) {
		part := out[start:min(start+len(deltas), len(out))]
		unpack(deltas[:len(part)], data[start/8*width:], width)
		for i := range part {
			last += least + T(deltas[i])
			part[i] = last
		}
	}
	return last
}

func (t Transcoder) deltaIntegers(data []byte, count int) ([]byte, error) {
	out, err := t.Out.Resize(count * t.Width)
	if err != nil {
		return nil, err
	}
	if t.Width == 4 {
		_, err = readDeltas(cells[int32](out), data)
	} else {
		_, err = readDeltas(cells[int64](out), data)
	}
	return out, err
}

// deltaBytes reads lengths and then bytes. With prefixes, it first reads how much each value shares with the last.
func (t Transcoder) deltaBytes(data []byte, count int, hasPrefixes bool) ([]byte, error) {
	scratch, err := t.Scratch.Resize(2 * 4 * count)
	if err != nil {
		return nil, err
	}
	prefixes, suffixes := cells[int32](scratch)[:count], cells[int32](scratch)[count:]
	clear(prefixes)
	if hasPrefixes {
		if data, err = readDeltas(prefixes, data); err != nil {
			return nil, err
		}
	}
	if data, err = readDeltas(suffixes, data); err != nil {
		return nil, err
	}
	size, err := t.joinedSize(prefixes, suffixes, len(data))
	if err != nil {
		return nil, err
	}
	out, err := t.Out.Resize(size)
	if err != nil {
		return nil, err
	}
	out, previous := out[:0], 0
	for i, suffix := range suffixes {
		if t.Width == 0 {
			out = binary.LittleEndian.AppendUint32(out, uint32(prefixes[i]+suffix))
		}
		start := len(out)
		out = append(append(out, out[previous:previous+int(prefixes[i])]...), data[:suffix]...)
		data, previous = data[suffix:], start
	}
	return out, nil
}

// joinedSize checks the lengths, and returns the size of the values as PLAIN.
func (t Transcoder) joinedSize(prefixes, suffixes []int32, available int) (size int, err error) {
	length := 0
	for i := range suffixes {
		prefix, suffix := int(prefixes[i]), int(suffixes[i])
		if prefix < 0 || prefix > length || suffix < 0 || suffix > available ||
			t.Width > 0 && prefix+suffix != t.Width {
			return 0, errDelta
		}
		length, available = prefix+suffix, available-suffix
		size += length
	}
	if t.Width == 0 {
		size += 4 * len(suffixes)
	}
	return size, nil
}
