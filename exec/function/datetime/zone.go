package datetime

import (
	"regexp"
	"strings"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/temporal"
)

var zoneFunctions = []function.Function{
	{
		Name: "timezone", Usage: "x AT TIME ZONE zone, timezone(zone, x)",
		Description: "What a zone's wall clock shows at an instant; or, for a timestamp without a zone, " +
			"the instant at " +
			"which it shows that. As in PostgreSQL, an offset in text, such as '+02' or 'UTC+2', is west of " +
			"Greenwich, and one given as an interval is east.",
		Example: "TIMESTAMPTZ '2024-03-10 07:30:00+00' AT TIME ZONE 'America/New_York'", Gives: "2024-03-10 03:30:00",
		Overloads: overloads{
			swapped(prepared(inNamedZone(postgresZone, (*temporal.Zone).ToLocal), timestamp, timestampTZ, text)),
			swapped(prepared(inNamedZone(postgresZone, (*temporal.Zone).ToUTC), timestampTZ, timestamp, text)),
			function.Macro("timezone($1, $2::timestamptz)", text, date),
			function.Macro("timezone($1, $2::timestamptz)", interval, date),
			plain(atOffset(1), timestamp, interval, timestampTZ),
			plain(atOffset(-1), timestampTZ, interval, timestamp),
		},
	},
	{
		Name: "timezone", Dialects: function.InTrino, Usage: "x AT TIME ZONE zone",
		Description: "Is at_timezone: a timestamp without a zone is first read in the session's, and '+02:00' is east.",
		Example:     "TIMESTAMP '2024-01-01 12:00:00' AT TIME ZONE '+02:00'", Gives: "2024-01-01 14:00:00",
		Overloads: overloads{
			function.Macro("at_timezone($2, $1)", text, timestampTZ),
			function.Macro("at_timezone($2, $1)", text, timestamp),
			function.Macro("timezone($1, $2::timestamptz)", interval, timestamp),
		},
	},
	{
		Name: "at_timezone", Usage: "at_timezone(instant, zone)",
		Description: "What a zone's wall clock shows at an instant. It has no zone, since values do not carry one.",
		Example:     "at_timezone(TIMESTAMPTZ '2024-01-01 12:00+00', 'Asia/Kolkata')", Gives: "2024-01-01 17:30:00",
		Overloads: overloads{prepared(inNamedZone(isoZone, (*temporal.Zone).ToLocal), timestamp, timestampTZ, text)},
	},
	{
		Name: "with_timezone", Usage: "with_timezone(timestamp, zone)",
		Description: "The instant at which a zone's wall clock shows a timestamp.",
		Example:     "with_timezone(TIMESTAMP '2024-01-01 17:30', '+05:30')", Gives: "2024-01-01 12:00:00+00",
		Overloads: overloads{prepared(inNamedZone(isoZone, (*temporal.Zone).ToUTC), timestampTZ, timestamp, text)},
	},
	{
		Name: "convert_timezone", Usage: "convert_timezone([source,] target, timestamp)",
		Description: "Moves a timestamp from the wall clock of one zone, or of the session, to that of another.",
		Example:     "convert_timezone('Europe/Paris', 'Asia/Tokyo', TIMESTAMP '2024-01-01 12:00')",
		Gives:       "2024-01-01 20:00:00",
		Overloads: overloads{
			function.Macro("at_timezone(with_timezone($3, $1), $2)", text, text, timestamp),
			function.Macro("at_timezone($2, $1)", text, timestampTZ),
		},
	},
	{
		Name: "from_utc_timestamp", Usage: "from_utc_timestamp(x, zone)",
		Description: "Adds a zone's offset, so that a reading of UTC's clock becomes one of the zone's.",
		Example:     "from_utc_timestamp(TIMESTAMP '2024-01-01 12:00', 'Asia/Tokyo')", Gives: "2024-01-01 21:00:00",
		Overloads: overloads{
			function.Macro("with_timezone(at_timezone($1, $2), 'UTC')", timestampTZ, text),
			function.Macro("at_timezone(with_timezone($1, 'UTC'), $2)", timestamp, text),
		},
	},
	{
		Name: "to_utc_timestamp", Usage: "to_utc_timestamp(x, zone)",
		Description: "Subtracts a zone's offset, so that a reading of the zone's clock becomes one of UTC's.",
		Example:     "to_utc_timestamp(TIMESTAMP '2024-01-01 21:00', 'Asia/Tokyo')", Gives: "2024-01-01 12:00:00",
		Overloads: overloads{
			function.Macro("with_timezone(at_timezone($1, 'UTC'), $2)", timestampTZ, text),
			function.Macro("at_timezone(with_timezone($1, $2), 'UTC')", timestamp, text),
		},
	},
}

// postgresZone prefers an abbreviation to a zone of the same name, and reads every offset as POSIX does.
func postgresZone(name string) (*temporal.Zone, error) {
	if location, ok := temporal.AbbreviatedZone(name); ok {
		return temporal.NewZone(location), nil
	}
	if strings.HasPrefix(name, "+") || strings.HasPrefix(name, "-") {
		name = "UTC" + name
	}
	return loadZone(name)
}

var prefixedOffset = regexp.MustCompile(`(?i)^(?:UTC?|GMT)([-+])`)

// javaZones are the short names that Spark takes for a region, with its daylight saving.
var javaZones = map[string]string{
	"PST": "America/Los_Angeles", "CST": "America/Chicago", "AST": "America/Anchorage", "BST": "Asia/Dhaka",
	"IST": "Asia/Kolkata", "NST": "Pacific/Auckland",
}

// isoZone reads names as Spark and Trino do, for whom GMT+8 is east of Greenwich.
func isoZone(name string) (*temporal.Zone, error) {
	if region, ok := javaZones[name]; ok {
		name = region
	}
	return loadZone(prefixedOffset.ReplaceAllString(name, "$1"))
}

func loadZone(name string) (*temporal.Zone, error) {
	location, err := temporal.LoadZone(name)
	return temporal.NewZone(location), err
}

// inNamedZone converts a call's first argument in the zone that its second names.
func inNamedZone(load func(string) (*temporal.Zone, error), convert func(*temporal.Zone, int64) int64) function.Prepare {
	return func(function.Call) (function.Kernel, error) {
		zones := newOptions(load)
		return rowwise(func(r row) (int64, error) {
			zone, err := zones.get(r.Text(1))
			if err != nil {
				return 0, err
			}
			at := arg[int64](r, 0)
			return temporal.AddMicros(at, convert(zone, at)-at)
		}), nil
	}
}

func atOffset(sign int64) function.Kernel {
	return function.Binary(func(offset temporal.Interval, at int64) (int64, error) {
		if offset.Months != 0 || offset.Days != 0 {
			return 0, sqlerr.New(sqlerr.InvalidParameterValue,
				`interval time zone "%s" must not include months or days`,
				temporal.AppendInterval(nil, offset))
		}
		return temporal.AddMicros(at, sign*(offset.Micros/temporal.Second)*temporal.Second)
	})
}
