package text

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var encodings = []function.Function{
	{
		Name: "encode", Usage: "encode(binary, format)",
		Description: "Bytes as text in the format 'hex' or 'base64', the latter in lines of 76 characters.",
		Example:     "encode('tarn', 'base64')", Gives: "dGFybg==",
		Overloads: taking(writes(encode), text, 0, binary, text),
	},
	{
		Name: "decode", Usage: "decode(text, format)",
		Description: "The bytes of a text in the format 'hex' or 'base64'.",
		Example:     "decode('dGFybg==', 'base64')", Gives: `\x7461726e`,
		Overloads: taking(writes(decode), binary, 0, text, text),
	},
	{
		Name: "encode", Dialects: function.InSpark, Usage: "encode(text, 'UTF-8')", Description: "The same as convert_to.",
		Example: "encode('é', 'UTF-8')", Gives: `\xc3a9`, Overloads: macro("convert_to($1, $2)", text, text),
	},
	{
		Name: "decode", Dialects: function.InSpark, Usage: "decode(binary, 'UTF-8')", Description: "The same as convert_from.",
		Example: "decode(unhex('C3A9'), 'UTF-8')", Gives: "é", Overloads: macro("convert_from($1, $2)", binary, text),
	},
	{
		Name: "convert_to", Aliases: []string{"to_utf8"}, Usage: "convert_to(text [, 'UTF8'])",
		Description: "The bytes of a text.", Example: "convert_to('é', 'UTF8')", Gives: `\xc3a9`,
		Overloads: taking(writes(convert), binary, 1, text, text),
	},
	{
		Name: "convert_from", Usage: "convert_from(binary, 'UTF8')",
		Description: "The text of bytes that are valid UTF-8.",
		Example:     `convert_from('\xc3a9', 'UTF8')`, Gives: "é",
		Overloads: taking(writes(convert), text, 0, binary, text),
	},
	{
		Name: "from_utf8", Usage: "from_utf8(binary [, replacement])",
		Description: "The text of bytes, with U+FFFD or a replacement for each byte that is not valid UTF-8.",
		Example:     "from_utf8(from_hex('61FF'), '?')", Gives: "a?",
		Overloads: taking(writes(fromUTF8), text, 1, binary, text),
	},
	{
		Name: "hex", Usage: "hex(bigint, text or binary)", Description: "A number or bytes in upper-case hexadecimal.",
		Example: "hex(255)", Gives: "FF",
		Overloads: append(ofBytes(writes(upperHex), text), macro("upper(to_hex($1))", count)...),
	},
	{
		Name: "to_hex", Usage: "to_hex(integer or binary)",
		Description: "A number's two's complement in lower-case hexadecimal, or bytes in upper-case.",
		Example:     "to_hex(255)", Gives: "ff",
		Overloads: slices.Concat(
			taking(writes(func(w *writer, r row) {
				writeHex(w, uint64(uint32(vector.Values[int32](r.Args[0])[r.At])))
			}), text, 0, types.Integer),
			taking(writes(func(w *writer, r row) { writeHex(w, uint64(r.Int(0))) }), text, 0, count),
			macro("hex($1)", binary)),
	},
	{
		Name: "from_hex", Usage: "from_hex(text)", Description: "The bytes of a hexadecimal text.",
		Example: "from_hex('C3A9')", Gives: `\xc3a9`, Overloads: macro("decode($1, 'hex')", text),
	},
	{
		Name: "unhex", Usage: "unhex(text)",
		Description: "The bytes of a hexadecimal text, which may lack a leading zero, or NULL if it is none.",
		Example:     "unhex('F0A')", Gives: `\x0f0a`, Overloads: taking(writes(unhex), binary, 0, text),
	},
	{
		Name: "to_base64", Aliases: []string{"base64"}, Usage: "to_base64(text or binary)",
		Description: "Bytes in Base64, on one line.", Example: "to_base64('tarn')", Gives: "dGFybg==",
		Overloads: ofBytes(writes(func(w *writer, r row) { writeBase64(w, r.Bytes(0)) }), text),
	},
	{
		Name: "from_base64", Aliases: []string{"unbase64"}, Usage: "from_base64(text)",
		Description: "The bytes of a text in Base64.", Example: "from_base64('dGFybg==')", Gives: `\x7461726e`,
		Overloads: taking(writes(func(w *writer, r row) { readBase64(w, r.Text(0)) }), binary, 0, text),
	},
}

