package csv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// guessable has the types that values can suggest, the narrower first.
var guessable = []types.Type{types.BigInt, types.Double, types.Boolean, types.Date, types.Timestamp, types.TimestampTZ}

// guess is what a column's values suggest. Its convention has only what they prove, or the options say.
type guess struct {
	typ types.Type
	convention
	doubtfulMark byte // the one in values that are all like 1,234
}

func (g guess) isText() bool { return g.typ.Kind == types.KindText }

func (g guess) isTyped() bool { return !g.isText() && g.typ.Kind != types.KindUnknown }

// guess returns the narrowest type that has all of values, none of which is NULL.
func (f *File) guess(values ...string) guess {
	given := f.options.convention
	if len(values) == 0 {
		return guess{typ: types.Unknown, convention: given}
	}
	for _, t := range guessable {
		fitting := slices.DeleteFunc(f.conventions(t), func(c convention) bool { return !c.reads(t, values) })
		switch {
		case len(fitting) == 0:
			continue
		case len(fitting) > 1:
			return guess{typ: t, convention: given}
		case t.IsFloat() && given.mark == 0 && !slices.ContainsFunc(values, provesMark):
			return guess{typ: t, convention: given, doubtfulMark: fitting[0].mark}
		}
		return guess{typ: t, convention: fitting[0]}
	}
	return guess{typ: types.Text, convention: given}
}

func provesMark(number string) bool {
	return strings.ContainsAny(number, ".,") && !mayBeThousands(number)
}

// conventions returns the ways to spell t that the options leave open.
func (f *File) conventions(t types.Type) []convention {
	one, other := f.options.convention, f.options.convention
	switch {
	case t.IsFloat() && one.mark == 0:
		one.mark, other.mark = '.', ','
		if f.dialect.delimiter == ',' { // where "1,2" is as likely a list
			return []convention{one}
		}
	case t.IsNumber() || t.Kind == types.KindBoolean || one.order != unknownOrder:
		return []convention{one}
	default:
		one.order, other.order = dayFirst, monthFirst
	}
	return []convention{one, other}
}

func (c convention) reads(t types.Type, values []string) bool {
	parse, parsed := c.parser(t, true, nil), vector.New(t)
	return !slices.ContainsFunc(values, func(value string) bool {
		parsed.Reset()
		return parse(value, parsed) != nil
	})
}

// shareConventions lets the columns that prove a convention settle those that do not, unless they disagree.
func shareConventions(guesses []guess, delimiter byte) {
	marks, orders := map[byte]bool{}, map[dateOrder]bool{}
	for _, g := range guesses {
		marks[g.mark], orders[g.order] = true, true
	}
	var shared convention
	switch {
	case !marks[','] && !marks['.'] && delimiter == ';': // which is usual where 1.234 is a thousand and more
	case !marks[',']:
		shared.mark = '.'
	case !marks['.']:
		shared.mark = ','
	}
	switch {
	case orders[dayFirst] && !orders[monthFirst]:
		shared.order = dayFirst
	case orders[monthFirst] && !orders[dayFirst]:
		shared.order = monthFirst
	}
	for i := range guesses {
		g := &guesses[i]
		g.order = cmp.Or(g.order, shared.order)
		if g.mark == 0 && (g.doubtfulMark == 0 || g.doubtfulMark == shared.mark) {
			g.mark = shared.mark
		}
	}
}
