package datetime

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/datetime/internal/pattern"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
)

// mysqlFunctions are those that come from MySQL, or mean something else there.
var mysqlFunctions = slices.Concat(mysqlClocks, mysqlCalendar, mysqlDurations, mysqlPatterns, mysqlInputs, dorisShifts())

var mysqlClocks = []function.Function{
	{
		Name: "now", Aliases: []string{"current_timestamp", "localtime", "localtimestamp"}, Dialects: function.InMySQL,
		Usage:       "now([digits])",
		Description: "The start of the transaction on the session's wall clock, in whole seconds unless digits are given.",
		Example:     "microsecond(now())", Gives: "0", Overloads: presentAs("%s::timestamp"),
	},
	{
		Name: "current_time", Dialects: function.InMySQL, Usage: "current_time([digits])", Description: "Is curtime.",
		Example: "microsecond(current_time)", Gives: "0", Overloads: presentAs("%s::time"),
	},
	{
		Name: "curtime", Usage: "curtime([digits])",
		Description: "The time of day at which the transaction started, in whole seconds unless digits are given.",
		Example:     "microsecond(curtime())", Gives: "0", Overloads: presentAs("%s::time"),
	},
	{
		Name: "sysdate", Usage: "sysdate()", Description: "The present second on the session's wall clock.",
		Example: "microsecond(sysdate())", Gives: "0",
		Overloads: overloads{function.Macro("date_trunc('second', clock_timestamp())::timestamp")},
	},
	{
		Name: "utc_timestamp", Usage: "utc_timestamp([digits])", Description: "The start of the transaction in UTC.",
		Example: "date(utc_timestamp()) = utc_date()", Gives: "t", Overloads: presentAs("timezone('UTC', %s)"),
	},
	{
		Name: "utc_date", Usage: "utc_date()", Description: "The date in UTC on which the transaction started.",
		Example: "utc_date() - date(utc_timestamp())", Gives: "0",
		Overloads: overloads{function.Macro("timezone('UTC', now())::date")},
	},
	{
		Name: "utc_time", Usage: "utc_time([digits])", Description: "The time in UTC at which the transaction started.",
		Example: "utc_date() + utc_time() = utc_timestamp()", Gives: "t", Overloads: presentAs("timezone('UTC', %s)::time"),
	},
	{
		Name: "from_unixtime", Dialects: function.InMySQL, Usage: "from_unixtime(seconds [, format])",
		Description: "What the session's wall clock shows so many seconds after 1970, or that as date_format prints it.",
		Example:     "from_unixtime(1.5)", Gives: "1970-01-01 00:00:01.5",
		Overloads: macros("to_timestamp($1)::timestamp", bigint, double),
	},
	{
		Name: "convert_tz", Usage: "convert_tz(timestamp, source, target)",
		Description: "Moves a timestamp from the wall clock of one zone to that of another.",
		Example:     "convert_tz(TIMESTAMP '2024-01-01 12:00', '+00:00', 'Asia/Tokyo')", Gives: "2024-01-01 21:00:00",
		Overloads: overloads{function.Macro("convert_timezone($2, $3, $1)", timestamp, text, text)},
	},
}

