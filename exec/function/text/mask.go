package text

import (
	"slices"
	"unicode"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/types"
)

var masks = []function.Function{
	{
		Name: "mask", Usage: "mask(text [, upper [, lower [, digit [, other]]]])",
		Description: "Replaces each character by the one for its class: by default X, x and n, while others stay. NULL " +
			"keeps a class.",
		Example: "mask('Ab-12')", Gives: "Xx-nn",
		Overloads: seeingNulls(taking(writes(mask), text, 4, text, text, text, text, text)),
	},
	{
		Name: "luhn_check", Usage: "luhn_check(text)",
		Description: "Whether a text is digits with a valid Luhn checksum, as a card's number is.",
		Example:     "luhn_check('79927398713')", Gives: "t", Overloads: taking(computes(luhn), types.Boolean, 0, text),
	},
}

func mask(w *writer, r row) {
	if r.IsNull(0) {
		w.Null()
		return
	}
	replacements := [...]string{"X", "x", "n", ""}
	for arg := 1; arg < len(r.Args); arg++ {
		replacements[arg-1] = ""
		if !r.IsNull(arg) {
			replacements[arg-1] = r.Text(arg)
			if characters(r.Text(arg)) != 1 {
				w.Fail(invalid("a mask must be one character"))
			}
		}
	}
	for _, c := range r.Text(0) {
		class := slices.Index([]bool{unicode.IsUpper(c), unicode.IsLower(c), unicode.IsDigit(c), true}, true)
		if replacements[class] == "" {
			w.Rune(c)
		} else {
			w.Text(replacements[class])
		}
	}
}

func luhn(r row) bool {
	digits, sum := r.Bytes(0), 0
	for i, c := range digits {
		if c < '0' || c > '9' {
			return false
		}
		value := int(c-'0') << ((len(digits) - 1 - i) % 2)
		sum += value/10 + value%10
	}
	return len(digits) > 0 && sum%10 == 0
}
