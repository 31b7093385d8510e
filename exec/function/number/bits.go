package number

import (
	"math/bits"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var bitFunctions = []function.Function{
	{
		Name: "&", Aliases: []string{"bitwise_and"}, Usage: "a & b", Description: "The bits that both integers have.",
		Example: "12 & 10", Gives: "8", Overloads: bitwise(2, andIntegers[int32], andIntegers[int64]),
	},
	{
		Name: "|", Aliases: []string{"bitwise_or"}, Usage: "a | b", Description: "The bits that either integer has.",
		Example: "12 | 10", Gives: "14", Overloads: bitwise(2, orIntegers[int32], orIntegers[int64]),
	},
	{
		Name: "#", Aliases: []string{"bitwise_xor"}, Usage: "a # b",
		Description: "The bits in which the integers differ.",
		Example:     "12 # 10", Gives: "6", Overloads: bitwise(2, xorIntegers[int32], xorIntegers[int64]),
	},
	{
		Name: "^", Dialects: function.InSpark, Usage: "a ^ b", Description: "The bits in which the integers differ.",
		Example: "12 ^ 10", Gives: "6", Overloads: bitwise(2, xorIntegers[int32], xorIntegers[int64]),
	},
	{
		Name: "~", Aliases: []string{"bitwise_not"}, Usage: "~n", Description: "The integer with every bit inverted.",
		Example: "~5", Gives: "-6", Overloads: bitwise(1, invertIntegers[int32], invertIntegers[int64]),
	},
	{
		Name: "<<", Aliases: []string{"shiftleft"}, Usage: "n << count",
		Description: "Shifts left, losing the top bits. The count wraps around at 32, or at 64 for a bigint.",
		Example:     "1 << 4", Gives: "16", Overloads: shifts(shiftLeft, wrapsCount),
	},
	{
		Name: ">>", Aliases: []string{"shiftright"}, Usage: "n >> count",
		Description: "Shifts right, keeping the sign. The count wraps around at 32, or at 64 for a bigint.",
		Example:     "-8 >> 1", Gives: "-4", Overloads: shifts(shiftRight, wrapsCount),
	},
	{
		Name: "shiftrightunsigned", Usage: "shiftrightunsigned(n, count)",
		Description: "Shifts right, filling with zeros. The count wraps around at 32, or at 64 for a bigint.",
		Example:     "shiftrightunsigned(-1, 28)", Gives: "15", Overloads: shifts(shiftRightUnsigned, wrapsCount),
	},
	{
		Name: "bitwise_left_shift", Usage: "bitwise_left_shift(n, count)",
		Description: "Shifts left. A count beyond the width of n gives 0.",
		Example:     "bitwise_left_shift(1, 40)", Gives: "0", Overloads: shifts(shiftLeft, keepsCount),
	},
	{
		Name: "bitwise_right_shift", Usage: "bitwise_right_shift(n, count)",
		Description: "Shifts right, filling with zeros. A count beyond the width of n gives 0.",
		Example:     "bitwise_right_shift(-1, 28)", Gives: "15", Overloads: shifts(shiftRightUnsigned, keepsCount),
	},
	{
		Name: "bitwise_right_shift_arithmetic", Usage: "bitwise_right_shift_arithmetic(n, count)",
		Description: "Shifts right, keeping the sign. A count beyond the width of n gives 0 or -1.",
		Example:     "bitwise_right_shift_arithmetic(-8, 70)", Gives: "-1", Overloads: shifts(shiftRight, keepsCount),
	},
	{
		Name: "bit_count", Usage: "bit_count(n [, width])",
		Description: "How many bits are set in n, written in two's complement of the given width, or of 64 bits.",
		Example:     "bit_count(-1, 8)", Gives: "8",
		Overloads: []function.Overload{
			function.Macro("bit_count($1, 64)", types.BigInt),
			fixed(function.Binary(countBits), types.BigInt, types.BigInt, types.BigInt),
		},
	},
	{
		Name: "bit_get", Aliases: []string{"getbit"}, Usage: "bit_get(n, position)",
		Description: "The bit at a position from 0, the lowest, to 63.",
		Example:     "bit_get(4, 2)", Gives: "1",
		Overloads: []function.Overload{fixed(function.Binary(getBit), types.Integer, types.BigInt, types.BigInt)},
	},
}

func bitwise(count int, int32s loop[int32], int64s loop[int64]) []function.Overload {
	derive := func(args []overload.Argument) ([]types.Type, types.Type, bool) {
		params, result, ok := uniform(count, asItIs)(args)
		return params, result, ok && result.IsInteger()
	}
	return operator{int32s: int32s, int64s: int64s}.overloads(derive, nothing)
}

func andIntegers[T integer](a, b, results []T) bool {
	a, b = a[:len(results)], b[:len(results)]
	for i := range results {
		results[i] = a[i] & b[i]
	}
	return true
}

func orIntegers[T integer](a, b, results []T) bool {
	a, b = a[:len(results)], b[:len(results)]
	for i := range results {
		results[i] = a[i] | b[i]
	}
	return true
}

func xorIntegers[T integer](a, b, results []T) bool {
	a, b = a[:len(results)], b[:len(results)]
	for i := range results {
		results[i] = a[i] ^ b[i]
	}
	return true
}

func invertIntegers[T integer](a, _, results []T) bool {
	a = a[:len(results)]
	for i := range results {
		results[i] = ^a[i]
	}
	return true
}

type shift uint8

const (
	shiftLeft shift = iota
	shiftRight
	shiftRightUnsigned
)

const (
	wrapsCount = true
	keepsCount = false
)

func shifts(direction shift, wraps bool) []function.Overload {
	narrowMask, wideMask := ^uint64(0), ^uint64(0)
	if wraps {
		narrowMask, wideMask = 31, 63
	}
	overloads := []function.Overload{
		fixed(shifting[int32](direction, 32, narrowMask), types.Integer, types.Integer, types.BigInt),
		fixed(shifting[int64](direction, 64, wideMask), types.BigInt, types.BigInt, types.BigInt),
		fixed(shifting[int32](direction, 16, narrowMask), types.SmallInt, types.SmallInt, types.BigInt),
	}
	for i := range overloads {
		overloads[i].Nulls = function.IgnoresNulls
	}
	return overloads
}

// shifting works at the top of 64 bits, so that one loop serves every width.
func shifting[T integer](direction shift, width uint, countMask uint64) function.Kernel {
	spare := 64 - width
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		values, counts := vector.Values[T](args[0])[:rows], vector.Values[int64](args[1])[:rows]
		results := vector.Resize[T](out, rows)[:rows]
		for i, value := range values {
			top, count := int64(value)<<spare, uint64(counts[i])&countMask
			switch direction {
			case shiftLeft:
				top <<= count
			case shiftRight:
				top >>= count
			case shiftRightUnsigned:
				top = int64(uint64(top) >> count)
			}
			results[i] = T(top >> spare)
		}
		return nil
	}
}

func countBits(n, width int64) (int64, error) {
	if width < 2 || width > 64 {
		return 0, sqlerr.New(sqlerr.InvalidParameterValue, "bit_count takes a width from 2 to 64, not %d", width)
	}
	top := n << (64 - width)
	if top>>(64-width) != n {
		return 0, sqlerr.New(sqlerr.NumericValueOutOfRange, "%d does not fit %d bits", n, width)
	}
	return int64(bits.OnesCount64(uint64(top))), nil
}

func getBit(n, position int64) (int32, error) {
	if position < 0 || position > 63 {
		return 0, sqlerr.New(sqlerr.InvalidParameterValue, "bit position %d is not from 0 to 63", position)
	}
	return int32(n >> position & 1), nil
}
