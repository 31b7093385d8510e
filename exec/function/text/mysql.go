package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/types"
)

// mysqlMeanings are the functions that mean something else in MySQL.
var mysqlMeanings = []function.Function{
	{
		Name: "concat", Dialects: function.InMySQL, Usage: "concat(value, ...)",
		Description: "Joins the values as text, or gives NULL if one is NULL.",
		Example:     "concat('a', 1, true)", Gives: "a11",
		Overloads: []function.Overload{
			{Signature: signature.Variadic(returnsText, notArray), Kernel: joining(column.TextPrinter, false)},
		},
	},
	{
		Name: "length", Dialects: function.InMySQL, Usage: "length(text)", Description: "The bytes in a text.",
		Example: "length('café')", Gives: "5", Overloads: macro("octet_length($1)", text),
	},
	{
		Name: "substring", Aliases: []string{"substr", "mid"}, Dialects: function.InMySQL, Usage: "substring(text, start [, count])",
		Description: "The characters from start on. A negative start counts from the end, and one outside gives ''.",
		Example:     "substring('lakehouse', -5)", Gives: "house", Overloads: substringOf(unit.trinoSubstring),
	},
	{
		Name: "left", Dialects: function.InMySQL, Usage: "left(text, count)",
		Description: "The first count characters, and none for a negative count.",
		Example:     "left('lakehouse', 4)", Gives: "lake", Overloads: emptyIfNegative(left),
	},
	{
		Name: "right", Dialects: function.InMySQL, Usage: "right(text, count)",
		Description: "The last count characters, and none for a negative count.",
		Example:     "right('lakehouse', 5)", Gives: "house", Overloads: emptyIfNegative(right),
	},
	{
		Name: "btrim", Aliases: []string{"trim"}, Dialects: function.InMySQL, Usage: "trim(BOTH part FROM text)",
		Description: "Removes every copy of a whole part from both ends.",
		Example:     "trim(BOTH 'ab' FROM 'abbaab')", Gives: "ba", Overloads: stripping(strings.CutPrefix, strings.CutSuffix),
	},
	{
		Name: "ltrim", Dialects: function.InMySQL, Usage: "trim(LEADING part FROM text)",
		Description: "Removes every copy of a whole part from the start.",
		Example:     "trim(LEADING 'ab' FROM 'abbaab')", Gives: "baab", Overloads: stripping(strings.CutPrefix),
	},
	{
		Name: "rtrim", Dialects: function.InMySQL, Usage: "trim(TRAILING part FROM text)",
		Description: "Removes every copy of a whole part from the end.",
		Example:     "trim(TRAILING 'ab' FROM 'abbaab')", Gives: "abba", Overloads: stripping(strings.CutSuffix),
	},
	{
		Name: "lpad", Dialects: function.InMySQL, Usage: "lpad(text, length [, fill])",
		Description: "Fills a text on the left, or cuts it. It is NULL if the length is negative or cannot be reached.",
		Example:     "lpad(7, 3, 0)", Gives: "007", Overloads: paddingOrNull(pad, keepFitting),
	},
	{
		Name: "rpad", Dialects: function.InMySQL, Usage: "rpad(text, length [, fill])",
		Description: "Fills a text on the right, or cuts it. It is NULL if the length is negative or cannot be reached.",
		Example:     "rpad(7, 3, 0)", Gives: "700", Overloads: paddingOrNull(keepFitting, pad),
	},
	{
		Name: "ascii", Dialects: function.InMySQL, Usage: "ascii(text)", Description: "The first byte, or 0 for an empty text.",
		Example: "ascii('é')", Gives: "195",
		Overloads: taking(computes(func(r row) int64 { return bigEndian(r.Text(0), 1) }), count, 0, text),
	},
	{
		Name: "char", Dialects: function.InMySQL, Usage: "char(number, ...)",
		Description: "The text whose UTF-8 bytes the numbers give. NULLs are skipped.", Example: "char(72, 105)", Gives: "Hi",
		Overloads: []function.Overload{{
			Signature: signature.Variadic(returnsText, signature.As(count)), Nulls: function.HandlesNulls, Kernel: writes(fromBytes),
		}},
	},
	{
		Name: "format", Dialects: function.InMySQL, Usage: "format(number, places)",
		Description: "A number with commas between thousands, rounded to so many places.",
		Example:     "format(1234567.895, 2)", Gives: "1,234,567.90",
		Overloads: ofNumbers(writes(withPlaces), count),
	},
	{
		Name: "regexp_replace", Dialects: function.InMySQL, Usage: "regexp_replace(text, pattern, replacement)",
		Description: `Replaces every match. \1 is a group.`, Example: `regexp_replace('a1b2', '([0-9])', '<\\1>')`,
		Gives: "a<1>b<2>", Overloads: taking(java.replacing(expandNumbered), text, 0, text, text, text),
	},
	{
		Name: "regexp_like", Aliases: []string{"rlike", "regexp"}, Dialects: function.InMySQL, Usage: "text REGEXP pattern",
		Description: "Whether a regular expression matches somewhere in a text. A dot matches no newline.",
		Example:     `'a lake' REGEXP '\\blake'`, Gives: "1",
		Overloads: taking(matching(java.matcher, ""), types.Boolean, 0, text, text),
	},
	{
		Name: "find_in_set", Dialects: function.InMySQL, Usage: "find_in_set(item, list)",
		Description: "The place of an item in a list that is separated by commas, or 0. An empty list has no items.",
		Example:     "find_in_set('', '')", Gives: "0",
		Overloads: taking(computes(func(r row) int32 { return findInSet(r) * int32(min(len(r.Text(1)), 1)) }),
			types.Integer, 0, text, text),
	},
	{
		Name: "uuid", Dialects: function.InMySQL, Volatile: true, Usage: "uuid()", Description: "A random UUID as text.",
		Example: "length(uuid())", Gives: "36", Overloads: macro("gen_random_uuid()::text"),
	},
}

