package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/storage/vector"
)

var cases = []function.Function{
	{
		Name: "lower", Aliases: []string{"lcase"}, Usage: "lower(text)", Description: "The text in lower case.",
		Example: "lower('ÉCOLE')", Gives: "école", Overloads: taking(function.Stateless(lower), text, 0, text),
	},
	{
		Name: "upper", Aliases: []string{"ucase"}, Usage: "upper(text)", Description: "The text in upper case.",
		Example: "upper('école')", Gives: "ÉCOLE",
		Overloads: taking(function.Stateless(changeCase(unicode.ToUpper)), text, 0, text),
	},
	{
		Name: "initcap", Usage: "initcap(text)", Description: "Capitalizes each run of letters and digits.",
		Example: "initcap('jean-LUC picard')", Gives: "Jean-Luc Picard",
		Overloads: capitalizing(func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }),
	},
	{
		Name: "initcap", Dialects: function.InSpark, Usage: "initcap(text)", Description: "Capitalizes each word between spaces.",
		Example: "initcap('jean-LUC picard')", Gives: "Jean-luc Picard",
		Overloads: capitalizing(func(c rune) bool { return c != ' ' }),
	},
	{
		Name: "normalize", Usage: "normalize(text [, form])",
		Description: "The text in a Unicode normal form: 'NFC', which is the default, 'NFD', 'NFKC' or 'NFKD'.",
		Example:     "length(normalize('é', 'NFD'))", Gives: "2",
		Overloads: taking(writes(normalize), text, 1, text, text),
	},
}

var lower = changeCase(unicode.ToLower)

// changeCase converts a batch of ASCII as one run of bytes.
func changeCase(change func(rune) rune) function.Kernel {
	var table [256]byte
	for c := range rune(unicode.MaxASCII + 1) {
		table[c] = byte(change(c))
	}
	byCharacter := column.Writing(func(w *writer, r row) {
		for _, c := range r.Text(0) {
			w.Rune(change(c))
		}
	})
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		if !isASCII(args[0].Buffer()) {
			return byCharacter(args, rows, out)
		}
		out.AppendAll(args[0])
		bytes := out.Buffer()
		for i, c := range bytes {
			bytes[i] = table[c]
		}
		return nil
	}
}

func capitalizing(inWord func(rune) bool) []function.Overload {
	return taking(writes(func(w *writer, r row) {
		continues := false
		for _, c := range r.Text(0) {
			if continues {
				w.Rune(unicode.ToLower(c))
			} else {
				w.Rune(unicode.ToTitle(c))
			}
			continues = inWord(c)
		}
	}), text, 0, text)
}

var normalForms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

func normalize(w *writer, r row) {
	form, ok := normalForms[strings.ToUpper(r.TextOr(1, "NFC"))]
	if !ok {
		w.Fail(invalid("invalid normalization form: %s", r.Text(1)))
		return
	}
	var segments norm.Iter
	for segments.InitString(form, r.Text(0)); !segments.Done() && w.Fits(0); {
		w.Bytes(segments.Next())
	}
}
