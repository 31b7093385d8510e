package datetime

import (
	"math"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var unixFunctions = []function.Function{
	{
		Name: "unix_timestamp", Aliases: []string{"to_unix_timestamp", "unix_seconds"}, Usage: "unix_timestamp([x])",
		Description: "The whole seconds from 1970 to x, or to now. A value without a zone is in the session's.",
		Example:     "unix_timestamp(TIMESTAMP '2024-01-01 00:00:00')", Gives: "1704067200",
		Overloads: append(sinceEpoch(unixSeconds), function.Macro("unix_timestamp(now())")),
	},
	{
		Name: "unix_millis", Usage: "unix_millis(x)", Description: "The whole milliseconds from 1970 to x.",
		Example: "unix_millis(TIMESTAMP '1970-01-01 00:00:01.5')", Gives: "1500",
		Overloads: sinceEpoch(unixMillis),
	},
	{
		Name: "unix_micros", Usage: "unix_micros(x)", Description: "The microseconds from 1970 to x.",
		Example: "unix_micros(TIMESTAMP '1970-01-01 00:00:01.5')", Gives: "1500000",
		Overloads: sinceEpoch(func(instants, results []int64) { copy(results, instants) }),
	},
	{
		Name: "to_unixtime", Usage: "to_unixtime(x)", Description: "The seconds from 1970 to x, as a double.",
		Example: "to_unixtime(TIMESTAMP '1970-01-01 00:00:01.5')", Gives: "1.5",
		Overloads: macros("unix_micros($1)::float8 / 1000000", timestampTZ, timestamp),
	},
	{
		Name: "unix_date", Usage: "unix_date(date)", Description: "The days from 1970 to a date.",
		Example: "unix_date(DATE '1970-02-01')", Gives: "31",
		Overloads: macros("$1 - DATE '1970-01-01'", date),
	},
	{
		Name: "date_from_unix_date", Usage: "date_from_unix_date(days)",
		Description: "The date so many days after 1970.",
		Example:     "date_from_unix_date(31)", Gives: "1970-02-01",
		Overloads: macros("DATE '1970-01-01' + $1", bigint),
	},
	{
		Name: "to_timestamp", Aliases: []string{"timestamp_seconds"}, Usage: "to_timestamp(seconds)",
		Description: "The instant so many seconds after 1970.",
		Example:     "to_timestamp(1.5)", Gives: "1970-01-01 00:00:01.5+00",
		Overloads: overloads{plain(function.Unary(fromSeconds), timestampTZ, double), afterEpoch(temporal.Second)},
	},
	{
		Name: "timestamp_millis", Usage: "timestamp_millis(n)", Description: "The instant n milliseconds after 1970.",
		Example: "timestamp_millis(1500)", Gives: "1970-01-01 00:00:01.5+00",
		Overloads: overloads{afterEpoch(1000)},
	},
	{
		Name: "timestamp_micros", Usage: "timestamp_micros(n)", Description: "The instant n microseconds after 1970.",
		Example: "timestamp_micros(1500000)", Gives: "1970-01-01 00:00:01.5+00",
		Overloads: overloads{afterEpoch(1)},
	},
	{
		Name: "from_unixtime_nanos", Usage: "from_unixtime_nanos(n)",
		Description: "The instant n nanoseconds after 1970, rounded down to a microsecond.",
		Example:     "from_unixtime_nanos(1500000000)", Gives: "1970-01-01 00:00:01.5+00",
		Overloads: overloads{plain(function.Unary(func(nanos int64) (int64, error) {
			return temporal.FloorDiv(nanos, 1000), nil
		}), timestampTZ, bigint)},
	},
	{
		Name: "from_unixtime", Usage: "from_unixtime(seconds [, pattern])",
		Description: "Prints the instant so many seconds after 1970, in the session's zone, by a Java pattern.",
		Example:     "from_unixtime(0)", Gives: "1970-01-01 00:00:00",
		Overloads: overloads{
			function.Macro("date_trunc('second', to_timestamp($1)::timestamp)::text", bigint),
			function.Macro("date_trunc('second', to_timestamp($1)::timestamp)::text", double),
			function.Macro("date_format(to_timestamp($1), $2)", bigint, text),
			function.Macro("date_format(to_timestamp(trunc($1)), $2)", double, text),
		},
	},
	{
		Name: "from_unixtime", Dialects: function.InTrino, Usage: "from_unixtime(seconds [, zone])",
		Description: "The instant so many seconds after 1970; or, given a zone, what its wall clock then shows.",
		Example:     "from_unixtime(0)", Gives: "1970-01-01 00:00:00+00",
		Overloads: append(macros("to_timestamp($1)", bigint, double),
			function.Macro("at_timezone(to_timestamp($1), $2)", bigint, text),
			function.Macro("at_timezone(to_timestamp($1), $2)", double, text)),
	},
}

func unixSeconds(instants, results []int64) {
	results = results[:len(instants)]
	for i, instant := range instants {
		results[i] = temporal.FloorDiv(instant, temporal.Second)
	}
}

func unixMillis(instants, results []int64) {
	results = results[:len(instants)]
	for i, instant := range instants {
		results[i] = temporal.FloorDiv(instant, 1000)
	}
}

// sinceEpoch takes timestamps without a zone too, which saves a cast where the session's zone is UTC.
func sinceEpoch(count func(instants, results []int64)) overloads {
	return forTypes([]types.Type{timestampTZ, timestamp}, func(t types.Type) function.Overload {
		return tight(func(call function.Call) (function.Kernel, error) {
			zone := zoneOf(call, timestampTZ)
			return func(args []*vector.Vector, rows int, out *vector.Vector) error {
				given, results := vector.Values[int64](args[0]), vector.Resize[int64](out, rows)
				if t.Kind == types.KindTimestampTZ || zone.IsUTC() {
					count(given, results)
					return nil
				}
				for i, local := range given {
					results[i] = zone.ToUTC(local)
				}
				count(results, results)
				return checkTimestamps(args[0])
			}, nil
		}, bigint, t)
	})
}

func afterEpoch(unit int64) function.Overload {
	lowest, highest := temporal.MinTimestamp/unit, temporal.MaxTimestamp/unit
	return plain(function.Unary(func(count int64) (int64, error) {
		if count < lowest || count > highest {
			return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, `timestamp out of range: "%d"`, count)
		}
		return count * unit, nil
	}), timestampTZ, bigint)
}

func fromSeconds(seconds float64) (int64, error) {
	if seconds >= float64(temporal.MinTimestamp/temporal.Second) &&
		seconds <= float64(temporal.MaxTimestamp/temporal.Second) {
		whole, fraction := math.Modf(seconds)
		return int64(whole)*temporal.Second + int64(math.RoundToEven(fraction*1e6)), nil
	}
	return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, `timestamp out of range: "%g"`, seconds)
}
