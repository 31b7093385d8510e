package aggregate

import (
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var sums = []function.Function{
	{
		Name: "sum", Usage: "sum(number or interval)",
		Description: "The total. Smaller integers give a bigint, a bigint or decimal gives 38 " +
			"digits, and a real a double.",
		Example: "sum(x)", Gives: "10",
		Overloads: []function.Overload{
			floatTotals[float64]().overload(function.Takes(types.Double, types.Double), each((*floatTotal).sum)),
			floatTotals[float32]().overload(function.Takes(types.Double, types.Real), each((*floatTotal).sum)),
			int32Totals.overload(ofInt32(types.BigInt), bigintSums),
			int64Totals.overload(function.Takes(types.Decimal(decimal.MaxDigits, 0), types.BigInt), decimalSums),
			byWidth(ofDecimal(widestDecimal),
				int64Totals.overload(overload.Signature{}, decimalSums),
				int128Totals.overload(overload.Signature{}, eachChecked((*wideTotal).sum))),
			checked(types.Numeric, sumOf[decimal.Numeric]),
			checked(types.Interval, sumOf[temporal.Interval]),
		},
	},
	{
		Name: "sum", Dialects: function.InSparkAndTrino, Usage: "sum(bigint)", Description: "The total, which must fit a bigint.",
		Example: "sum(CAST(x AS bigint))", Gives: "10",
		Overloads: []function.Overload{int64Totals.overload(function.Takes(types.BigInt, types.BigInt), bigintSums)},
	},
	{
		Name: "try_sum", Usage: "try_sum(number)",
		Description: "The total, or NULL if that of integers does not fit a bigint, or that of decimals 38 digits.",
		Example:     "try_sum(9223372036854775807 - x) IS NULL", Gives: "t",
		Overloads: []function.Overload{
			floatTotals[float64]().overload(function.Takes(types.Double, types.Double), each((*floatTotal).sum)),
			int64Totals.overload(function.Takes(types.BigInt, types.BigInt), each(unlessFailed(bigintSum))),
			byWidth(ofDecimal(widestDecimal),
				int64Totals.overload(overload.Signature{}, decimalSums),
				int128Totals.overload(overload.Signature{}, each(unlessFailed((*wideTotal).sum)))),
		},
	},
	{
		Name: "avg", Aliases: []string{"mean"}, Usage: "avg(number or interval)",
		Description: "The arithmetic mean. Integers and decimals give a numeric of at least 16 significant digits.",
		Example:     "avg(x)", Gives: "2.5000000000000000",
		Overloads: []function.Overload{
			floatTotals[float64]().overload(function.Takes(types.Double, types.Double), each((*floatTotal).mean)),
			floatTotals[float32]().overload(function.Takes(types.Double, types.Real), each((*floatTotal).mean)),
			int32Totals.typedOverload(ofInt32(types.Numeric), exactMeans),
			int64Totals.typedOverload(function.Takes(types.Numeric, types.BigInt), exactMeans),
			byWidth(ofDecimal(signature.Returns(types.Numeric)),
				int64Totals.typedOverload(overload.Signature{}, exactMeans),
				int128Totals.typedOverload(overload.Signature{}, wideMeans)),
			checked(types.Numeric, meanOf),
			checked(types.Interval, meanInterval),
		},
	},
	{
		Name: "avg", Aliases: []string{"mean"}, Dialects: function.InSparkAndTrino, Usage: "avg(integer)",
		Description: "The arithmetic mean, as a double.", Example: "avg(x)", Gives: "2.5",
		Overloads: []function.Overload{
			int32Totals.overload(ofInt32(types.Double), doubleMeans),
			int64Totals.overload(function.Takes(types.Double, types.BigInt), doubleMeans),
		},
	},
}

func ofInt32(result types.Type) overload.Signature {
	return signature.Of(signature.Returns(result), signature.Kind(types.KindSmallInt, types.KindInteger))
}

func ofDecimal(result signature.Result) overload.Signature {
	return signature.Of(result, signature.Kind(types.KindDecimal))
}

func widestDecimal(params []types.Type) types.Type {
	return types.Decimal(decimal.MaxDigits, int(params[0].Scale))
}

// byWidth serves decimals of both layouts with one signature.
func byWidth(decimals overload.Signature, narrow, wide function.Overload) function.Overload {
	return function.Overload{Signature: decimals, Accumulator: func(call function.Call) (function.Accumulator, error) {
		if call.Args[0].Type.Layout() == types.LayoutInt128 {
			return wide.Accumulator(call)
		}
		return narrow.Accumulator(call)
	}}
}

// eachChecked is each for a result that may be out of range.
func eachChecked[S any, R vector.Fixed](result func(*S) (value R, ok bool, err error)) finisher[S] {
	return func(states []S, out *vector.Vector) error {
		start, results := out.Len(), vector.Extend[R](out, len(states))
		for i := range states {
			value, ok, err := result(&states[i])
			if err != nil {
				return err
			}
			results[i] = value
			if !ok {
				out.SetNull(start + i)
			}
		}
		return nil
	}
}

var (
	decimalSums = each(func(t *integerTotal) (decimal.Int128, bool) { return t.total, t.count > 0 })
	bigintSums  = eachChecked(bigintSum)
	doubleMeans = each(func(t *integerTotal) (float64, bool) {
		return decimal.Numeric{Coefficient: t.total}.Float64() / float64(t.count), t.count > 0
	})
)

func exactMeans(argument types.Type) finisher[integerTotal] {
	return eachChecked(func(t *integerTotal) (decimal.Numeric, bool, error) {
		return meanOf(decimal.Numeric{Coefficient: t.total, Scale: int64(argument.Scale)}, t.count)
	})
}

func wideMeans(argument types.Type) finisher[wideTotal] {
	return eachChecked(func(t *wideTotal) (decimal.Numeric, bool, error) {
		total, _, err := t.sum()
		if err != nil {
			return decimal.Numeric{}, false, err
		}
		return meanOf(decimal.Numeric{Coefficient: total, Scale: int64(argument.Scale)}, t.count)
	})
}

func meanOf(total decimal.Numeric, count int64) (decimal.Numeric, bool, error) {
	if count == 0 {
		return decimal.Numeric{}, false, nil
	}
	mean, err := total.Div(decimal.Numeric{Coefficient: decimal.FromInt64(count)})
	return mean, true, err
}

func meanInterval(total temporal.Interval, count int64) (temporal.Interval, bool, error) {
	mean, err := total.Divide(float64(max(count, 1)))
	return mean, count > 0, err
}

//nolint:unparam // an average, which takes the same place, can fail
func sumOf[T vector.Fixed](total T, count int64) (T, bool, error) { return total, count > 0, nil }

func bigintSum(t *integerTotal) (int64, bool, error) {
	total, fits := t.total.Int64()
	if !fits {
		return 0, false, sqlerr.New(sqlerr.NumericValueOutOfRange, "bigint out of range")
	}
	return total, t.count > 0, nil
}

// unlessFailed makes NULL of a result that is out of range.
func unlessFailed[S, R any](result func(*S) (R, bool, error)) func(*S) (R, bool) {
	return func(state *S) (R, bool) {
		value, ok, err := result(state)
		return value, ok && err == nil
	}
}
