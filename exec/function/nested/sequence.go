package nested

import (
	"cmp"
	"math"
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var sequences = []function.Function{
	{
		Name: "sequence", Usage: "sequence(start, stop [, step])",
		Description: "An array of the integers, dates or timestamps from start to stop. " +
			"The step must point at stop, and by default is 1, or one day, in that direction.",
		Example: "sequence(3, 1)", Gives: "{3,2,1}",
		Overloads: slices.Concat(toStop.ofIntegers(), strict(toStop.ofMoments, slices.Concat(
			stepping(types.Date, types.Interval), stepping(types.Timestamp, types.Interval),
			stepping(types.TimestampTZ, types.Interval))...)),
	},
	{
		Name: "generate_series", Usage: "generate_series(start, stop [, step])",
		Description: "The numbers or timestamps from start to stop, by a step of 1 or as given. " +
			"There are none if the step points away from stop.",
		Example: "(SELECT sum(n) FROM generate_series(1, 7, 3) g(n))", Gives: "12",
		Overloads: slices.Concat(
			byStep.ofIntegers(),
			strict(function.Stateless(column.Appending(numericSeries)), stepping(types.Numeric, types.Numeric)...),
			strict(byStep.ofMoments, overload.Signature{Derive: timestampSeries})),
	},
}

// series is one of two ways to get from start to stop.
type series uint8

const (
	// toStop must arrive, and finds each value from the start, so that the end of a month stays one.
	toStop series = iota
	// byStep may be empty, and finds each value from the one before.
	byStep
)

func stepping(t, step types.Type) []overload.Signature {
	return []overload.Signature{function.Takes(types.List(t), t, t), function.Takes(types.List(t), t, t, step)}
}

// timestampSeries takes dates as instants, as PostgreSQL does.
func timestampSeries(args []overload.Argument) ([]types.Type, types.Type, bool) {
	if len(args) != 3 {
		return nil, types.Type{}, false
	}
	t, _ := types.Common(args[0].Type, args[1].Type)
	if t.Kind != types.KindTimestamp {
		t = types.TimestampTZ
	}
	return []types.Type{t, t, types.Interval}, types.List(t), true
}

// usualStep is 1 or -1. way is the sign of stop - start.
func (s series) usualStep(way int) int {
	if s == toStop && way < 0 {
		return -1
	}
	return 1
}

// arrives reports whether a step of the given sign leads to stop.
func (s series) arrives(step, way int) (bool, error) {
	switch {
	case step == 0:
		return false, invalid("step size cannot equal zero")
	case step == -way && s == toStop:
		return false, invalid("the step of a sequence points away from its end")
	}
	return step != -way, nil
}

func (s series) ofIntegers() []function.Overload {
	return slices.Concat(
		strict(integerSeries[int32](s), stepping(types.Integer, types.Integer)...),
		strict(integerSeries[int64](s), stepping(types.BigInt, types.BigInt)...))
}

func argument[T vector.Fixed](r column.Row, arg int, usual T) T {
	if arg < len(r.Args) {
		return vector.Values[T](r.Args[arg])[r.At]
	}
	return usual
}

func integerSeries[T int32 | int64](s series) function.Prepare {
	return function.Stateless(column.Appending(func(r column.Row, out *vector.Vector) error {
		defer out.EndList()
		start, stop := argument[T](r, 0, 0), argument[T](r, 1, 0)
		way := cmp.Compare(stop, start)
		step := argument(r, 2, T(s.usualStep(way)))
		if ok, err := s.arrives(cmp.Compare(step, 0), way); !ok {
			return err
		}
		steps := min(distance(int64(start), int64(stop))/distance(0, int64(step)), column.MaxElements)
		if err := column.CheckElements(out, steps+1); err != nil {
			return err
		}
		values := vector.Extend[T](out.Child(0), int(steps)+1)
		for i := range values {
			values[i], start = start, start+step
		}
		return nil
	}))
}

// distance is exact even where the difference does not fit a bigint.
func distance(a, b int64) uint64 { return uint64(max(a, b)) - uint64(min(a, b)) }

// checkSteps refuses, before any is made, a series that is about too long.
func checkSteps(out *vector.Vector, distance, step float64) error {
	return column.CheckElements(out, uint64(min(math.Abs(distance/step), column.MaxElements))+1)
}

func numericSeries(r column.Row, out *vector.Vector) error {
	defer out.EndList()
	value, stop := argument(r, 0, decimal.Numeric{}), argument(r, 1, decimal.Numeric{})
	step := argument(r, 2, decimal.Numeric{Coefficient: decimal.FromInt64(1)})
	if ok, err := byStep.arrives(step.Sign(), stop.Compare(value)); !ok {
		return err
	}
	span, err := stop.Sub(value)
	if err == nil {
		err = checkSteps(out, span.Float64(), step.Float64())
	}
	for err == nil && value.Compare(stop) != step.Sign() {
		vector.Append(out.Child(0), value)
		if value, err = value.Add(step); err == nil {
			err = column.CheckElements(out, 0)
		}
	}
	return err
}

func (s series) ofMoments(call function.Call) (function.Kernel, error) {
	zone, ofDates := temporal.UTC, call.Args[0].Type.Kind == types.KindDate
	if call.Args[0].Type.Kind == types.KindTimestampTZ {
		zone = temporal.NewZone(call.Session.Zone)
	}
	return column.Appending(func(r column.Row, out *vector.Vector) error {
		defer out.EndList()
		if !ofDates {
			return s.walk(r, r.Int(0), r.Int(1), zone, out, func(at int64) { vector.Append(out.Child(0), at) })
		}
		start, startErr := temporal.Join(argument[int32](r, 0, 0), 0)
		stop, stopErr := temporal.Join(argument[int32](r, 1, 0), 0)
		if err := cmp.Or(startErr, stopErr); err != nil {
			return err
		}
		if argument(r, 2, temporal.Interval{}).Micros%temporal.Day != 0 {
			return invalid("the step of a sequence of dates must be whole days")
		}
		return s.walk(r, start, stop, zone, out, func(at int64) { vector.Append(out.Child(0), int32(at/temporal.Day)) })
	}), nil
}

func (s series) walk(
	r column.Row, start, stop int64, zone *temporal.Zone, out *vector.Vector, visit func(int64),
) error {
	way := cmp.Compare(stop, start)
	step := argument(r, 2, temporal.Interval{Days: int32(s.usualStep(way))})
	sign := step.Compare(temporal.Interval{})
	if ok, err := s.arrives(sign, way); !ok {
		return err
	}
	days, micros := step.Span()
	err := checkSteps(out, float64(distance(start, stop)), float64(days)*float64(temporal.Day)+float64(micros))
	for at, taken := start, int64(1); err == nil && cmp.Compare(at, stop) != sign; taken++ {
		visit(at)
		before, stride := at, step
		if s == toStop {
			at = start
			stride, err = step.Times(taken)
		}
		if err == nil {
			at, err = temporal.AddInterval(at, stride, zone)
		}
		if err == nil && cmp.Compare(at, before) != sign {
			err = invalid("the step of a series does not keep to one direction")
		}
		err = cmp.Or(err, column.CheckElements(out, 0))
	}
	return err
}
