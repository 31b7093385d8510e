// Package datetime declares the functions and operators on dates, times, timestamps and intervals.
package datetime

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/types"
)

// Family is the section of the reference on dates and times.
var Family = function.Family{
	Title: "Date and time",
	Functions: slices.Concat(operators, currentFunctions, extractFunctions, fieldFunctions, truncateFunctions,
		unixFunctions, makeFunctions, zoneFunctions, shiftFunctions, differenceFunctions, intervalFunctions,
		formatFunctions, parseFunctions, mysqlFunctions),
}

// Short names keep each signature on one line.
var (
	text        = types.Text
	integer     = types.Integer
	bigint      = types.BigInt
	double      = types.Double
	date        = types.Date
	timeOfDay   = types.Time
	timestamp   = types.Timestamp
	timestampTZ = types.TimestampTZ
	interval    = types.Interval
)

// The types that have a date, and those that have a time. An untyped literal takes the first, which keeps its offset.
var (
	datedTypes = []types.Type{timestampTZ, timestamp, date}
	timedTypes = []types.Type{timestampTZ, timestamp, timeOfDay, interval}
)

type overloads = []function.Overload

// forTypes returns an overload for each of the types.
func forTypes(each []types.Type, declare func(t types.Type) function.Overload) overloads {
	declared := make(overloads, len(each))
	for i, t := range each {
		declared[i] = declare(t)
	}
	return declared
}

// macros defines a function of one argument, of any of the types.
func macros(expression string, each ...types.Type) overloads {
	return forTypes(each, func(t types.Type) function.Overload { return function.Macro(expression, t) })
}
