package writer

import (
	"bytes"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/parquet/internal/encode"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/vector"
)

// boundLength is how many characters of a text, or bytes of a binary value, the footer's bounds keep.
const boundLength = 64

// Statistics describes the values of a leaf.
type Statistics struct {
	// Values includes NULLs and NaNs. Both Values and Nulls count each NULL or empty parent once, as Parquet does.
	Values, Nulls, NaNs int64
	// Min and Max are exact and leave out NaN. They are NULL if there is no other value.
	// A zero is -0 as Min and +0 as Max.
	Min, Max types.Value
}

func (s *Statistics) merge(other Statistics) {
	s.Values += other.Values
	s.Nulls += other.Nulls
	s.NaNs += other.NaNs
	if !other.Min.IsNull() {
		s.include(other.Min, other.Max)
	}
}

func (s *Statistics) include(low, high types.Value) {
	if s.Min.IsNull() || types.Compare(low, s.Min) < 0 {
		s.Min = low
	}
	if s.Max.IsNull() || types.Compare(high, s.Max) > 0 {
		s.Max = high
	}
}

// widen makes the bounds enclose a flat vector with no NULLs, and returns how many of its values are NaN.
func (s *Statistics) widen(values *vector.Vector) (nans int) {
	if values.Len() == 0 {
		return 0
	}
	switch t := values.Type(); values.Layout() {
	case types.LayoutBool:
		flags := vector.Values[bool](values)
		s.include(types.NewBool(!slices.Contains(flags, false)), types.NewBool(slices.Contains(flags, true)))
	case types.LayoutInt32:
		s.include(integerBounds(t, vector.Values[int32](values)))
	case types.LayoutInt64:
		s.include(integerBounds(t, vector.Values[int64](values)))
	case types.LayoutFloat32:
		return widenFloats(s, t, vector.Values[float32](values))
	case types.LayoutFloat64:
		return widenFloats(s, t, vector.Values[float64](values))
	case types.LayoutInt128:
		numbers := vector.Values[decimal.Int128](values)
		s.include(types.NewInt128(t, slices.MinFunc(numbers, decimal.Int128.Compare)),
			types.NewInt128(t, slices.MaxFunc(numbers, decimal.Int128.Compare)))
	default:
		s.include(byteBounds(values))
	}
	return 0
}

func integerBounds[T int32 | int64](t types.Type, values []T) (types.Value, types.Value) {
	low, high := values[0], values[0]
	for _, value := range values {
		low, high = min(low, value), max(high, value)
	}
	return types.NewInt(t, int64(low)), types.NewInt(t, int64(high))
}

func widenFloats[T float32 | float64](s *Statistics, t types.Type, values []T) (nans int) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, narrow := range values {
		value := float64(narrow)
		if value < low {
			low = value
		}
		if value > high {
			high = value
		}
		if math.IsNaN(value) {
			nans++
		}
	}
	if low == 0 {
		low = math.Copysign(0, -1)
	}
	if high == 0 {
		high = math.Copysign(0, 1)
	}
	if nans < len(values) {
		s.include(types.NewFloat(t, low), types.NewFloat(t, high))
	}
	return nans
}

func byteBounds(values *vector.Vector) (types.Value, types.Value) {
	low, high := values.Bytes(0), values.Bytes(0)
	for row := range values.Len() {
		if value := values.Bytes(row); bytes.Compare(value, low) < 0 {
			low = value
		} else if bytes.Compare(value, high) > 0 {
			high = value
		}
	}
	return types.NewBytes(values.Type(), string(low)), types.NewBytes(values.Type(), string(high))
}

func (s *Statistics) countCodedNaNs(entries *vector.Vector, codes []uint32) {
	switch entries.Layout() {
	case types.LayoutFloat32:
		s.NaNs += codedNaNs(vector.Values[float32](entries), codes)
	case types.LayoutFloat64:
		s.NaNs += codedNaNs(vector.Values[float64](entries), codes)
	}
}

func codedNaNs[T float32 | float64](entries []T, codes []uint32) (nans int64) {
	isNaN := func(value T) bool { return math.IsNaN(float64(value)) }
	if !slices.ContainsFunc(entries, isNaN) {
		return 0
	}
	for _, code := range codes {
		if isNaN(entries[code]) {
			nans++
		}
	}
	return nans
}

// describe puts s in a chunk's metadata. A chunk with NaN gets no bounds: the footer cannot tell of the NaN, and
// engines that sort it last would skip it by them.
func (s *Statistics) describe(chunk *metadata.ColumnChunkMetaDataBuilder) {
	encoded := metadata.EncodedStatistics{HasNullCount: true, NullCount: s.Nulls}
	if s.Min.IsNull() || s.NaNs > 0 {
		chunk.SetStats(encoded)
		return
	}
	low, high := prune.ShortMin(s.Min, boundLength), prune.ShortMax(s.Max, boundLength)
	if high.IsNull() {
		high = s.Max
	}
	encoded.SetMin(encodeBound(low)).SetMax(encodeBound(high))
	chunk.SetStats(encoded)
	footer := chunk.Contents().MetaData.Statistics
	footer.IsMinValueExact, footer.IsMaxValueExact = new(low.Identical(s.Min)), new(high.Identical(s.Max))
}

func encodeBound(v types.Value) []byte {
	if v.Type.Layout() == types.LayoutBytes {
		return []byte(v.Text())
	}
	return encode.Plain(nil, vector.Of(v.Type, v))
}
