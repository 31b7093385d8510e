package datetime

import (
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var truncateFunctions = []function.Function{
	{
		Name: "date_trunc", Usage: "date_trunc('unit', x [, zone])",
		Description: "The start of the unit, from microsecond to millennium, in which x lies. Weeks start on Monday. " +
			"A date gives a timestamp with time zone.",
		Example: "date_trunc('week', TIMESTAMP '2024-03-03 10:00')", Gives: "2024-02-26 00:00:00",
		Overloads: overloads{
			truncateTimestamp(timestampTZ),
			truncateTimestamp(timestamp),
			function.Macro("date_trunc($1, $2::timestamptz)", text, date),
			tight(byUnit(timeOfDay, func(_ function.Call, unit temporal.Unit) function.Kernel {
				return truncateIn(unit, temporal.UTC)
			}), timeOfDay, text, timeOfDay),
			prepared(byUnit(interval, truncateInterval), interval, text, interval),
			prepared(byOption(2, truncateInNamedZone), timestampTZ, text, timestampTZ, text),
		},
	},
	{
		Name: "date_trunc", Dialects: []dialect.Dialect{dialect.Trino, dialect.MySQL},
		Usage: "date_trunc('unit', date)", Description: "Gives a date for a date.",
		Example: "date_trunc('month', DATE '2024-03-03')", Gives: "2024-03-01",
		Overloads: overloads{function.Macro("trunc($2, $1)", text, date)},
	},
	{
		Name: "trunc", Usage: "trunc(date, 'unit')",
		Description: "The first date of the week, month, quarter or year in which a date lies.",
		Example:     "trunc(DATE '2024-05-17', 'quarter')", Gives: "2024-04-01",
		Overloads: ofDateAnd(text, "trunc", swapped(tight(byUnit(date, truncateDate), date, text, date))),
	},
	{
		Name: "trunc", Dialects: function.InSpark, Usage: "trunc(date, 'unit')", Description: "Gives NULL for any other unit.",
		Example: "trunc(DATE '2024-05-17', 'day') IS NULL", Gives: "t",
		Overloads: overloads{
			function.Macro(sparkTrunc, date, text), function.Macro(sparkTrunc, timestamp, text),
			function.Macro(sparkTrunc, timestampTZ, text),
		},
	},
	{
		Name: "date_bin", Usage: "date_bin(stride, x, origin)",
		Description: "The start of the bin in which x lies, when bins of equal length are laid out from origin.",
		Example:     "date_bin('15 minutes', TIMESTAMP '2024-03-03 10:44', TIMESTAMP '2001-01-01')",
		Gives:       "2024-03-03 10:30:00",
		Overloads: overloads{
			plain(rowwise(bin), timestampTZ, interval, timestampTZ, timestampTZ),
			plain(rowwise(bin), timestamp, interval, timestamp, timestamp),
			function.Macro("date_bin($1, $2::timestamptz, $3::timestamptz)", interval, date, date),
		},
	},
}

const sparkTrunc = `trunc($1,
	CASE WHEN lower($2) IN ('year', 'yyyy', 'yy', 'quarter', 'month', 'mon', 'mm', 'week') THEN $2 END)`

// ofDateAnd adds to a function of a date and one more argument the overloads that take a timestamp's date.
func ofDateAnd(second types.Type, name string, ofDate function.Overload) overloads {
	expression := name + "($1::date, $2)"
	return overloads{
		ofDate, function.Macro(expression, timestamp, second), function.Macro(expression, timestampTZ, second),
	}
}

func truncateTimestamp(t types.Type) function.Overload {
	return tight(byUnit(t, func(call function.Call, unit temporal.Unit) function.Kernel {
		return truncateIn(unit, zoneOf(call, t))
	}), t, text, t)
}

func truncateInNamedZone(call function.Call, name string) (function.Kernel, error) {
	zone, err := postgresZone(name)
	if err != nil {
		return nil, err
	}
	return byUnit(timestampTZ, func(_ function.Call, unit temporal.Unit) function.Kernel {
		return truncateIn(unit, zone)
	})(call)
}

func truncateIn(unit temporal.Unit, zone *temporal.Zone) function.Kernel {
	floor, clock := floorLoop(unit), wallClock{zone: zone}
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		local, err := clock.read(args[1])
		results := vector.Resize[int64](out, rows)
		floor(local, results)
		switch {
		case zone.IsUTC():
			return checkTimestamps(args[1])
		case unit < temporal.WholeDays: // an hour that the clock repeats keeps its own offset
			for i, instant := range vector.Values[int64](args[1]) {
				results[i] += instant - local[i]
			}
		default:
			for i, start := range results {
				results[i] = zone.ToUTC(start)
			}
		}
		return err
	}
}

