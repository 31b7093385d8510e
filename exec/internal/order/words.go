// Package order sorts rows. It turns each key into 64-bit words that compare as the values do, sorts on a word by
// radix, and goes on to the next word only among the rows that tie.
package order

import (
	"encoding/binary"
	"math"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Key is a column to sort by: flat, and of a layout that is sortkey.Native.
type Key struct {
	Column                 *vector.Vector
	Descending, NullsFirst bool
}

const (
	signBit = 1 << 63
	// wordBytes is how much of a string one word holds. Its last byte tells how many are left, up to one more.
	wordBytes = 7
)

// words sets to[i] to word number depth of row rows[i]. The word of a NULL is arbitrary.
func (k Key) words(to []uint64, rows []uint32, depth int) {
	to = to[:len(rows)]
	switch k.Column.Layout() {
	case types.LayoutBool:
		values := vector.Values[bool](k.Column)
		for i, row := range rows {
			to[i] = uint64(vector.Bit(values[row]))
		}
	case types.LayoutInt32:
		integerWords(to, vector.Values[int32](k.Column), rows)
	case types.LayoutInt64:
		integerWords(to, vector.Values[int64](k.Column), rows)
	case types.LayoutFloat32:
		floatWords(to, vector.Values[float32](k.Column), rows)
	case types.LayoutFloat64:
		floatWords(to, vector.Values[float64](k.Column), rows)
	default:
		for i, row := range rows {
			var word [8]byte
			rest := k.Column.Bytes(int(row))[depth*wordBytes:]
			copy(word[:wordBytes], rest)
			word[wordBytes] = byte(min(len(rest), wordBytes+1))
			to[i] = binary.BigEndian.Uint64(word[:])
		}
	}
	if k.Descending {
		for i := range to {
			to[i] = ^to[i]
		}
	}
}

// continues reports whether the rows that share a word may still differ in the same key.
func (k Key) continues(word uint64) bool {
	if k.Descending {
		word = ^word
	}
	return k.Column.Layout() == types.LayoutBytes && byte(word) > wordBytes
}

func integerWords[T int32 | int64](to []uint64, values []T, rows []uint32) {
	for i, row := range rows {
		to[i] = uint64(values[row]) ^ signBit
	}
}

func floatWords[T float32 | float64](to []uint64, values []T, rows []uint32) {
	for i, row := range rows {
		value := float64(values[row]) + 0 // adding zero makes -0 into 0
		word := math.Float64bits(value)
		to[i] = word ^ (uint64(int64(word)>>63) | signBit)
		if math.IsNaN(value) {
			to[i] = math.MaxUint64
		}
	}
}

// Prefixes returns, in buffer, a word for each row, so that a row with a greater word sorts later.
// Rows with equal words may sort either way.
func (k Key) Prefixes(buffer []uint64) []uint64 {
	prefixes := vector.Sized(buffer, k.Column.Len())
	k.words(prefixes, vector.Identity(len(prefixes)), 0)
	if validity := k.Column.Validity(); len(validity) > 0 {
		null := uint64(vector.Bit(k.NullsFirst)) - 1
		for row := range prefixes {
			if !validity.Has(row) {
				prefixes[row] = null
			}
		}
	}
	return prefixes
}
