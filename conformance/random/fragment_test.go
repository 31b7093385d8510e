package random

import (
	"slices"
	"strings"
)

// fragment is a piece of a query: a text, or a sequence of fragments.
type fragment struct {
	text  string
	parts []*fragment
	// kind is set for an expression, which any other of that kind may replace.
	kind *kind
	// simpler is what else may take its place and leave the query deterministic.
	simpler []*fragment
}

func word(text string) *fragment { return &fragment{text: text} }

// compose puts the parts in the places of a format's @ signs.
func compose(format string, parts ...*fragment) *fragment {
	f := &fragment{}
	for i, text := range strings.Split(format, "@") {
		if i > 0 {
			f.parts = append(f.parts, parts[i-1])
		}
		f.parts = append(f.parts, word(text))
	}
	return f
}

func list(parts []*fragment) *fragment {
	return compose(strings.TrimSuffix(strings.Repeat("@, ", len(parts)), ", "), parts...)
}

func (f *fragment) or(simpler ...*fragment) *fragment {
	f.simpler = append(f.simpler, simpler...)
	return f
}

func optional(format string, parts ...*fragment) *fragment {
	return compose(format, parts...).or(word(""))
}

func (f *fragment) String() string {
	var text strings.Builder
	f.walk(func(inner *fragment) { text.WriteString(inner.text) })
	return text.String()
}

func (f *fragment) walk(visit func(*fragment)) {
	visit(f)
	for _, part := range f.parts {
		part.walk(visit)
	}
}

// replacements returns the shorter fragments that may stand for f, the shortest first.
func (f *fragment) replacements() []*fragment {
	found := slices.Clone(f.simpler)
	if f.kind != nil {
		found = append(found, word(f.kind.literal(f.kind.common[0])), word(f.kind.literal("NULL")))
		f.walk(func(inner *fragment) {
			if inner.kind == f.kind {
				found = append(found, inner)
			}
		})
	}
	length := len(f.String())
	found = slices.DeleteFunc(found, func(other *fragment) bool { return len(other.String()) >= length })
	slices.SortStableFunc(found, func(a, b *fragment) int { return len(a.String()) - len(b.String()) })
	return found
}

// shrink simplifies f in place, for as long as the query that it is part of still fails.
func (f *fragment) shrink(stillFails func() bool) {
	for shrunk := true; shrunk; {
		shrunk = false
		f.walk(func(inner *fragment) {
			original := *inner
			for _, replacement := range inner.replacements() {
				*inner = *replacement
				if stillFails() {
					shrunk = true
					return
				}
				*inner = original
			}
		})
	}
}