var mysqlCalendar = []function.Function{
	{
		Name: "dayname", Dialects: function.InMySQL, Usage: "dayname(x)", Description: "The weekday's full name.",
		Example: "dayname(DATE '2024-03-03')", Gives: "Sunday", Overloads: macros("to_char($1, 'FMDay')", datedTypes...),
	},
	{
		Name: "monthname", Dialects: function.InMySQL, Usage: "monthname(x)", Description: "The month's full name.",
		Example: "monthname(DATE '2024-03-03')", Gives: "March", Overloads: macros("to_char($1, 'FMMonth')", datedTypes...),
	},
	{
		Name: "week", Dialects: function.InMySQL, Usage: "week(x)", Description: "Is week(x, 0), which counts Sundays.",
		Example: "week(DATE '2024-01-01')", Gives: "0", Overloads: macros("week($1::date, 0)", datedTypes...),
	},
	{
		Name: "week", Usage: "week(x, mode)",
		Description: "The week's number by one of MySQL's modes. Weeks start on Monday in the odd ones, and 3 is ISO's.",
		Example:     "week(DATE '2024-01-01', 1)", Gives: "1",
		Overloads: ofDateAnd(bigint, "week", plain(function.Binary(weekInMode), integer, date, bigint)),
	},
	{
		Name: "yearweek", Usage: "yearweek(x [, mode])",
		Description: "The year and week as one number. The days before week 1 are in the last week of the year before.",
		Example:     "yearweek(DATE '2024-01-01')", Gives: "202353",
		Overloads: append(macros("yearweek($1::date, 0)", datedTypes...),
			ofDateAnd(bigint, "yearweek", plain(function.Binary(yearAndWeek), integer, date, bigint))...),
	},
	fieldFunction("The microsecond of the second.", "date_part('microsecond', $1) % 1000000", timedTypes, "250000",
		"microsecond"),
	fieldFunction("The days since the year 0.", "$1::date - DATE '0001-01-01' + 366", datedTypes, "739313", "to_days"),
	fieldFunction("The seconds since the year 0.", "floor(extract(epoch FROM $1::timestamp))::bigint + 62167219200",
		datedTypes, "63876690309", "to_seconds"),
	{
		Name: "from_days", Usage: "from_days(days)", Description: "The date so many days after the year 0.",
		Example: "from_days(739313)", Gives: "2024-03-03", Overloads: macros("DATE '0001-01-01' + ($1 - 366)", bigint),
	},
	{
		Name: "makedate", Usage: "makedate(year, day)", Description: "The date of a day of the year, or NULL before day 1.",
		Example: "makedate(2024, 60)", Gives: "2024-02-29",
		Overloads: overloads{function.Macro("make_date($1, 1, 1) + (nullif(greatest($2, 0), 0) - 1)", bigint, bigint)},
	},
	{
		Name: "adddate", Usage: "adddate(x, days or interval)", Description: "Moves forward, and keeps the time of day.",
		Example: "adddate(DATE '2024-02-28', 2)", Gives: "2024-03-01", Overloads: moving("+"),
	},
	{
		Name: "subdate", Usage: "subdate(x, days or interval)", Description: "Moves back, and keeps the time of day.",
		Example: "subdate(DATE '2024-03-01', 2)", Gives: "2024-02-28", Overloads: moving("-"),
	},
	{
		Name: "period_add", Usage: "period_add(period, months)", Description: "Adds months to a number YYYYMM.",
		Example: "period_add(202411, 3)", Gives: "202502",
		Overloads: overloads{function.Macro("to_char(add_months("+periodStart("$1")+", $2), 'YYYYMM')::int", bigint, bigint)},
	},
	{
		Name: "period_diff", Usage: "period_diff(end, start)", Description: "The months between two numbers YYYYMM.",
		Example: "period_diff(202502, 202411)", Gives: "3",
		Overloads: overloads{
			function.Macro("timestampdiff('month', "+periodStart("$2")+", "+periodStart("$1")+")", bigint, bigint),
		},
	},
}

// MySQL's TIME is also a duration of up to 838 hours. tarn's is not, so these give an interval, which prints alike.
var mysqlDurations = []function.Function{
	{
		Name: "time", Dialects: function.InMySQL, Usage: "time(x)", Description: "The time of day.",
		Example: "time('2024-03-03 13:05:09')", Gives: "13:05:09", Overloads: macros("$1::time", timedTypes...),
	},
	{
		Name: "timestamp", Dialects: function.InMySQL, Usage: "timestamp(x [, time])",
		Description: "A value as a timestamp, with a time added.",
		Example:     "timestamp('2024-03-03', '13:05')", Gives: "2024-03-03 13:05:00",
		Overloads: append(macros("$1::timestamp", datedTypes...), function.Macro("$1 + $2", timestamp, interval)),
	},
	{
		Name: "time_to_sec", Usage: "time_to_sec(x)", Description: "The whole seconds in a time of day or an interval.",
		Example: "time_to_sec(TIME '01:01:01')", Gives: "3661",
		Overloads: append(macros("trunc(extract(epoch FROM $1))::bigint", timeOfDay, interval),
			macros("time_to_sec($1::time)", timestamp, timestampTZ)...),
	},
	{
		Name: "sec_to_time", Usage: "sec_to_time(seconds)", Description: "Seconds as an interval of hours, minutes and seconds.",
		Example: "sec_to_time(90061)", Gives: "25:01:01", Overloads: macros("$1 * INTERVAL '1 second'", double),
	},
	{
		Name: "maketime", Usage: "maketime(hour, minute, second)", Description: "Is make_time.",
		Example: "maketime(13, 5, 9)", Gives: "13:05:09",
		Overloads: overloads{function.Macro("make_time($1, $2, $3)", bigint, bigint, double)},
	},
	{
		Name: "timediff", Usage: "timediff(end, start)", Description: "The time between two values, with days as 24 hours.",
		Example: "timediff(TIMESTAMP '2024-01-02 10:00', TIMESTAMP '2024-01-01 08:30')", Gives: "25:30:00",
		Overloads: forTypes([]types.Type{timestamp, timestampTZ, timeOfDay, interval}, func(t types.Type) function.Overload {
			return function.Macro("sec_to_time(extract(epoch FROM $1 - $2))", t, t)
		}),
	},
	{
		Name: "addtime", Usage: "addtime(x, duration)", Description: "Adds a duration to a timestamp, a time or an interval.",
		Example: "addtime(TIME '23:00', '02:00:00')", Gives: "25:00:00", Overloads: byDuration("+"),
	},
	{
		Name: "subtime", Usage: "subtime(x, duration)", Description: "Takes a duration from a timestamp, a time or an interval.",
		Example: "subtime(TIME '01:00', '02:00:00')", Gives: "-01:00:00", Overloads: byDuration("-"),
	},
}