// floorLoop has a loop for each common length, so that the compiler turns its division into a multiplication.
func floorLoop(unit temporal.Unit) func(timestamps, results []int64) {
	switch unit {
	case temporal.Microseconds:
		return func(timestamps, results []int64) { copy(results, timestamps) }
	case temporal.Milliseconds:
		return func(timestamps, results []int64) { floorAll(timestamps, results, 1000) }
	case temporal.Seconds:
		return func(timestamps, results []int64) { floorAll(timestamps, results, temporal.Second) }
	case temporal.Minutes:
		return func(timestamps, results []int64) { floorAll(timestamps, results, temporal.Minute) }
	case temporal.Hours:
		return func(timestamps, results []int64) { floorAll(timestamps, results, temporal.Hour) }
	case temporal.WholeDays:
		return func(timestamps, results []int64) { floorAll(timestamps, results, temporal.Day) }
	}
	memo := newDateMemo(startOf(unit))
	var starts []int32
	return func(timestamps, results []int64) {
		starts = vector.Sized(starts, len(timestamps))
		memo.ofTimestamps(timestamps, starts)
		for i, start := range starts {
			results[i] = int64(start) * temporal.Day
		}
	}
}

// floorAll is small enough to be inlined, which makes step a constant.
func floorAll(timestamps, results []int64, step int64) {
	for i, t := range timestamps {
		results[i] = temporal.FloorDiv(t, step) * step
	}
}

// startOf returns the function that finds the first date of a unit of a day or more.
func startOf(unit temporal.Unit) func(int32) int32 {
	switch unit {
	case temporal.WholeDays:
		return func(day int32) int32 { return day }
	case temporal.Weeks:
		return func(day int32) int32 { return day - int32(temporal.ISOWeekday(day)-1) }
	}
	step, origin := int64(unit.Length().Months), int64(0)
	if unit >= temporal.Centuries {
		origin = 12 // they start in the year 1
	}
	return func(day int32) int32 {
		year, month, _ := temporal.Civil(day)
		months := temporal.FloorDiv(int64(year*12+month-1)-origin, step)*step + origin
		return temporal.Days(0, int(months)+1, 1)
	}
}

func truncateDate(_ function.Call, unit temporal.Unit) function.Kernel {
	return ofDates(1, startOf(unit))
}

func truncateInterval(_ function.Call, unit temporal.Unit) function.Kernel {
	return rowwise(func(r row) (temporal.Interval, error) {
		if unit == temporal.Weeks { // months hold no whole number of them
			return temporal.Interval{}, unsuitableUnit(r.Text(0), interval)
		}
		return arg[temporal.Interval](r, 1).Truncate(unit), nil
	})
}

func bin(r row) (int64, error) {
	stride, at, origin := arg[temporal.Interval](r, 0), arg[int64](r, 1), arg[int64](r, 2)
	step, err := fixedLength(stride)
	switch {
	case err != nil:
		return 0, err
	case step <= 0:
		return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, "stride must be greater than zero")
	}
	if _, err := temporal.Between(origin, at); err != nil {
		return 0, err
	}
	elapsed := at - origin
	return temporal.AddMicros(at, temporal.FloorDiv(elapsed, step)*step-elapsed)
}
