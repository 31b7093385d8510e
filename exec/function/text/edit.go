package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
)

var edits = []function.Function{
	{
		Name: "replace", Usage: "replace(text, old [, new])",
		Description: "Replaces or removes every occurrence of old.",
		Example:     "replace('a-b-c', '-', '+')", Gives: "a+b+c",
		Overloads: taking(writes(replace), text, 1, text, text, text),
	},
	{
		Name: "replace", Dialects: function.InTrino, Usage: "replace(text, old, new)",
		Description: "Replaces every occurrence of old. An empty one occurs around each character.",
		Example:     "replace('ab', '', '-')", Gives: "-a-b-",
		Overloads: taking(writes(replaceEvenEmpty), text, 0, text, text, text),
	},
	{
		Name: "overlay", Usage: "overlay(text PLACING new FROM start [FOR count])",
		Description: "Puts new in the place of count characters, which by default are as many as it has.",
		Example:     "overlay('lakehouse' PLACING 'ware' FROM 1)", Gives: "warehouse",
		Overloads: slices.Concat(
			taking(writes(inCharacters.overlay), text, 1, text, text, count, count),
			taking(writes(inBytes.overlay), binary, 1, binary, binary, count, count)),
	},
	{
		Name: "translate", Usage: "translate(text, from, to)",
		Description: "Replaces each character of from with the one in the same place of to, or " +
			"removes it if there is none.",
		Example: "translate('1,234.5', '.,', ',')", Gives: "1234,5",
		Overloads: taking(translate, text, 0, text, text, text),
	},
	{
		Name: "lpad", Usage: "lpad(text, length [, fill])",
		Description: "Fills a text on the left to a length, with spaces by default, or cuts it to that length.",
		Example:     "lpad('7', 3, '0')", Gives: "007",
		Overloads: taking(writes(func(w *writer, r row) {
			pad(w, r)
			w.Text(inCharacters.window(r.Text(0), 0, r.Int(1)))
		}), text, 1, text, count, text),
	},
	{
		Name: "rpad", Usage: "rpad(text, length [, fill])",
		Description: "Fills a text on the right to a length, with spaces by default, or cuts it to that length.",
		Example:     "rpad('a', 4, '.-')", Gives: "a.-.",
		Overloads: taking(writes(func(w *writer, r row) {
			w.Text(inCharacters.window(r.Text(0), 0, r.Int(1)))
			pad(w, r)
		}), text, 1, text, count, text),
	},
	{
		Name: "repeat", Usage: "repeat(text, count)", Description: "A text count times over.",
		Example: "repeat('ab', 3)", Gives: "ababab",
		Overloads: taking(writes(func(w *writer, r row) { w.Repeat(r.Text(0), r.Int(1)) }), text, 0, text, count),
	},
	{
		Name: "space", Usage: "space(count)", Description: "A text of count spaces.",
		Example: "'a' || space(2) || 'b'", Gives: "a  b", Overloads: macro("repeat(' ', $1)", count),
	},
	{
		Name: "reverse", Usage: "reverse(text)", Description: "The characters in the opposite order.",
		Example: "reverse('café')", Gives: "éfac", Overloads: taking(writes(reverse), text, 0, text),
	},
}

func replace(w *writer, r row) {
	s, old, replacement := r.Text(0), r.Text(1), r.TextOr(2, "")
	for old != "" {
		before, after, found := strings.Cut(s, old)
		if !found {
			break
		}
		w.Text(before)
		w.Text(replacement)
		s = after
	}
	w.Text(s)
}

func replaceEvenEmpty(w *writer, r row) {
	if r.Text(1) != "" {
		replace(w, r)
		return
	}
	for _, c := range r.Text(0) {
		w.Text(r.Text(2))
		w.Rune(c)
	}
	w.Text(r.Text(2))
}

func (u unit) overlay(w *writer, r row) {
	s, replacement, start := r.Text(0), r.Text(1), r.Int(2)
	if start < 1 {
		w.Fail(errNegativeLength)
		return
	}
	w.Text(s[:u.advance(s, start-1)])
	w.Text(replacement)
	w.Text(s[u.advance(s, start-1+min(r.IntOr(3, u.length(replacement)), all-start)):])
}

func translate(function.Call) (function.Kernel, error) {
	tables := column.Compiled[map[rune]string]{Compile: func(from, to string) (map[rune]string, error) {
		table := map[rune]string{}
		for _, c := range from {
			size := advance(to, 1)
			if _, seen := table[c]; !seen {
				table[c] = to[:size]
			}
			to = to[size:]
		}
		return table, nil
	}}
	return column.Writing(func(w *writer, r row) {
		table, err := tables.Of(r.Text(1), r.Text(2))
		w.Fail(err)
		for _, c := range r.Text(0) {
			if replacement, ok := table[c]; ok {
				w.Text(replacement)
			} else {
				w.Rune(c)
			}
		}
	}), nil
}

func pad(w *writer, r row) {
	missing, fill := max(r.Int(1), 0)-characters(r.Text(0)), r.TextOr(2, " ")
	if size := characters(fill); missing > 0 && size > 0 {
		w.Repeat(fill, missing/size)
		w.Text(fill[:advance(fill, missing%size)])
	}
}

func reverse(w *writer, r row) {
	for s := r.Text(0); s != ""; {
		_, size := utf8.DecodeLastRuneInString(s)
		w.Text(s[len(s)-size:])
		s = s[:len(s)-size]
	}
}