var mysqlPatterns = []function.Function{
	{
		Name: "date_format", Dialects: function.InMySQL, Usage: "date_format(x, format)",
		Description: "Prints a value by MySQL's % specifiers, or by yyyyMMdd, yyyy-MM-dd or yyyy-MM-dd HH:mm:ss.",
		Example:     "date_format('2024-02-29 13:05:09', '%W %D %M, week %U')", Gives: "Thursday 29th February, week 08",
		Overloads: overloads{
			printing(specifiersOrCommonJava, timestampTZ), printing(specifiersOrCommonJava, timestamp),
			function.Macro("time_format($1, $2)", timeOfDay, text),
		},
	},
	{
		Name: "time_format", Usage: "time_format(time, format)", Description: "Prints a time by MySQL's % specifiers.",
		Example: "time_format(TIME '13:05', '%l:%i %p')", Gives: "1:05 PM",
		Overloads: overloads{
			function.Macro("time_format(DATE '1970-01-01' + $1, $2)", timeOfDay, text),
			printing(pattern.MySQL, timestamp), printing(pattern.MySQL, timestampTZ),
		},
	},
	{
		Name: "str_to_date", Usage: "str_to_date(text, format)",
		Description: "Reads a text by MySQL's % specifiers, or gives NULL. The result is a timestamp, unless the format " +
			"is a literal that has only a date or only a time.",
		Example: "str_to_date('29/02/2024', '%d/%m/%Y')", Gives: "2024-02-29",
		Overloads: orNull(
			ifFormatLacks(clockSpecifier, parsing(pattern.MySQLPrefix, date, writtenDateOf)),
			ifFormatLacks(dateSpecifier, parsing(pattern.MySQLPrefix, timeOfDay, writtenClockOf)),
			parsing(pattern.MySQLPrefix, timestamp, localOf)),
	},
}

// presentAs defines a function of the transaction's start, which stands for %s in the expression.
func presentAs(expression string) overloads {
	return overloads{
		function.Macro(fmt.Sprintf(expression, "date_trunc('second', now())")),
		function.Macro(fmt.Sprintf(expression, "now($1)"), bigint),
	}
}

func moving(sign string) overloads {
	return overloads{
		function.Macro("$1 "+sign+" $2", date, bigint),
		function.Macro("$1 "+sign+" $2 * INTERVAL '1 day'", timestamp, bigint),
		function.Macro("$1 "+sign+" $2 * INTERVAL '1 day'", timestampTZ, bigint),
		function.Macro("$1 "+sign+" $2", timestamp, interval),
		function.Macro("$1 "+sign+" $2", timestampTZ, interval),
	}
}

func byDuration(sign string) overloads {
	return overloads{
		function.Macro("$1 "+sign+" $2", timestamp, interval), function.Macro("$1 "+sign+" $2", timestampTZ, interval),
		function.Macro("$1::interval "+sign+" $2", timeOfDay, interval), function.Macro("$1 "+sign+" $2", interval, interval),
	}
}

func periodStart(period string) string {
	return "relaxed_timestamp(" + period + "::text || '01')::date"
}

func weekInMode(day int32, mode int64) (int32, error) {
	_, week := temporal.WeekMode(mode).Week(day)
	return int32(week), nil
}

func yearAndWeek(day int32, mode int64) (int32, error) {
	year, week := (temporal.WeekMode(mode) | temporal.WeekSpansYears).Week(day)
	return int32(year*100 + week), nil
}

// specifiersOrCommonJava takes the Java patterns that StarRocks and Doris do.
func specifiersOrCommonJava(source string) (*pattern.Pattern, error) {
	if slices.Contains([]string{"yyyyMMdd", "yyyy-MM-dd", "yyyy-MM-dd HH:mm:ss"}, source) {
		return pattern.Java(source)
	}
	return pattern.MySQL(source)
}

var (
	clockSpecifier = regexp.MustCompile(`%[HhIklisSfprT]`)
	dateSpecifier  = regexp.MustCompile(`%[YyMbmcDdejxv]`)
)

func writtenClockOf(p parsed) int64 {
	_, clock := temporal.Split(p.local)
	return clock
}

// ifFormatLacks confines an overload to literal formats without a kind of specifier. A parameter does not count,
// since the result's type is promised before its value is known.
func ifFormatLacks(specifier *regexp.Regexp, o function.Overload) function.Overload {
	params, result := o.Params, o.Result
	o.Derive = func(args []overload.Argument) ([]types.Type, types.Type, bool) {
		isLiteral := len(args) == 2 && args[1].Type.Kind == types.KindUnknown && args[1].Constant && !args[1].Value.IsNull()
		return params, result, isLiteral && !specifier.MatchString(args[1].Value.Text())
	}
	return o
}
