package text

import (
	"iter"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// occurrences are the forms of the regular expression functions that start at a position or want the nth match.
var occurrences = []function.Function{
	{
		Name: "regexp_substr", Usage: "regexp_substr(text, pattern, start [, n [, flags [, group]]])",
		Description: "The nth match from a position on, or a group of it, or NULL.",
		Example:     "regexp_substr('a1b22', '[0-9]+', 1, 2)", Gives: "22",
		Overloads: taking(fromPosition(4, textOfNth), text, 3, text, text, count, count, text, count),
	},
	{
		Name: "regexp_instr", Dialects: []dialect.Dialect{dialect.Postgres},
		Usage:       "regexp_instr(text, pattern, start [, n])",
		Description: "Where the nth match from a position on starts, or 0.",
		Example:     "regexp_instr('a1b22', '[0-9]+', 1, 2)", Gives: "4",
		Overloads: taking(fromPosition(4, placeOfNth), types.Integer, 1, text, text, count, count),
	},
	{
		Name: "regexp_count", Usage: "regexp_count(text, pattern, start [, flags])",
		Description: "The number of matches from a position on.",
		Example:     "regexp_count('aAa', 'a', 2, 'i')", Gives: "2",
		Overloads: taking(fromPosition(3, countFrom), types.Integer, 1, text, text, count, text),
	},
}

// fromPosition makes a kernel of a step on the matches from the position in the third argument on.
func fromPosition(flagsArg int, step func(found iter.Seq[match], r row, out *vector.Vector) error) function.Prepare {
	return func(function.Call) (function.Kernel, error) {
		patterns := column.Compiled[*pattern]{Compile: posix.compile}
		return column.Appending(func(r row, out *vector.Vector) error {
			p, err := patterns.Of(r.Text(1), r.TextOr(flagsArg, ""))
			switch s, start := r.Text(0), r.Int(2); {
			case err != nil:
				return err
			case p.global:
				return errGlobal
			case start < 1:
				return invalid("a start position must be at least 1, not %d", start)
			case start > characters(s)+1:
				return step(func(func(match) bool) {}, r, out)
			default:
				return step(p.matchesFrom(s, advance(s, start-1)), r, out)
			}
		}), nil
	}
}

// nthMatch returns the match that the fourth argument counts to, or nil.
func nthMatch(found iter.Seq[match], r row) (match, error) {
	n := r.IntOr(3, 1)
	if n < 1 {
		return nil, invalid("the number of a match must be at least 1, not %d", n)
	}
	for m := range found {
		if n--; n == 0 {
			return m, nil
		}
	}
	return nil, nil
}

func textOfNth(found iter.Seq[match], r row, out *vector.Vector) error {
	m, err := nthMatch(found, r)
	group := r.IntOr(5, 0)
	switch groups := int64(len(m)/2 - 1); {
	case group < 0:
		return invalid("the number of a group must not be negative")
	case group == 1 && groups == 0:
		group = 0
	case group > groups:
		m = nil
	}
	extraction{}.add(r.Text(0), m, int(group), out)
	return err
}

func placeOfNth(found iter.Seq[match], r row, out *vector.Vector) error {
	var place int32
	m, err := nthMatch(found, r)
	if m != nil {
		place = int32(characters(r.Text(0)[:m[0]])) + 1
	}
	vector.Append(out, place)
	return err
}

func countFrom(found iter.Seq[match], _ row, out *vector.Vector) error {
	var total int32
	for range found {
		total++
	}
	vector.Append(out, total)
	return nil
}