// ofBytes returns the overloads of a kernel that treats a text as its bytes.
func ofBytes(kernel function.Prepare, result types.Type, more ...types.Type) []function.Overload {
	return slices.Concat(
		taking(kernel, result, 0, append([]types.Type{text}, more...)...),
		taking(kernel, result, 0, append([]types.Type{binary}, more...)...))
}

func encode(w *writer, r row) {
	const bytesInLine = 57
	switch data := r.Bytes(0); strings.ToLower(r.Text(1)) {
	case "hex":
		w.Append(2*len(data), func(buffer []byte) []byte { return hex.AppendEncode(buffer, data) })
	case "base64":
		for line := range slices.Chunk(data, bytesInLine) {
			writeBase64(w, line)
			if len(line) == bytesInLine {
				w.Text("\n")
			}
		}
	default:
		w.Fail(unknownFormat(r.Text(1)))
	}
}

func decode(w *writer, r row) {
	switch strings.ToLower(r.Text(1)) {
	case "hex":
		if !readHex(w, withoutSpaces(r.Text(0))) {
			w.Fail(invalid("invalid hexadecimal data: %.100q", r.Text(0)))
		}
	case "base64":
		readBase64(w, r.Text(0))
	default:
		w.Fail(unknownFormat(r.Text(1)))
	}
}

func unknownFormat(name string) error {
	if strings.EqualFold(name, "escape") {
		return sqlerr.Unsupported("the escape format")
	}
	return invalid("unrecognized encoding: %q", name)
}

var withoutSpaces = strings.NewReplacer(" ", "", "\t", "", "\n", "", "\r", "").Replace

func writeBase64(w *writer, data []byte) {
	w.Append(base64.StdEncoding.EncodedLen(len(data)), func(buffer []byte) []byte {
		return base64.StdEncoding.AppendEncode(buffer, data)
	})
}

func readBase64(w *writer, s string) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(withoutSpaces(s), "="))
	w.Bytes(data)
	if err != nil {
		w.Fail(invalid("invalid base64 data: %.100q", s))
	}
}

func readHex(w *writer, s string) bool {
	data, err := hex.DecodeString(s)
	w.Bytes(data)
	return err == nil
}

func unhex(w *writer, r row) {
	if s := r.Text(0); !readHex(w, "0"[:len(s)%2]+s) {
		w.Null()
	}
}

func writeHex(w *writer, n uint64) {
	w.Append(0, func(buffer []byte) []byte { return strconv.AppendUint(buffer, n, 16) })
}

const upperHexDigits = "0123456789ABCDEF"

func upperHex(w *writer, r row) {
	w.Append(2*len(r.Bytes(0)), func(buffer []byte) []byte {
		for _, b := range r.Bytes(0) {
			buffer = append(buffer, upperHexDigits[b>>4], upperHexDigits[b&15])
		}
		return buffer
	})
}

func convert(w *writer, r row) {
	if name := r.TextOr(1, "utf8"); !strings.EqualFold(name, "utf8") && !strings.EqualFold(name, "utf-8") {
		w.Fail(sqlerr.Unsupported("the encoding %q", name))
	}
	writeValid(w, r.Text(0))
}

func writeValid(w *writer, s string) {
	w.Text(s)
	if !utf8.ValidString(s) {
		w.Fail(sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8" in %.100q`, s))
	}
}

func fromUTF8(w *writer, r row) {
	for s := r.Text(0); s != ""; {
		c, size := utf8.DecodeRuneInString(s)
		s = s[size:]
		if c == utf8.RuneError && size == 1 {
			w.Text(r.TextOr(1, string(utf8.RuneError)))
		} else {
			w.Rune(c)
		}
	}
}
