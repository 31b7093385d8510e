package schema

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/types"
)

const microsPerDay = int64(24 * time.Hour / time.Microsecond)

// DecodeBound reads Iceberg's single-value encoding as type t, to which the column may have been widened since.
// It returns NULL and false if data is no such value.
func DecodeBound(data []byte, t iceberg.Type) (types.Value, bool) {
	target := Type(t)
	switch kind := target.Kind; {
	case kind == types.KindText, kind == types.KindBinary, kind == types.KindUUID && len(data) == 16:
		return types.NewBytes(target, string(data)), true
	case kind == types.KindBoolean && len(data) == 1:
		return types.NewBool(data[0] != 0), true
	case kind == types.KindDecimal:
		if 0 < len(data) && len(data) <= 16 {
			return types.NewInt128(target, decodeUnscaled(data)), true
		}
	case len(data) == 4:
		return decode32(binary.LittleEndian.Uint32(data), target)
	case len(data) == 8 && kind == types.KindDouble:
		return types.NewFloat(target, math.Float64frombits(binary.LittleEndian.Uint64(data))), true
	case len(data) == 8 && target.Layout() == types.LayoutInt64:
		return fromInteger(int64(binary.LittleEndian.Uint64(data)), t, target)
	}
	return types.Null(target), false
}

func decode32(bits uint32, target types.Type) (types.Value, bool) {
	switch target.Kind {
	case types.KindInteger, types.KindBigInt, types.KindDate:
		return types.NewInt(target, int64(int32(bits))), true
	case types.KindReal, types.KindDouble:
		return types.NewFloat(target, float64(math.Float32frombits(bits))), true
	case types.KindTimestamp: // format 3 lets a date become one
		return types.NewInt(target, int64(int32(bits))*microsPerDay), true
	}
	return types.Null(target), false
}

// decodeUnscaled reads a big-endian two's complement integer.
func decodeUnscaled(data []byte) decimal.Int128 {
	n := decimal.FromInt64(int64(int8(data[0])))
	for _, b := range data[1:] {
		n = decimal.Int128{Hi: n.Hi<<8 | int64(n.Lo>>56), Lo: n.Lo<<8 | uint64(b)}
	}
	return n
}

// EncodeBound returns v in Iceberg's single-value encoding, or false if v cannot be a bound, as NULL and NaN cannot.
func EncodeBound(v types.Value) ([]byte, bool) {
	literal := ToLiteral(v)
	if literal == nil || v.Type.IsFloat() && math.IsNaN(v.Float()) {
		return nil, false
	}
	data, err := literal.MarshalBinary()
	return append([]byte{}, data...), err == nil // never nil, which Avro would write as no bound
}

// LowerBound is EncodeBound for the least value of a column in a file.
func LowerBound(v types.Value) ([]byte, bool) { return EncodeBound(withZeroSigned(v, -1)) }

// UpperBound is EncodeBound for the greatest value of a column in a file.
func UpperBound(v types.Value) ([]byte, bool) { return EncodeBound(withZeroSigned(v, 1)) }

// withZeroSigned is needed because Iceberg sorts -0 before 0, and the engine does not.
func withZeroSigned(v types.Value, sign float64) types.Value {
	if v.Type.IsFloat() && !v.IsNull() && v.Float() == 0 {
		return types.NewFloat(v.Type, math.Copysign(0, sign))
	}
	return v
}
