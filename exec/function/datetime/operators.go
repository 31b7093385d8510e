package datetime

import (
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var operators = []function.Function{
	{
		Name: "+", Usage: "date + days, date + time, x + interval",
		Description: "Moves forward. An interval's months and days follow the calendar, and the session's time zone.",
		Example:     "DATE '2024-01-31' + INTERVAL '1 month'", Gives: "2024-02-29 00:00:00",
		Overloads: append(commutative(
			plain(function.Binary(temporal.AddDays), date, date, bigint),
			moveTimestamp(timestamp, forward),
			moveTimestamp(timestampTZ, forward),
			moveTime(forward),
			plain(function.Binary(temporal.Join), timestamp, date, timeOfDay),
		), plain(function.Binary(temporal.Interval.Add), interval, interval, interval)),
	},
	{
		Name: "-", Usage: "date - days, x - interval, x - y, -interval",
		Description: "Moves back, or gives the difference: in days for two dates, and otherwise as an interval.",
		Example:     "TIMESTAMP '2024-01-02 10:00' - TIMESTAMP '2024-01-01 08:30'", Gives: "1 day 01:30:00",
		Overloads: overloads{
			plain(function.Binary(subtractDates), integer, date, date),
			plain(function.Binary(subtractDays), date, date, bigint),
			tight(function.Stateless(subtractTimestamps), interval, timestamp, timestamp),
			tight(function.Stateless(subtractTimestamps), interval, timestampTZ, timestampTZ),
			plain(function.Binary(subtractTimes), interval, timeOfDay, timeOfDay),
			moveTimestamp(timestamp, backward),
			moveTimestamp(timestampTZ, backward),
			moveTime(backward),
			plain(function.Binary(temporal.Interval.Subtract), interval, interval, interval),
			plain(function.Unary(temporal.Interval.Negate), interval, interval),
		},
	},
	{
		Name: "*", Usage: "interval * number",
		Description: "Scales an interval. A fraction of a month becomes days, and a fraction of a day becomes hours.",
		Example:     "INTERVAL '1 day' * 1.5", Gives: "1 day 12:00:00",
		Overloads: commutative(plain(function.Binary(temporal.Interval.Multiply), interval, interval, double)),
	},
	{
		Name: "/", Usage: "interval / number, interval / interval",
		Description: "Divides an interval. Between two intervals, a month counts as 30 days.",
		Example:     "INTERVAL '1 hour' / 4", Gives: "00:15:00",
		Overloads: overloads{
			plain(function.Binary(temporal.Interval.Divide), interval, interval, double),
			plain(function.Binary(divideIntervals), double, interval, interval),
		},
	},
	{
		Name: "+", Dialects: function.InSparkAndTrino, Usage: "date + interval",
		Description: "Gives a date, if the interval is a constant of whole months and days.",
		Example:     "DATE '2024-01-31' + INTERVAL '1' MONTH", Gives: "2024-02-29",
		Overloads: overloads{moveDate("($1 + $2)::date", 1), moveDate("($1 + $2)::date", 0)},
	},
	{
		Name: "-", Dialects: function.InSparkAndTrino, Usage: "date - interval, date - date",
		Description: "Gives a date, if the interval is a constant of whole months and days. Two dates " +
			"give an interval.",
		Example: "DATE '2024-03-01' - DATE '2024-02-01'", Gives: "29 days",
		Overloads: overloads{
			moveDate("($1 - $2)::date", 1), function.Macro("make_interval(0, 0, 0, $1 - $2)", date, date),
		},
	},
}

func commutative(each ...function.Overload) overloads {
	var both overloads
	for _, o := range each {
		both = append(both, o, swapped(o))
	}
	return both
}

// direction turns an operator's interval into the one to add.
type direction func(temporal.Interval) (temporal.Interval, error)

func forward(i temporal.Interval) (temporal.Interval, error) { return i, nil }

func backward(i temporal.Interval) (temporal.Interval, error) { return i.Negate() }

func moveTimestamp(t types.Type, orient direction) function.Overload {
	return prepared(func(call function.Call) (function.Kernel, error) {
		zone := zoneOf(call, t)
		return function.Binary(func(at int64, i temporal.Interval) (int64, error) {
			return moved(at, i, orient, zone)
		}), nil
	}, t, t, interval)
}

func moved(at int64, i temporal.Interval, orient direction, zone *temporal.Zone) (int64, error) {
	i, err := orient(i)
	if err != nil {
		return 0, err
	}
	return temporal.AddInterval(at, i, zone)
}

func moveTime(orient direction) function.Overload {
	return plain(function.Binary(func(clock int64, i temporal.Interval) (int64, error) {
		i, err := orient(i)
		return clockOf(clock + i.Micros%temporal.Day), err
	}), timeOfDay, timeOfDay, interval)
}

// moveDate takes a date and, at the given position, a constant interval that has no time.
func moveDate(expression string, position int) function.Overload {
	o := function.Macro(expression)
	o.Derive = func(args []overload.Argument) ([]types.Type, types.Type, bool) {
		if len(args) != 2 || !args[1-position].Type.Equal(date) || !args[position].Type.Equal(interval) {
			return nil, date, false
		}
		step := args[position]
		known := step.Constant && !step.Value.IsNull() // a parameter is NULL while its statement is described
		return []types.Type{args[0].Type, args[1].Type}, date, known && step.Value.Interval().Micros == 0
	}
	return o
}

func subtractDays(day int32, days int64) (int32, error) { return temporal.AddDays(day, -days) }

func subtractDates(end, start int32) (int32, error) {
	if (end-start < 0) != (end < start) {
		return 0, temporal.ErrDateRange
	}
	return end - start, nil
}

func subtractTimes(end, start int64) (temporal.Interval, error) {
	return temporal.Interval{Micros: end - start}, nil
}

func subtractTimestamps(args []*vector.Vector, rows int, out *vector.Vector) error {
	starts, results := vector.Values[int64](args[1]), vector.Resize[temporal.Interval](out, rows)
	for i, end := range vector.Values[int64](args[0]) {
		var err error
		if results[i], err = temporal.Between(starts[i], end); err != nil && !args[0].IsNull(i) && !args[1].IsNull(i) {
			return err
		}
	}
	return nil
}

func divideIntervals(dividend, divisor temporal.Interval) (float64, error) {
	length := func(i temporal.Interval) float64 {
		return (float64(i.Months)*temporal.DaysPerMonth+float64(i.Days))*float64(temporal.Day) + float64(i.Micros)
	}
	if length(divisor) == 0 {
		return 0, sqlerr.New(sqlerr.DivisionByZero, "division by zero")
	}
	return length(dividend) / length(divisor), nil
}
