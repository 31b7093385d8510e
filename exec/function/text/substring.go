package text

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

var substrings = []function.Function{
	{
		Name: "substring", Aliases: []string{"substr"}, Usage: "substring(text or binary, start [, count])",
		Description: "The characters from start on, at most count of them. Positions below 1 count but hold nothing.",
		Example:     "substring('lakehouse', 5, 3)", Gives: "hou", Overloads: substringOf(unit.standardSubstring),
	},
	{
		Name: "substring", Aliases: []string{"substr"}, Dialects: function.InSpark,
		Usage:       "substring(text or binary, start [, count])",
		Description: "The characters from start on. A negative start counts from the end, and 0 is the same as 1.",
		Example:     "substring('lakehouse', -5, 3)", Gives: "hou", Overloads: substringOf(unit.sparkSubstring),
	},
	{
		Name: "substring", Aliases: []string{"substr"}, Dialects: function.InTrino,
		Usage:       "substring(text or binary, start [, count])",
		Description: "The characters from start on. A negative start counts from the end, and one outside gives ''.",
		Example:     "substring('lakehouse', -5)", Gives: "house", Overloads: substringOf(unit.trinoSubstring),
	},
	{
		Name: "left", Usage: "left(text, count)",
		Description: "The first count characters, or for a negative count all but that many at the end.",
		Example:     "left('lakehouse', 4)", Gives: "lake", Overloads: taking(cuts(left), text, 0, text, count),
	},
	{
		Name: "right", Usage: "right(text, count)",
		Description: "The last count characters, or for a negative count all but that many at the start.",
		Example:     "right('lakehouse', 5)", Gives: "house", Overloads: taking(cuts(right), text, 0, text, count),
	},
	{
		Name: "left", Dialects: function.InSpark, Usage: "left(text, count)",
		Description: "The first count characters, and none for a negative count.",
		Example:     "left('lakehouse', 4)", Gives: "lake", Overloads: emptyIfNegative(left),
	},
	{
		Name: "right", Dialects: function.InSpark, Usage: "right(text, count)",
		Description: "The last count characters, and none for a negative count.",
		Example:     "right('lakehouse', 5)", Gives: "house", Overloads: emptyIfNegative(right),
	},
	{
		Name: "btrim", Aliases: []string{"trim"}, Usage: "btrim(text [, characters])",
		Description: "Removes spaces, or any of the given characters, from both ends.",
		Example:     "btrim('--a-b-', '-')", Gives: "a-b", Overloads: trimming(strings.Trim),
	},
	{
		Name: "ltrim", Usage: "ltrim(text [, characters])",
		Description: "Removes spaces, or any of the given characters, from the start.",
		Example:     "ltrim('007', '0')", Gives: "7", Overloads: trimming(strings.TrimLeft),
	},
	{
		Name: "rtrim", Usage: "rtrim(text [, characters])",
		Description: "Removes spaces, or any of the given characters, from the end.",
		Example:     "rtrim('1.500', '0')", Gives: "1.5", Overloads: trimming(strings.TrimRight),
	},
	{
		Name: "btrim", Aliases: []string{"trim"}, Dialects: function.InTrino, Usage: "trim(text)",
		Description: "Removes all kinds of white space from both ends.",
		Example:     "trim(chr(9) || 'a ')", Gives: "a", Overloads: trimmingWhiteSpace(strings.TrimFunc),
	},
	{
		Name: "ltrim", Dialects: function.InTrino, Usage: "ltrim(text)",
		Description: "Removes all kinds of white space from the start.",
		Example:     "ltrim(chr(9) || 'a')", Gives: "a", Overloads: trimmingWhiteSpace(strings.TrimLeftFunc),
	},
	{
		Name: "rtrim", Dialects: function.InTrino, Usage: "rtrim(text)",
		Description: "Removes all kinds of white space from the end.",
		Example:     "rtrim('a' || chr(10))", Gives: "a", Overloads: trimmingWhiteSpace(strings.TrimRightFunc),
	},
}

var errNegativeLength = sqlerr.New(sqlerr.SubstringError, "negative substring length not allowed")

func substringOf(cut func(unit, *writer, row)) []function.Overload {
	return slices.Concat(
		taking(writes(func(w *writer, r row) { cut(inCharacters, w, r) }), text, 1, text, count, count),
		taking(writes(func(w *writer, r row) { cut(inBytes, w, r) }), binary, 1, binary, count, count))
}

// from returns the units of the first argument after skip: as many as a third argument says, or all the rest.
func (u unit) from(r row, skip int64) string {
	if len(r.Args) == 2 {
		return u.window(r.Text(0), max(skip, 0), all)
	}
	return u.window(r.Text(0), skip, r.Int(2))
}

func (u unit) standardSubstring(w *writer, r row) {
	if r.IntOr(2, 0) < 0 {
		w.Fail(errNegativeLength)
	}
	w.Text(u.from(r, max(r.Int(1), math.MinInt64+1)-1))
}

func (u unit) sparkSubstring(w *writer, r row) {
	if start := r.Int(1); start < 0 {
		w.Text(u.from(r, start+u.length(r.Text(0))))
	} else {
		w.Text(u.from(r, max(start-1, 0)))
	}
}

func (u unit) trinoSubstring(w *writer, r row) {
	if start := r.Int(1); start > 0 || start < 0 && start+u.length(r.Text(0)) >= 0 {
		u.sparkSubstring(w, r)
	}
}

func left(r row) string {
	s, n := r.Text(0), r.Int(1)
	if n < 0 {
		n += characters(s)
	}
	return s[:advance(s, n)]
}

func right(r row) string {
	s, n := r.Text(0), max(r.Int(1), -all)
	if n >= 0 {
		n -= characters(s)
	}
	return s[advance(s, -n):]
}

func emptyIfNegative(end func(row) string) []function.Overload {
	return taking(cuts(func(r row) string {
		if r.Int(1) < 0 {
			return ""
		}
		return end(r)
	}), text, 0, text, count)
}

func trimming(trim func(s, characters string) string) []function.Overload {
	return taking(cuts(func(r row) string { return trim(r.Text(0), r.TextOr(1, " ")) }), text, 1, text, text)
}

func trimmingWhiteSpace(trim func(string, func(rune) bool) string) []function.Overload {
	return taking(cuts(func(r row) string { return trim(r.Text(0), isJavaSpace) }), text, 0, text)
}

// isJavaSpace takes in ASCII's separators, and leaves out the spaces that do not break a line.
func isJavaSpace(c rune) bool {
	return 0x1c <= c && c <= 0x1f || unicode.IsSpace(c) && !strings.ContainsRune("\u0085\u00a0\u2007\u202f", c)
}
