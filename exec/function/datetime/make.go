package datetime

import (
	"math"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
)

var (
	timestampFields = []types.Type{bigint, bigint, bigint, bigint, bigint, double}
	zonedFields     = []types.Type{bigint, bigint, bigint, bigint, bigint, double, text}

	dateFromFields      = plain(rowwise(makeDate), date, bigint, bigint, bigint)
	timestampFromFields = plain(rowwise(makeTimestamp), timestamp, timestampFields...)
)

var makeFunctions = []function.Function{
	{
		Name: "make_date", Usage: "make_date(year, month, day)", Description: "Builds a date. A negative year is BC.",
		Example: "make_date(2024, 2, 29)", Gives: "2024-02-29",
		Overloads: overloads{dateFromFields},
	},
	{
		Name: "make_date", Dialects: function.InSpark, Usage: "make_date(year, month, day)",
		Description: "Builds a date, or gives NULL if there is none such.",
		Example:     "make_date(2023, 2, 29) IS NULL", Gives: "t",
		Overloads: orNull(dateFromFields),
	},
	{
		Name: "make_time", Usage: "make_time(hour, minute, seconds)", Description: "Builds a time of day.",
		Example: "make_time(8, 15, 23.5)", Gives: "08:15:23.5",
		Overloads: overloads{
			plain(rowwise(func(r row) (int64, error) { return makeTime(r, 0) }), timeOfDay, bigint, bigint, double),
		},
	},
	{
		Name: "make_timestamp", Aliases: []string{"make_timestamp_ntz"},
		Usage:       "make_timestamp(year, month, day, hour, minute, seconds [, zone])",
		Description: "Builds a timestamp; or, given a zone, the instant at which its wall clock shows that.",
		Example:     "make_timestamp(2024, 2, 29, 8, 15, 23.5)", Gives: "2024-02-29 08:15:23.5",
		Overloads: overloads{
			timestampFromFields, function.Macro("make_timestamptz($1, $2, $3, $4, $5, $6, $7)", zonedFields...),
		},
	},
	{
		Name: "make_timestamp", Aliases: []string{"make_timestamp_ntz"}, Dialects: function.InSpark,
		Usage:       "make_timestamp(year, month, day, hour, minute, seconds)",
		Description: "Builds a timestamp, or gives NULL if there is none such.",
		Example:     "make_timestamp(2024, 13, 1, 0, 0, 0) IS NULL", Gives: "t",
		Overloads: orNull(timestampFromFields),
	},
	{
		Name: "make_timestamptz", Aliases: []string{"make_timestamp_ltz"},
		Usage:       "make_timestamptz(year, month, day, hour, minute, seconds [, zone])",
		Description: "Builds an instant from the wall clock of a zone, or of the session.",
		Example:     "make_timestamptz(2024, 7, 1, 8, 0, 0, 'Europe/Paris')", Gives: "2024-07-01 06:00:00+00",
		Overloads: overloads{
			function.Macro("make_timestamp($1, $2, $3, $4, $5, $6)::timestamptz", timestampFields...),
			function.Macro("with_timezone(make_timestamp($1, $2, $3, $4, $5, $6), $7)", zonedFields...),
		},
	},
}

func makeDate(r row) (int32, error) {
	year, month, day := int(arg[int64](r, 0)), int(arg[int64](r, 1)), int(arg[int64](r, 2))
	counted := year
	if year < 0 {
		counted++
	}
	made, ok := temporal.MakeDate(counted, month, day)
	if !ok || year == 0 {
		return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, "date field value out of range: %d-%02d-%02d", year, month,
			day)
	}
	return made, nil
}

func makeTime(r row, first int) (int64, error) {
	hour, minute, seconds := arg[int64](r, first), arg[int64](r, first+1), arg[float64](r, first+2)
	if uint64(hour) <= 24 && uint64(minute) < 60 && seconds >= 0 && seconds <= 60 {
		clock := hour*temporal.Hour + minute*temporal.Minute + int64(math.RoundToEven(seconds*1e6))
		if clock <= temporal.Day {
			return clock, nil
		}
	}
	return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, "time field value out of range: %d:%02d:%02g", hour, minute,
		seconds)
}

func makeTimestamp(r row) (int64, error) {
	day, err := makeDate(r)
	if err != nil {
		return 0, err
	}
	clock, err := makeTime(r, 3)
	if err != nil {
		return 0, err
	}
	return temporal.Join(day, clock)
}
