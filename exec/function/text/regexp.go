package text

import (
	"cmp"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var regexps = []function.Function{
	{
		Name: "~", Usage: "text ~ pattern", Description: "Whether a regular expression matches somewhere in a text.",
		Example: "'ab12' ~ '[0-9]+$'", Gives: "t",
		Overloads: taking(matching(posix.matcher, ""), types.Boolean, 0, text, text),
	},
	{
		Name: "~*", Usage: "text ~* pattern", Description: "The same as ~, without regard to case.",
		Example: "'Lake' ~* '^l'", Gives: "t",
		Overloads: taking(matching(posix.matcher, "i"), types.Boolean, 0, text, text),
	},
	{
		Name: "!~", Usage: "text !~ pattern", Description: "The opposite of ~.",
		Example: "'Lake' !~ '^l'", Gives: "t", Overloads: predicateMacro("NOT ($1 ~ $2)"),
	},
	{
		Name: "!~*", Usage: "text !~* pattern", Description: "The opposite of ~*.",
		Example: "'Lake' !~* '^l'", Gives: "f", Overloads: predicateMacro("NOT ($1 ~* $2)"),
	},
	{
		Name: "regexp_like", Aliases: []string{"rlike", "regexp"}, Usage: "regexp_like(text, pattern [, flags])",
		Description: "Whether a regular expression, in RE2's syntax, matches somewhere in a text. " +
			"The flag i ignores case, " +
			"and n makes ^, $ and the dot heed lines.",
		Example: "regexp_like('Lake', '^l', 'i')", Gives: "t",
		Overloads: taking(matching(posix.matcher, ""), types.Boolean, 1, text, text, text),
	},
	{
		Name: "regexp_like", Aliases: []string{"rlike", "regexp"}, Dialects: function.InSparkAndTrino,
		Usage:       "regexp_like(text, pattern)",
		Description: "Whether a regular expression matches somewhere in a text. A dot matches no newline.",
		Example:     "regexp_like('Lake', '(?i)^l')", Gives: "t",
		Overloads: taking(matching(java.matcher, ""), types.Boolean, 0, text, text),
	},
	{
		Name: "regexp_replace", Usage: "regexp_replace(text, pattern, replacement [, flags])",
		Description: `Replaces the first match, or with the flag g every one. \1 is a group and \& the whole match.`,
		Example:     `regexp_replace('a1b2', '([0-9])', '<\1>', 'g')`, Gives: "a<1>b<2>",
		Overloads: taking(posix.replacing((*pattern).expandPOSIX), text, 1, text, text, text, text),
	},
	{
		Name: "regexp_replace", Dialects: function.InSparkAndTrino, Usage: "regexp_replace(text, pattern [, replacement])",
		Description: "Replaces or removes every match. $1 is a group and $0 the whole match.",
		Example:     "regexp_replace('a1b2', '([0-9])', '<$1>')", Gives: "a<1>b<2>",
		Overloads: taking(java.replacing((*pattern).expandJava), text, 1, text, text, text),
	},
	{
		Name: "regexp_extract", Usage: "regexp_extract(text, pattern [, group])",
		Description: "The first match, or a group of it, or NULL.", Example: "regexp_extract('ab12', '[0-9]+')",
		Gives:     "12",
		Overloads: taking(java.searching(extraction{}.first), text, 1, text, text, count),
	},
	{
		Name: "regexp_extract", Dialects: function.InSpark, Usage: "regexp_extract(text, pattern [, group])",
		Description: "A group of the first match, by default the first group, or ''.",
		Example:     "regexp_extract('ab12', '([a-z]+)[0-9]')", Gives: "ab",
		Overloads: taking(java.searching(sparkExtraction.first), text, 1, text, text, count),
	},
	{
		Name: "regexp_extract_all", Usage: "regexp_extract_all(text, pattern [, group])",
		Description: "An array of all matches, or of a group of each.",
		Example:     "regexp_extract_all('a1b22', '[0-9]+')", Gives: "{1,22}",
		Overloads: taking(java.searching(extraction{}.every), texts, 1, text, text, count),
	},
	{
		Name: "regexp_extract_all", Dialects: function.InSpark, Usage: "regexp_extract_all(text, pattern [, group])",
		Description: "An array of a group of each match, by default the first group.",
		Example:     "regexp_extract_all('a1b22', '([a-z])[0-9]')", Gives: "{a,b}",
		Overloads: taking(java.searching(sparkExtraction.every), texts, 1, text, text, count),
	},
	{
		Name: "substring", Usage: "substring(text FROM pattern)",
		Description: "The first group of the first match, or the whole match if the pattern has no group, or NULL.",
		Example:     "substring('ab12' FROM '[0-9]+')", Gives: "12",
		Overloads: taking(posix.searching(func(p *pattern, r row, out *vector.Vector) error {
			return extraction{usualGroup: int64(min(p.first.NumSubexp(), 1))}.first(p, r, out)
		}), text, 0, text, text),
	},
	{
		Name: "regexp_match", Usage: "regexp_match(text, pattern [, flags])",
		Description: "An array of the groups of the first match, or of the whole match if there is no group, or NULL.",
		Example:     "regexp_match('ab12', '([a-z]+)([0-9]+)')", Gives: "{ab,12}",
		Overloads: taking(posix.searching(groupsOfFirst), texts, 1, text, text, text),
	},
	{
		Name: "regexp_matches", Usage: "regexp_matches(text, pattern [, flags])",
		Description: "A row with what regexp_match gives, or with the flag g a row for every match.",
		Example:     "(SELECT max(m[1]) FROM regexp_matches('a1b2', '[0-9]', 'g') AS t(m))", Gives: "2",
		Overloads: taking(groupsOfMatches, types.List(texts), 1, text, text, text),
	},
	{
		Name: "regexp_position", Usage: "regexp_position(text, pattern)",
		Description: "Where the first match starts, or -1.",
		Example:     "regexp_position('ab', '[0-9]')", Gives: "-1",
		Overloads: taking(java.searching(func(p *pattern, r row, out *vector.Vector) error {
			vector.Append(out, cmp.Or(firstPlace(p, r.Text(0)), -1))
			return nil
		}), types.Integer, 0, text, text),
	},
}

// finders are the functions that differ between dialects only in their flavor.
func (f flavor) finders(dialects []dialect.Dialect) []function.Function {
	return []function.Function{
		{
			Name: "regexp_substr", Dialects: dialects, Usage: "regexp_substr(text, pattern)",
			Description: "The first match, or NULL.",
			Example:     "regexp_substr('ab12', '[0-9]')", Gives: "1",
			Overloads: taking(f.searching(extraction{}.first), text, 0, text, text),
		},
		{
			Name: "regexp_count", Dialects: dialects, Usage: "regexp_count(text, pattern)",
			Description: "The number of matches.",
			Example:     "regexp_count('a1b22', '[0-9]+')", Gives: "2",
			Overloads: taking(f.searching(countMatches), types.Integer, 0, text, text),
		},
		{
			Name: "regexp_instr", Dialects: dialects, Usage: "regexp_instr(text, pattern)",
			Description: "Where the first match starts, or 0.",
			Example:     "regexp_instr('ab12', '[0-9]')", Gives: "3",
			Overloads: taking(f.searching(placeOfFirst), types.Integer, 0, text, text),
		},
	}
}

var errGlobal = invalid(`only regexp_replace and regexp_matches take the "g" option`)

var texts = types.List(text)

// search appends to out what a pattern finds in a row's first argument.
type search func(p *pattern, r row, out *vector.Vector) error

// searching compiles the second argument, with the third as its flags if that is a text.
func (f flavor) searching(step search) function.Prepare {
	return func(call function.Call) (function.Kernel, error) {
		patterns := column.Compiled[*pattern]{Compile: f.compile}
		hasFlags := len(call.Args) > 2 && call.Args[2].Type.Kind == types.KindText
		return column.Appending(func(r row, out *vector.Vector) error {
			flags := ""
			if hasFlags {
				flags = r.Text(2)
			}
			p, err := patterns.Of(r.Text(1), flags)
			if err != nil {
				return err
			}
			if p.global {
				return errGlobal
			}
			return step(p, r, out)
		}), nil
	}
}

func (f flavor) replacing(expand func(p *pattern, w *writer, replacement, s string, m match)) function.Prepare {
	return func(function.Call) (function.Kernel, error) {
		patterns := column.Compiled[*pattern]{Compile: f.compile}
		return column.Writing(func(w *writer, r row) {
			p, err := patterns.Of(r.Text(1), r.TextOr(3, ""))
			if err != nil {
				w.Fail(err)
				return
			}
			s, done := r.Text(0), 0
			for m := range p.matches(s) {
				w.Text(s[done:m[0]])
				expand(p, w, r.TextOr(2, ""), s, m)
				done = m[1]
				if f == posix && !p.global || !w.Fits(0) {
					break
				}
			}
			w.Text(s[done:])
		}), nil
	}
}

// predicateMacro is a macro of two texts that declares its result, as pg_operator needs.
func predicateMacro(expression string) []function.Overload {
	return []function.Overload{{Signature: function.Takes(types.Boolean, text, text), Macro: expression}}
}
