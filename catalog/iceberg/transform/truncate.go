package transform

import (
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// truncate returns the kernel that rounds numbers down to a multiple of width and cuts strings to that length,
// or nil if there is none for source.
func truncate(source types.Type, width int) Kernel {
	var fill func(in, out *vector.Vector, width int)
	switch {
	case width <= 0 || width > math.MaxInt32:
		return nil
	case source.Kind == types.KindInteger:
		fill = truncateIntegers[int32]
	case source.Layout() == types.LayoutInt128:
		fill = truncateWideDecimals
	case source.Kind == types.KindBigInt, source.Kind == types.KindDecimal:
		fill = truncateIntegers[int64]
	case source.Kind == types.KindText:
		fill = truncateTexts
	case source.Kind == types.KindBinary:
		fill = truncateBinaries
	default:
		return nil
	}
	return func(in, out *vector.Vector) {
		out.Reset()
		fill(in, out, width)
		out.AddNulls(in)
	}
}

// truncateIntegers wraps around below the least integer, as other engines do.
func truncateIntegers[T int32 | int64](in, out *vector.Vector, width int) {
	results := vector.Extend[T](out, in.Len())
	for i, n := range vector.Values[T](in) {
		remainder := n % T(width)
		if remainder < 0 {
			remainder += T(width)
		}
		results[i] = n - remainder
	}
}

func truncateWideDecimals(in, out *vector.Vector, width int) {
	results := vector.Extend[decimal.Int128](out, in.Len())
	for i, n := range vector.Values[decimal.Int128](in) {
		high := n.Hi % int64(width)
		if high < 0 {
			high += int64(width)
		}
		low, borrow := bits.Sub64(n.Lo, bits.Rem64(uint64(high), n.Lo, uint64(width)), 0)
		results[i] = decimal.Int128{Lo: low, Hi: n.Hi - int64(borrow)}
	}
}

func truncateTexts(in, out *vector.Vector, width int) {
	for row := range in.Len() {
		text := in.Bytes(row)
		out.AppendBytes(text[:prefixLength(text, width)])
	}
}

func truncateBinaries(in, out *vector.Vector, width int) {
	for row := range in.Len() {
		data := in.Bytes(row)
		out.AppendBytes(data[:min(len(data), width)])
	}
}

// prefixLength returns how many bytes the first characters of a text take.
func prefixLength(text []byte, characters int) int {
	if len(text) <= characters {
		return len(text)
	}
	length := 0
	for range characters {
		_, size := utf8.DecodeRune(text[length:])
		length += size
	}
	return length
}
