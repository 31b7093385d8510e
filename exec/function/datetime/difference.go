package datetime

import (
	"math"
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var (
	daysApart = forTypes([]types.Type{date, timestamp, timestampTZ}, func(t types.Type) function.Overload {
		return function.Macro("$1::date - $2::date", t, t)
	})
	wallUnitsApart = overloads{
		function.Macro("timestampdiff($1, $2::timestamp, $3::timestamp)", text, timestampTZ, timestampTZ),
		unitsApart(timestamp, false),
	}
)

var differenceFunctions = []function.Function{
	{
		Name: "date_diff", Usage: "date_diff('unit', start, end), date_diff(end, start)",
		Description: "The whole units from start to end, or the days between their dates. " +
			"The last day of a month completes a month that began on a later day.",
		Example: "date_diff('minute', TIMESTAMP '2024-01-01 10:00', TIMESTAMP '2024-01-01 10:07:30')", Gives: "7",
		Overloads: slices.Concat(daysApart, overloads{
			unitsApart(timestampTZ, true), unitsApart(timestamp, true), unitsApart(timeOfDay, true),
		}),
	},
	{
		Name: "datediff", Aliases: []string{"timestampdiff"},
		Usage: "datediff(end, start), timestampdiff('unit', start, end)",
		Description: "The days between two dates, or the whole units from start to end on the wall clock. " +
			"A month is complete only when its day has been reached.",
		Example: "datediff(DATE '2024-03-01', DATE '2024-02-01')", Gives: "29",
		Overloads: slices.Concat(daysApart, wallUnitsApart),
	},
	{
		Name: "date_diff", Dialects: function.InSpark, Usage: "date_diff('unit', start, end)", Description: "Is timestampdiff.",
		Example: "date_diff('month', DATE '2024-01-31', DATE '2024-02-29')", Gives: "0",
		Overloads: wallUnitsApart,
	},
	{
		Name: "months_between", Usage: "months_between(end, start [, round])",
		Description: "The months from start to end: whole if both are on the same day or the last day " +
			"of their months, " +
			"and otherwise with a fraction of 31 days, rounded to 8 digits unless round is false.",
		Example: "months_between(DATE '2024-03-16', DATE '2024-01-01')", Gives: "2.48387097",
		Overloads: overloads{
			function.Macro("months_between($1::timestamp, $2::timestamp)", timestampTZ, timestampTZ),
			function.Macro("months_between($1::timestamp, $2::timestamp, $3)", timestampTZ, timestampTZ, types.Boolean),
			plain(rowwise(monthsBetween), double, timestamp, timestamp),
			plain(rowwise(monthsBetween), double, timestamp, timestamp, types.Boolean),
		},
	},
	{
		Name: "age", Usage: "age([end,] start)",
		Description: "The time from start to end, or to the start of today, in years, months, days and " +
			"time on the wall clock.",
		Example: "age(DATE '2024-03-01', DATE '1990-07-15')", Gives: "33 years 7 mons 17 days",
		Overloads: append(macros("age(now()::date, $1)", timestampTZ, timestamp),
			function.Macro("age($1::timestamp, $2::timestamp)", timestampTZ, timestampTZ),
			plain(function.Binary(age), interval, timestamp, timestamp)),
	},
	{
		Name: "overlaps", Usage: "(start, end or length) OVERLAPS (start, end or length)",
		Description: "Whether two periods, which do not include their ends, share an instant.",
		Example:     "(DATE '2024-01-01', INTERVAL '1 month') OVERLAPS (DATE '2024-01-31', DATE '2024-03-01')", Gives: "t",
		Overloads: slices.Concat(overlapping(timestampTZ), overlapping(timestamp), overlapping(timeOfDay)),
	},
}

// reading is a timestamp on the calendar.
type reading struct {
	months, day, monthLength int64 // months count from the year 0
	clock                    int64
}

func readingOf(at int64) reading {
	days, clock := temporal.Split(at)
	year, month, day := temporal.Civil(days)
	return reading{int64(year*12 + month), int64(day), int64(temporal.DaysInMonth(year, month)), clock}
}

// intoMonth returns the time since the month began, plus a day.
func (r reading) intoMonth() int64 { return r.day*temporal.Day + r.clock }

func unitsApart(t types.Type, monthEndCompletes bool) function.Overload {
	return tight(byUnit(t, func(call function.Call, unit temporal.Unit) function.Kernel {
		length, zone := unit.Length(), zoneOf(call, t)
		if unit < temporal.WholeDays {
			zone = temporal.UTC
		}
		step := length.Micros + int64(length.Days)*temporal.Day
		startClock, endClock := wallClock{zone: zone}, wallClock{zone: zone}
		return func(args []*vector.Vector, rows int, out *vector.Vector) error {
			starts, err := startClock.read(args[1])
			if err != nil {
				return err
			}
			ends, err := endClock.read(args[2])
			results := vector.Resize[int64](out, rows)
			for i, start := range starts {
				switch elapsed := ends[i] - start; {
				case step == 0:
					results[i] = wholeMonths(start, ends[i], monthEndCompletes) / int64(length.Months)
				case (elapsed < 0) == (ends[i] < start) || args[1].IsNull(i) || args[2].IsNull(i):
					results[i] = elapsed / step
				default:
					return temporal.ErrIntervalRange
				}
			}
			return err
		}
	}), bigint, text, t, t)
}

func wholeMonths(start, end int64, monthEndCompletes bool) int64 {
	if end < start {
		return -wholeMonths(end, start, monthEndCompletes)
	}
	from, to := readingOf(start), readingOf(end)
	if monthEndCompletes {
		from.day = min(from.day, to.monthLength)
	}
	if to.intoMonth() < from.intoMonth() {
		to.months--
	}
	return to.months - from.months
}

func monthsBetween(r row) (float64, error) {
	to, from := readingOf(arg[int64](r, 0)), readingOf(arg[int64](r, 1))
	months := float64(to.months - from.months)
	if to.day == from.day || to.day == to.monthLength && from.day == from.monthLength {
		return months, nil
	}
	months += float64(to.intoMonth()/temporal.Second-from.intoMonth()/temporal.Second) / (31 * 86400)
	if len(r.Args) > 2 && !arg[bool](r, 2) {
		return months, nil
	}
	return math.Round(months*1e8) / 1e8, nil
}

// age borrows days from the month of the earlier timestamp, as PostgreSQL does.
func age(end, start int64) (temporal.Interval, error) {
	to, from := readingOf(max(start, end)), readingOf(min(start, end))
	months, rest := to.months-from.months, to.intoMonth()-from.intoMonth()
	if rest < 0 {
		months, rest = months-1, rest+from.monthLength*temporal.Day
	}
	if end < start {
		months, rest = -months, -rest
	}
	return temporal.MakeInterval(months, rest/temporal.Day, rest%temporal.Day)
}

// overlapping takes the ends of a period in either order. One that is NULL may lie anywhere after the other.
func overlapping(t types.Type) overloads {
	return overloads{
		function.Macro(`CASE WHEN least($1, $2) > least($3, $4)
			THEN least($1, $2) < greatest($3, $4) OR CASE WHEN num_nulls($1, $2, $3, $4) = 0 THEN false END
			WHEN least($1, $2) < least($3, $4)
			THEN least($3, $4) < greatest($1, $2) OR CASE WHEN num_nulls($1, $2, $3, $4) = 0 THEN false END
			WHEN num_nulls($1, $2, $3, $4) = 0 THEN true END`, t, t, t, t),
		function.Macro("($1, $1 + $2) OVERLAPS ($3, $4)", t, interval, t, t),
		function.Macro("($1, $2) OVERLAPS ($3, $3 + $4)", t, t, t, interval),
		function.Macro("($1, $1 + $2) OVERLAPS ($3, $3 + $4)", t, interval, t, interval),
	}
}
