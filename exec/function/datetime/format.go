package datetime

import (
	"strings"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/datetime/internal/pattern"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
)

var formatFunctions = []function.Function{
	{
		Name: "to_char", Usage: "to_char(x, template)",
		Description: "Prints a date, time, timestamp or interval by a PostgreSQL template. Names are in English.",
		Example:     "to_char(TIMESTAMP '2024-02-29 13:05:09', 'Dy FMDDth Mon YYYY, HH12:MI am')",
		Gives:       "Thu 29th Feb 2024, 01:05 pm",
		Overloads: overloads{
			printing(pattern.Postgres, timestampTZ), printing(pattern.Postgres, timestamp),
			function.Macro("to_char($1::timestamptz, $2)", date, text),
			prepared(byOption(1, printInterval), text, interval, text),
			function.Macro("to_char($1::interval, $2)", timeOfDay, text),
		},
	},
	{
		Name: "to_char", Aliases: []string{"date_format"}, Dialects: function.InSpark, Usage: "date_format(x, pattern)",
		Description: "Prints a date or timestamp by a Java pattern.",
		Example:     "date_format(DATE '2024-02-29', 'd MMMM yyyy')", Gives: "29 February 2024",
		Overloads: overloads{
			printing(pattern.Java, timestampTZ), printing(pattern.Java, timestamp),
			function.Macro("date_format($1::timestamp, $2)", date, text),
		},
	},
	{
		Name: "date_format", Usage: "date_format(x, pattern)",
		Description: "Prints a date or timestamp by MySQL's specifiers if the pattern has a %, and else " +
			"by Java's letters.",
		Example: "date_format(TIMESTAMP '2024-02-29 13:05:09', 'yyyy-MM-dd HH:mm')", Gives: "2024-02-29 13:05",
		Overloads: overloads{printing(mySQLOrJava, timestampTZ), printing(mySQLOrJava, timestamp)},
	},
	{
		Name: "date_format", Dialects: function.InTrino, Usage: "date_format(x, format)",
		Description: "Prints a date or timestamp by MySQL's % specifiers.",
		Example:     "date_format(TIMESTAMP '2024-02-29 13:05:09', '%Y-%m-%d %H:%i')", Gives: "2024-02-29 13:05",
		Overloads: overloads{printing(pattern.MySQL, timestampTZ), printing(pattern.MySQL, timestamp)},
	},
	{
		Name: "format_datetime", Usage: "format_datetime(x, pattern)",
		Description: "Prints a date or timestamp by a Joda-Time pattern.",
		Example:     "format_datetime(DATE '2024-12-30', 'xxxx-ww')", Gives: "2025-01",
		Overloads: overloads{printing(pattern.Joda, timestampTZ), printing(pattern.Joda, timestamp)},
	},
	{
		Name: "to_iso8601", Usage: "to_iso8601(x)",
		Description: "Prints a date or timestamp as ISO 8601, to the millisecond.",
		Example:     "to_iso8601(TIMESTAMPTZ '2024-02-29 13:05:09+00')", Gives: "2024-02-29T13:05:09.000Z",
		Overloads: overloads{
			function.Macro("date_format($1, 'yyyy-MM-dd''T''HH:mm:ss.SSSXXX')", timestampTZ),
			function.Macro("date_format($1, 'yyyy-MM-dd''T''HH:mm:ss.SSS')", timestamp),
			function.Macro("$1::text", date),
		},
	},
	fieldFunction("The weekday's name in three letters.", "to_char($1, 'Dy')", datedTypes, "Sun", "dayname"),
	fieldFunction("The month's name in three letters.", "to_char($1, 'Mon')", datedTypes, "Mar", "monthname"),
}

func mySQLOrJava(source string) (*pattern.Pattern, error) {
	if strings.Contains(source, "%") {
		return pattern.MySQL(source)
	}
	return pattern.Java(source)
}

func printing(compile pattern.Compiler, t types.Type) function.Overload {
	return prepared(byOption(1, func(call function.Call, source string) (function.Kernel, error) {
		compiled, err := compile(source)
		zone, isInstant := zoneOf(call, timestampTZ), t.Kind == types.KindTimestampTZ
		return column.Writing(func(w *column.Writer, r row) {
			w.Append(len(source), func(buf []byte) []byte {
				if isInstant {
					return compiled.Append(buf, r.Int(0), zone)
				}
				return compiled.AppendLocal(buf, r.Int(0), zone)
			})
		}), err
	}), text, t, text)
}

func printInterval(_ function.Call, source string) (function.Kernel, error) {
	compiled, err := pattern.Postgres(source)
	if err != nil {
		return nil, err
	}
	return column.Writing(func(w *column.Writer, r row) {
		w.Append(len(source), func(buf []byte) []byte {
			return compiled.AppendInterval(buf, arg[temporal.Interval](r, 0))
		})
	}), compiled.CheckInterval()
}
