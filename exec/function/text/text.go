// Package text holds the functions on text and binary values. Text is UTF-8, and positions count characters from 1.
package text

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Family is the text functions.
var Family = function.Family{
	Title: "Text and binary functions",
	Functions: slices.Concat(
		joins, measures, cases, substrings, searches, edits, splits, likes,
		regexps, posix.finders(nil), java.finders(slices.Concat(function.InSparkAndTrino, function.InMySQL)),
		formats, numberFormats, encodings, urls, hashes, uuids, similarities, occurrences, radixes, masks, numberReaders,
		mysqlMeanings, mysqlAdditions),
}

var (

	// Counts and positions are bigints, so that every integer type converts to them.
	text, binary, count = types.Text, types.Binary, types.BigInt
)

type (
	row    = column.Row
	writer = column.Writer
)

// taking returns the overloads of one kernel whose last parameters, as many as optional, may be left out.
func taking(kernel function.Prepare, result types.Type, optional int, params ...types.Type) []function.Overload {
	overloads := make([]function.Overload, optional+1)
	for i := range overloads {
		overloads[i] = function.Overload{Signature: function.Takes(result, params[:len(params)-i]...), Kernel: kernel}
	}
	return overloads
}

func writes(step func(*writer, row)) function.Prepare {
	return function.Stateless(column.Writing(step))
}

func computes[R vector.Fixed](step func(row) R) function.Prepare {
	return function.Stateless(column.Computing(step))
}

// cuts is writes for a step that returns part of an argument, and so can pass no limit.
func cuts(step func(row) string) function.Prepare {
	return function.Stateless(func(args []*vector.Vector, rows int, out *vector.Vector) error {
		for at := range rows {
			out.AppendText(step(row{Args: args, At: at}))
		}
		return nil
	})
}

func macro(expression string, params ...types.Type) []function.Overload {
	return []function.Overload{function.Macro(expression, params...)}
}

func invalid(format string, args ...any) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, format, args...)
}
