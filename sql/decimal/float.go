package decimal

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// A float64 holds every integer up to MaxExactInteger, and every power of ten up to 10^MaxExactPower.
// The quotient of two such numbers is therefore rounded only once.
const (
	MaxExactInteger = 1 << 53
	MaxExactPower   = 22
)

// Float64 returns the float64 nearest to a.
func (a Numeric) Float64() float64 {
	if n, ok := a.Coefficient.Int64(); ok && -MaxExactInteger <= n && n <= MaxExactInteger && a.Scale <= MaxExactPower {
		return float64(n) / math.Pow10(int(a.Scale))
	}
	if a.Scale >= int64(len(powersOfFive)) {
		return a.nearestFloat(64)
	}
	// Ten is five times two, and the twos only move the exponent. Both sides are shifted to give a quotient of 63 bits
	// or more, whose last bit can then stand for the remainder without changing how it rounds.
	n, divisor := a.Coefficient.Abs(), powersOfFive[a.Scale]
	high, low, up := uint64(n.Hi), n.Lo, 0
	if high == 0 {
		high, low, up = low>>1, low<<63, 63
	}
	shift, down := bits.LeadingZeros64(high)-1, bits.LeadingZeros64(divisor)
	quotient, remainder := bits.Div64(high<<shift|low>>(64-shift), low<<shift, divisor<<down)
	return float64(a.Coefficient.Sign()) * math.Ldexp(float64(quotient|min(remainder, 1)), down-up-shift-int(a.Scale))
}

var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// Float32 returns the float32 nearest to a.
func (a Numeric) Float32() float32 { return float32(a.nearestFloat(32)) }

func (a Numeric) nearestFloat(bitSize int) float64 {
	var scratch [MaxDigits + 10]byte
	text := append(Numeric{Coefficient: a.Coefficient}.Append(scratch[:0]), 'e')
	f, _ := strconv.ParseFloat(string(strconv.AppendInt(text, -a.Scale, 10)), bitSize) // 38 digits are within range
	return f
}

// FromFloat rounds a float of 32 or 64 bits to the given significant digits, and drops trailing zeros.
// With -1 digits it takes the fewest that read back as f.
func FromFloat(f float64, digits, bitSize int) (Numeric, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Numeric{}, sqlerr.New(sqlerr.NumericValueOutOfRange, "cannot convert NaN or infinity to numeric")
	}
	var scratch [32]byte
	return Parse(string(strconv.AppendFloat(scratch[:0], f, 'g', digits, bitSize)))
}