func stripping(ends ...func(s, part string) (string, bool)) []function.Overload {
	return taking(cuts(func(r row) string {
		s := r.Text(0)
		for _, cutOff := range ends {
			for found := r.Text(1) != ""; found; {
				s, found = cutOff(s, r.Text(1))
			}
		}
		return s
	}), text, 0, text, text)
}

func keepFitting(w *writer, r row) { w.Text(inCharacters.window(r.Text(0), 0, r.Int(1))) }

func paddingOrNull(first, second func(*writer, row)) []function.Overload {
	return taking(writes(func(w *writer, r row) {
		if r.Int(1) < 0 || r.TextOr(2, " ") == "" && r.Int(1) > characters(r.Text(0)) {
			w.Null()
			return
		}
		first(w, r)
		second(w, r)
	}), text, 1, text, count, text)
}

func bigEndian(s string, bytes int) (n int64) {
	for i := range min(bytes, len(s)) {
		n = n<<8 | int64(s[i])
	}
	return n
}

func fromBytes(w *writer, r row) {
	for arg := range r.Args {
		for shift := 24; shift >= 0 && !r.IsNull(arg); shift -= 8 {
			if high := uint32(r.Int(arg)) >> shift; high != 0 || shift == 0 {
				w.Bytes([]byte{byte(high)})
			}
		}
	}
	if !utf8.Valid(w.Row()) || slices.Contains(w.Row(), 0) {
		w.Fail(invalid("the bytes %.100x are no text in UTF-8", w.Row()))
	}
}

func withPlaces(w *writer, r row) {
	const mostPlaces = 30
	n, _ := digitsAt(r, int(min(max(r.Int(1), 0), mostPlaces)), decimal.HalfAway)
	w.Text(withThousands(n.String()))
}

// expandNumbered is expandPOSIX with \0 for the whole match.
func expandNumbered(p *pattern, w *writer, replacement, s string, m match) {
	p.expandPOSIX(w, wholeMatch.Replace(replacement), s, m)
}

var wholeMatch = strings.NewReplacer(`\\`, `\\`, `\0`, `\&`)
