// Package decode turns the bytes of Parquet pages into levels, codes and values. It does no I/O and trusts no input:
// whatever does not follow the format is an error, which the caller reports as a corrupt file.
package decode

import (
	"encoding/binary"
	"errors"
	"iter"
)

// ErrShort says that the bytes end before what they describe does.
var ErrShort = errors.New("data ends too soon")

var errThrift = errors.New("malformed Thrift structure")

// The types of Thrift's compact protocol.
const (
	thriftTrue = iota + 1
	thriftFalse
	thriftByte
	thriftI16
	thriftI32
	thriftI64
	thriftDouble
	thriftBinary
	thriftList
	_ // set
	_ // map
	thriftStruct
)

const maxThriftDepth = 16

// stream reads varints and Thrift's compact protocol without allocating. After an error it yields zeros.
type stream struct {
	data []byte
	err  error
}

func (s *stream) fail(err error) {
	if s.err == nil {
		s.err = err
	}
	s.data = nil
}

func (s *stream) take(n uint64) []byte {
	if n > uint64(len(s.data)) {
		s.fail(ErrShort)
		return nil
	}
	taken := s.data[:n]
	s.data = s.data[n:]
	return taken
}

func (s *stream) byte() byte {
	if b := s.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (s *stream) unsigned() uint64 {
	value, size := binary.Uvarint(s.data)
	if size <= 0 {
		s.fail(ErrShort)
		return 0
	}
	s.data = s.data[size:]
	return value
}

func (s *stream) signed() int64 {
	zigzag := s.unsigned()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// size reads an i32 that must not be negative.
func (s *stream) size() int {
	n := s.signed()
	if n < 0 || n != int64(int32(n)) {
		s.fail(errThrift)
		return 0
	}
	return int(n)
}

func (s *stream) binary() []byte { return s.take(s.unsigned()) }

// fields yields the id and type of each field of a struct. The caller reads or skips its value.
func (s *stream) fields() iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		for id := 0; ; {
			head := s.byte()
			if head == 0 {
				return
			}
			id += int(head >> 4)
			if head>>4 == 0 {
				id = int(s.signed())
			}
			if !yield(id, head&15) {
				return
			}
		}
	}
}

// list reads the head of a list, whose length is then known to be no more than the bytes that are left.
func (s *stream) list() (length int, element byte) {
	head := s.byte()
	n := uint64(head >> 4)
	if n == 15 {
		n = s.unsigned()
	}
	if n > uint64(len(s.data)) {
		s.fail(ErrShort)
		return 0, 0
	}
	return int(n), head & 15
}

// skip passes over a field's value. Parquet uses neither maps nor sets.
func (s *stream) skip(kind byte, depth int) {
	if depth > maxThriftDepth {
		s.fail(errThrift)
		return
	}
	switch kind {
	case thriftTrue, thriftFalse:
	case thriftByte:
		s.take(1)
	case thriftI16, thriftI32, thriftI64:
		s.unsigned()
	case thriftDouble:
		s.take(8)
	case thriftBinary:
		s.binary()
	case thriftList:
		length, element := s.list()
		for range length {
			s.skip(max(element, thriftByte), depth+1) // a boolean takes a byte only in a list
		}
	case thriftStruct:
		for _, field := range s.fields() {
			s.skip(field, depth+1)
		}
	default:
		s.fail(errThrift)
	}
}
