package datetime

import (
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/datetime/internal/pattern"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
)

var (
	textOrDated     = []types.Type{text, timestampTZ, timestamp, date}
	javaInstant     = parsing(pattern.Java, timestampTZ, instantOf)
	javaUnixSeconds = parsing(pattern.Java, bigint, secondsOf)
	tryToDate       = append(macros("try_cast($1 AS date)", text), orNull(parsing(pattern.Java, date,
		sessionDateOf))...)
	tryToTimestamp = append(macros("try_cast($1 AS timestamptz)", text), orNull(javaInstant)...)
	unixAliases    = []string{"to_unix_timestamp"}
)

var parseFunctions = []function.Function{
	{
		Name: "to_date", Usage: "to_date(text [, template])",
		Description: "Reads a date by a PostgreSQL template, or else as a cast does.",
		Example:     "to_date('29 Feb 2024', 'DD Mon YYYY')", Gives: "2024-02-29",
		Overloads: append(macros("$1::date", textOrDated...), parsing(pattern.Postgres, date, writtenDateOf)),
	},
	{
		Name: "to_date", Dialects: function.InSpark, Usage: "to_date(text [, pattern])", Description: "Is try_to_date.",
		Example: "to_date('29/02/2024', 'dd/MM/yyyy')", Gives: "2024-02-29",
		Overloads: append(overloads{
			function.Macro("$1::date", timestampTZ, text), function.Macro("$1::date", timestamp, text),
		}, tryToDate...),
	},
	{
		Name: "try_to_date", Usage: "try_to_date(text [, pattern])",
		Description: "Reads a date by a Java pattern, or else as a cast does. Text that does not fit gives NULL.",
		Example:     "try_to_date('30/02/2024', 'dd/MM/yyyy') IS NULL", Gives: "t",
		Overloads: tryToDate,
	},
	{
		Name: "to_timestamp", Usage: "to_timestamp(text [, template])",
		Description: "Reads an instant by a PostgreSQL template, or else as a cast does.",
		Example:     "to_timestamp('29.02.2024 13:05', 'DD.MM.YYYY HH24:MI')", Gives: "2024-02-29 13:05:00+00",
		Overloads: append(macros("$1::timestamptz", textOrDated...), parsing(pattern.Postgres, timestampTZ, instantOf)),
	},
	{
		Name: "to_timestamp", Dialects: function.InSpark, Usage: "to_timestamp(text [, pattern])",
		Description: "Is try_to_timestamp.",
		Example:     "to_timestamp('02/29/2024 01:05 PM', 'MM/dd/yyyy hh:mm a')", Gives: "2024-02-29 13:05:00+00",
		Overloads: append(overloads{function.Macro("$1", timestampTZ, text)}, tryToTimestamp...),
	},
	{
		Name: "try_to_timestamp", Aliases: []string{"to_timestamp_ltz"}, Usage: "try_to_timestamp(text [, pattern])",
		Description: "Reads an instant by a Java pattern, or else as a cast does. Text that does not fit gives NULL.",
		Example:     "try_to_timestamp('soon') IS NULL", Gives: "t",
		Overloads: tryToTimestamp,
	},
	{
		Name: "to_timestamp_ntz", Usage: "to_timestamp_ntz(text [, pattern])",
		Description: "Is try_to_timestamp for a timestamp without a zone.",
		Example:     "to_timestamp_ntz('20240229', 'yyyyMMdd')", Gives: "2024-02-29 00:00:00",
		Overloads: append(macros("try_cast($1 AS timestamp)", textOrDated...),
			orNull(parsing(pattern.Java, timestamp, localOf))...),
	},
	{
		Name: "unix_timestamp", Aliases: unixAliases, Usage: "unix_timestamp(text [, pattern])",
		Description: "The seconds from 1970 to an instant, which is read by a Java pattern, or else as a cast does.",
		Example:     "unix_timestamp('1970-01-02', 'yyyy-MM-dd')", Gives: "86400",
		Overloads: overloads{
			function.Macro("unix_timestamp($1::timestamptz)", text), javaUnixSeconds,
			function.Macro("unix_timestamp($1)", timestampTZ, text),
		},
	},
	{
		Name: "unix_timestamp", Aliases: unixAliases, Dialects: function.InSpark, Usage: "unix_timestamp(text [, pattern])",
		Description: "Gives NULL for text that does not fit.",
		Example:     "unix_timestamp('soon') IS NULL", Gives: "t",
		Overloads: append(macros("unix_timestamp(try_cast($1 AS timestamptz))", text), orNull(javaUnixSeconds)...),
	},
	{
		Name: "date_parse", Usage: "date_parse(text, format)",
		Description: "Reads a timestamp by MySQL's % specifiers.",
		Example:     "date_parse('2024/02/29 13:05', '%Y/%m/%d %H:%i')", Gives: "2024-02-29 13:05:00",
		Overloads: overloads{parsing(pattern.MySQL, timestamp, localOf)},
	},
	{
		Name: "parse_datetime", Usage: "parse_datetime(text, pattern)",
		Description: "Reads an instant by a Joda-Time pattern.",
		Example:     "parse_datetime('2024-02-29 13:05 +01:00', 'yyyy-MM-dd HH:mm ZZ')", Gives: "2024-02-29 12:05:00+00",
		Overloads: overloads{parsing(pattern.Joda, timestampTZ, instantOf)},
	},
	{
		Name: "from_iso8601_timestamp", Usage: "from_iso8601_timestamp(text)",
		Description: "Reads an instant as a cast does.",
		Example:     "from_iso8601_timestamp('2024-02-29T13:05:09+01:00')", Gives: "2024-02-29 12:05:09+00",
		Overloads: macros("$1::timestamptz", text),
	},
	{
		Name: "from_iso8601_date", Usage: "from_iso8601_date(text)", Description: "Reads a date as a cast does.",
		Example: "from_iso8601_date('2024-060')", Gives: "2024-02-29",
		Overloads: macros("$1::date", text),
	},
}

// parsed is what a pattern read, and the session's zone.
type parsed struct {
	local, instant int64
	zone           *temporal.Zone
}

func localOf(p parsed) int64 { return p.local }

func instantOf(p parsed) int64 { return p.instant }

func secondsOf(p parsed) int64 { return temporal.FloorDiv(p.instant, temporal.Second) }

func writtenDateOf(p parsed) int32 { return int32(temporal.FloorDiv(p.local, temporal.Day)) }

func sessionDateOf(p parsed) int32 {
	return int32(temporal.FloorDiv(p.zone.ToLocal(p.instant), temporal.Day))
}

func parsing[R int32 | int64](compile pattern.Compiler, result types.Type, take func(parsed) R) function.Overload {
	return prepared(byOption(1, func(call function.Call, source string) (function.Kernel, error) {
		compiled, err := compile(source)
		if err != nil {
			return nil, err
		}
		zone := zoneOf(call, timestampTZ)
		return rowwise(func(r row) (R, error) {
			local, instant, err := compiled.Parse(r.Text(0), zone)
			return take(parsed{local, instant, zone}), err
		}), compiled.CheckReadable()
	}), result, text, text)
}
