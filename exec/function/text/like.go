package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var likes = []function.Function{
	{
		Name: "like", Usage: "text LIKE pattern [ESCAPE character]",
		Description: "Whether the whole text matches a pattern, in which % is any characters and _ is one. " +
			"A backslash, or the given escape, makes the next character stand for itself.",
		Example: "'lakehouse' LIKE 'l_ke%'", Gives: "t",
		Overloads: taking(matching(compileLike, `\`), types.Boolean, 1, text, text, text),
	},
	{
		Name: "like", Dialects: function.InTrino, Usage: "text LIKE pattern",
		Description: "Whether the whole text matches a pattern, in which a backslash is an ordinary character.",
		Example:     `'a\b' LIKE 'a\%'`, Gives: "t",
		Overloads: taking(matching(compileLike, ""), types.Boolean, 0, text, text),
	},
	{
		Name: "ilike", Usage: "text ILIKE pattern [ESCAPE character]", Description: "LIKE without regard to case.",
		Example: "'Lakehouse' ILIKE 'LAKE%'", Gives: "t", Overloads: taking(ilike, types.Boolean, 1, text, text, text),
	},
	{
		Name: "similar_to", Usage: "text SIMILAR TO pattern [ESCAPE character]",
		Description: "LIKE with the alternatives, repeats, groups and brackets of a regular expression.",
		Example:     "'abab' SIMILAR TO '(ab|c)+'", Gives: "t",
		Overloads: taking(matching(compileSimilar, `\`), types.Boolean, 1, text, text, text),
	},
}

type matcher = func(s string) bool

// matching tests the first argument against the second, compiled with the third or with the usual option.
func matching(compile func(pattern, option string) (matcher, error), usual string) function.Prepare {
	return func(call function.Call) (function.Kernel, error) {
		matchers := column.Compiled[matcher]{Compile: compile}
		varies := !call.Args[1].Constant || !call.Args[len(call.Args)-1].Constant
		return func(args []*vector.Vector, rows int, out *vector.Vector) (err error) {
			var matches matcher
			results := vector.Resize[bool](out, rows)
			for at := range results {
				if at == 0 || varies {
					r := row{Args: args, At: at}
					if matches, err = matchers.Of(r.Text(1), r.TextOr(2, usual)); err != nil {
						return err
					}
				}
				results[at] = matches(args[0].Text(at))
			}
			return nil
		}, nil
	}
}

func ilike(call function.Call) (function.Kernel, error) {
	like, err := matching(func(pattern, escape string) (matcher, error) {
		return compileCasedLike(pattern, escape, unicode.ToLower)
	}, `\`)(call)
	lowered := vector.New(text)
	var loweredArgs []*vector.Vector
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		lowered.Reset()
		if err := lower(args, rows, lowered); err != nil {
			return err
		}
		loweredArgs = append(append(loweredArgs[:0], lowered), args[1:]...)
		return like(loweredArgs, rows, out)
	}, err
}

// run is the part of a LIKE pattern between two percent signs: literals, with any one character between each two.
type run []string

func compileLike(pattern, escape string) (matcher, error) {
	return compileCasedLike(pattern, escape, func(c rune) rune { return c })
}

func compileCasedLike(pattern, escape string, fold func(rune) rune) (matcher, error) {
	var runs []run
	var current run
	var literal []byte
	err := scanPattern(pattern, escape, func(c rune, escaped bool) {
		if escaped || c != '%' && c != '_' {
			literal = utf8.AppendRune(literal, fold(c))
			return
		}
		current, literal = append(current, string(literal)), literal[:0]
		if c == '%' {
			runs, current = append(runs, current), nil
		}
	})
	return matcherOf(append(runs, append(current, string(literal)))), err
}

// maxPatternBytes bounds what compiling a pattern may take.
const maxPatternBytes = 1 << 20

func checkPatternSize(pattern string) error {
	if len(pattern) > maxPatternBytes {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "a pattern is longer than %d bytes", maxPatternBytes)
	}
	return nil
}

// scanPattern visits each character of a pattern but its escapes.
func scanPattern(pattern, escape string, visit func(c rune, escaped bool)) error {
	if characters(escape) > 1 {
		return sqlerr.New(sqlerr.InvalidEscapeSequence, "invalid escape string").
			WithHint("Escape string must be empty or one character.")
	}
	if err := checkPatternSize(pattern); err != nil {
		return err
	}
	escaped := false
	for _, c := range pattern {
		if !escaped && string(c) == escape {
			escaped = true
			continue
		}
		visit(c, escaped)
		escaped = false
	}
	if escaped {
		return sqlerr.New(sqlerr.InvalidEscapeSequence, "LIKE pattern must not end with escape character")
	}
	return nil
}

func matcherOf(runs []run) matcher {
	first, last := runs[0], runs[len(runs)-1]
	switch literal := !slices.ContainsFunc(runs, func(r run) bool { return len(r) > 1 }); {
	case len(runs) == 1:
		return func(s string) bool {
			rest, ok := first.cutPrefix(s)
			return ok && rest == ""
		}
	case literal && len(runs) == 2 && last[0] == "":
		return func(s string) bool { return strings.HasPrefix(s, first[0]) }
	case literal && len(runs) == 2 && first[0] == "":
		return func(s string) bool { return strings.HasSuffix(s, last[0]) }
	case literal && len(runs) == 3 && first[0] == "" && last[0] == "":
		return func(s string) bool { return strings.Contains(s, runs[1][0]) }
	}
	// The earliest place for each run leaves the most for the others, so no choice is ever taken back.
	return func(s string) bool {
		s, ok := first.cutPrefix(s)
		if ok {
			s, ok = last.cutSuffix(s)
		}
		for i := 1; ok && i < len(runs)-1; i++ {
			s, ok = runs[i].cutThrough(s)
		}
		return ok
	}
}

func (r run) cutPrefix(s string) (rest string, ok bool) {
	for i, literal := range r {
		if s, ok = strings.CutPrefix(s, literal); !ok || i == len(r)-1 {
			break
		}
		_, size := utf8.DecodeRuneInString(s)
		s = s[size:]
		if size == 0 {
			return "", false
		}
	}
	return s, ok
}

func (r run) cutSuffix(s string) (rest string, ok bool) {
	for i, literal := range slices.Backward(r) {
		if s, ok = strings.CutSuffix(s, literal); !ok || i == 0 {
			break
		}
		_, size := utf8.DecodeLastRuneInString(s)
		s = s[:len(s)-size]
		if size == 0 {
			return "", false
		}
	}
	return s, ok
}

// cutThrough returns what follows the first occurrence of r in s.
func (r run) cutThrough(s string) (rest string, ok bool) {
	for {
		at := strings.Index(s, r[0])
		if at < 0 {
			return "", false
		}
		if rest, ok = r.cutPrefix(s[at:]); ok || at == len(s) {
			return rest, ok
		}
		_, size := utf8.DecodeRuneInString(s[at:])
		s = s[at+size:]
	}
}

func compileSimilar(pattern, escape string) (matcher, error) {
	var source strings.Builder
	var brackets bracketDepth
	err := scanPattern(pattern, escape, func(c rune, escaped bool) {
		if escaped {
			brackets.escape()
		}
		switch inside := !escaped && brackets.enter(c); {
		case escaped && c < utf8.RuneSelf, c == '\\', !inside && strings.ContainsRune(".^$", c):
			source.WriteString(`\` + string(c))
		case !inside && c == '%':
			source.WriteString(".*")
		case !inside && c == '_':
			source.WriteByte('.')
		default:
			source.WriteRune(c)
		}
	})
	if err != nil {
		return nil, err
	}
	return posix.matcher("^(?:"+source.String()+")$", "")
}
