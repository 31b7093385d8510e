package decimal

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// randomInt128 has any number of digits, and often lies next to a power of ten or of two.
func randomInt128(r *rand.Rand) Int128 {
	limit := Pow10(r.IntN(MaxDigits + 1))
	_, n := Int128{r.Uint64(), r.Int64()}.QuoRem(limit)
	switch r.IntN(8) {
	case 0:
		n = limit.Sub(FromInt64(1))
	case 1:
		n, _ = limit.QuoRem(FromInt64(2))
	case 2:
		n, _ = FromBigEndian(new(big.Int).Lsh(big.NewInt(1), r.UintN(126)).FillBytes(make([]byte, 16)))
	}
	return n.withSign(r.Int64N(2) - 1)
}

func randomNumeric(r *rand.Rand) Numeric { return Numeric{randomInt128(r), r.Int64N(1 + r.Int64N(60))} }

func exact(n Numeric) *big.Rat { return new(big.Rat).SetFrac(n.Coefficient.big(), bigPow10(n.Scale)) }

// printed rounds to the scale, or to the largest below it that leaves 38 digits.
func printed(value *big.Rat, scale int64) string {
	for ; scale >= 0; scale-- {
		text := value.FloatString(int(scale))
		digits := strings.TrimLeft(strings.Replace(text, ".", "", 1), "-0")
		if digits == "" {
			return strings.TrimPrefix(text, "-")
		}
		if len(digits) <= MaxDigits {
			return text
		}
	}
	return string(sqlerr.NumericValueOutOfRange)
}

func outcome(n Numeric, err error) string {
	if err != nil {
		return string(sqlerr.From(err).Code)
	}
	return n.String()
}

func TestInt128AgreesWithBig(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		a, b := randomInt128(r), randomInt128(r)
		x, y := a.big(), b.big()
		check := func(name string, got Int128, ok bool, want *big.Int) {
			if ok != (want.BitLen() < 128) || ok && got.big().Cmp(want) != 0 {
				t.Fatalf("%s of %v and %v gives %v, %v; want %v", name, x, y, got.big(), ok, want)
			}
		}
		sum, ok := a.AddChecked(b)
		check("sum", sum, ok, new(big.Int).Add(x, y))
		product, ok := a.MulChecked(b)
		check("product", product, ok, new(big.Int).Mul(x, y))
		check("widening product", Product(a.Hi, int64(b.Lo)), true,
			new(big.Int).Mul(big.NewInt(a.Hi), big.NewInt(int64(b.Lo))))
		if b.Sign() != 0 {
			quotient, remainder := a.QuoRem(b)
			check("quotient", quotient, true, new(big.Int).Quo(x, y))
			check("remainder", remainder, true, new(big.Int).Rem(x, y))
		}
		read, ok := FromBigEndian(a.AppendBigEndian(nil, a.ByteLen()))
		check("bytes", read, ok, x)
		if shorter, _ := FromBigEndian(a.AppendBigEndian(nil, a.ByteLen()-1)); shorter == a && a.Sign() != 0 {
			t.Fatalf("%v needs fewer than %d bytes", x, a.ByteLen())
		}
		if a.Less(b) != (x.Cmp(y) < 0) || a.Digits() != len(strings.TrimLeft(x.String(), "-0")) {
			t.Fatalf("wrong order or digits for %v and %v", x, y)
		}
	}
}

func TestNumericAgreesWithRat(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		a, b := randomNumeric(r), randomNumeric(r)
		x, y, scale := exact(a), exact(b), max(a.Scale, b.Scale)
		check := func(name, got string, want *big.Rat, scale int64) {
			if want := printed(want, scale); got != want {
				t.Fatalf("%s of %s and %s gives %s, want %s", name, a, b, got, want)
			}
		}
		check("text", outcome(Parse(a.String())), x, a.Scale)
		check("sum", outcome(a.Add(b)), new(big.Rat).Add(x, y), scale)
		check("difference", outcome(a.Sub(b)), new(big.Rat).Sub(x, y), scale)
		product := new(big.Rat).Mul(x, y)
		check("product", outcome(a.Mul(b)), product, a.Scale+b.Scale)
		check("long text", outcome(Parse(product.FloatString(int(a.Scale+b.Scale)))), product, a.Scale+b.Scale)
		check("rounding", outcome(a.Round(b.Scale)), x, b.Scale)
		if b.Sign() != 0 {
			quotient := new(big.Rat).Quo(x, y)
			check("quotient", outcome(a.Div(b)), quotient, quotientScale(a, b))
			whole := new(big.Rat).SetInt(new(big.Int).Quo(quotient.Num(), quotient.Denom()))
			check("whole quotient", outcome(a.Quo(b)), whole, 0)
			check("remainder", outcome(a.Mod(b)), whole.Sub(x, whole.Mul(whole, y)), scale)
		}
		if want, _ := x.Float64(); a.Float64() != want {
			t.Fatalf("%s becomes %v, want %v", a, a.Float64(), want)
		}
		if a.Compare(b) != x.Cmp(y) || a.Trim().Compare(a) != 0 {
			t.Fatalf("wrong order for %s and %s", a, b)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		" -012.50 ": "-12.50", "+.5": "0.5", "5.": "5", "1.50e1": "15.0", "15E-3": "0.015", "-0.0": "0.0",
		"0e999999999": "0", "1e37": "1" + strings.Repeat("0", 37), "1e38": "22003", "1e999999999": "22003",
		"1e-99999999999999999999999": "22003", strings.Repeat("9", 38) + ".5": "22003",
		"": "22P02", ".": "22P02", "1e": "22P02", "1.2.3": "22P02", "+-1": "22P02", "1 2": "22P02", "NaN": "22P02",
	} {
		if got := outcome(Parse(text)); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestResults(t *testing.T) {
	n := func(text string) Numeric {
		parsed, _ := Parse(text)
		return parsed
	}
	rescale := func(text string, precision, scale int) string {
		unscaled, err := n(text).Rescale(precision, scale)
		return outcome(Numeric{unscaled, int64(scale)}, err)
	}
	for i, c := range [][2]string{
		{outcome(n("7").Div(n("2.0"))), "3.5000000000000000"},
		{outcome(n("1").Div(n("3"))), "0.33333333333333333333"},
		{outcome(n("100000").Div(n("3"))), "33333.333333333333"},
		{outcome(n("1").Div(n("0.0"))), "22012"},
		{outcome(n("1e-600").Mul(n("1e-600"))), "0." + strings.Repeat("0", MaxScale)},
		{outcome(n("-1250").Round(-2)), "-1300"},
		{outcome(n("9.9e37").Round(-37)), "22003"},
		{outcome(n("5").Round(math.MinInt64)), "0"},
		{outcome(n("-1.99").Trunc(1)), "-1.9"},
		{outcome(n("-1e-50").Quantize(0, Floor)), "-1"},
		{outcome(n("0.01").Quantize(0, Ceiling)), "1"},
		{outcome(n("2.5").Quantize(0, HalfEven)), "2"},
		{rescale("-9.994", 3, 2), "-9.99"},
		{rescale("9.995", 3, 2), "22003"},
		{rescale("4", 38, 38), "22003"},
		{outcome(FromFloat(0.30000000000000004, -1, 64)), "0.30000000000000004"},
		{outcome(FromFloat(0.30000000000000004, 15, 64)), "0.3"},
		{outcome(FromFloat(1e300, -1, 64)), "22003"},
		{outcome(FromFloat(math.NaN(), -1, 64)), "22003"},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d gives %s, want %s", i, c[0], c[1])
		}
	}
}
