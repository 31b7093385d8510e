package text

import (
	"slices"
	"unicode/utf8"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var measures = []function.Function{
	{
		Name: "length", Aliases: []string{"char_length", "character_length", "len"}, Usage: "length(text or binary)",
		Description: "The characters in a text, or the bytes in a binary value.", Example: "length('café')", Gives: "4",
		Overloads: []function.Overload{measuring(text, countCharacters), measuring(binary, countBytes)},
	},
	{
		Name: "octet_length", Usage: "octet_length(text or binary)", Description: "The bytes in a value.",
		Example: "octet_length('café')", Gives: "5",
		Overloads: []function.Overload{measuring(text, countBytes), measuring(binary, countBytes)},
	},
	{
		Name: "bit_length", Usage: "bit_length(text or binary)", Description: "The bits in a value.",
		Example: "bit_length('ab')", Gives: "16",
		Overloads: slices.Concat(macro("octet_length($1) * 8", text), macro("octet_length($1) * 8", binary)),
	},
	{
		Name: "ascii", Aliases: []string{"codepoint"}, Usage: "ascii(text)",
		Description: "The Unicode number of the first character, or 0 for an empty text.",
		Example:     "ascii('A')", Gives: "65",
		Overloads: taking(computes(func(r row) int32 {
			first, size := utf8.DecodeRuneInString(r.Text(0))
			return first * int32(min(size, 1))
		}), types.Integer, 0, text),
	},
	{
		Name: "chr", Aliases: []string{"char"}, Usage: "chr(number)",
		Description: "The character with a Unicode number.",
		Example:     "chr(233)", Gives: "é",
		Overloads: taking(writes(func(w *writer, r row) {
			if n := r.Int(0); n <= 0 || n > utf8.MaxRune || !utf8.ValidRune(rune(n)) {
				w.Fail(invalid("%d is not the number of a character", n))
			}
			w.Rune(rune(r.Int(0)))
		}), text, 0, count),
	},
	{
		Name: "chr", Aliases: []string{"char"}, Dialects: function.InSpark, Usage: "chr(number)",
		Description: "The character with the number modulo 256, or an empty text for a negative one.",
		Example:     "chr(321)", Gives: "A",
		Overloads: taking(writes(func(w *writer, r row) {
			if n := r.Int(0); n >= 0 {
				w.Rune(rune(n % 256))
			}
		}), text, 0, count),
	},
}

func measuring(t types.Type, kernel function.Kernel) function.Overload {
	return function.Overload{
		Signature: function.Takes(types.Integer, t), Nulls: function.IgnoresNulls, Kernel: function.Stateless(kernel),
	}
}

func countBytes(args []*vector.Vector, rows int, out *vector.Vector) error {
	lengths, offsets := vector.Resize[int32](out, rows), args[0].Offsets()
	for i := range lengths {
		lengths[i] = int32(offsets[i+1] - offsets[i])
	}
	return nil
}

func countCharacters(args []*vector.Vector, rows int, out *vector.Vector) error {
	if isASCII(args[0].Buffer()) {
		return countBytes(args, rows, out)
	}
	lengths := vector.Resize[int32](out, rows)
	for i := range lengths {
		lengths[i] = int32(characters(args[0].Text(i)))
	}
	return nil
}
