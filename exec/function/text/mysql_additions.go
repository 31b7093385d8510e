package text

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/operand"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// mysqlAdditions are the functions that only MySQL has.
var mysqlAdditions = []function.Function{
	{
		Name: "field", Usage: "field(value, candidate, ...)", Description: "The place of the first equal candidate, or 0.",
		Example: "field('b', 'a', 'b')", Gives: "2",
		Overloads: []function.Overload{
			{Signature: overload.Signature{Derive: allAlike}, Nulls: function.HandlesNulls, Kernel: placeAmong},
		},
	},
	{
		Name: "elt", Usage: "elt(n, text, ...)", Description: "The nth of the texts, or NULL.",
		Example: "elt(2, 'a', 'b')", Gives: "b",
		Overloads: []function.Overload{{
			Signature: signature.Variadic(returnsText, signature.As(count), signature.As(text)),
			Nulls:     function.HandlesNulls, Kernel: writes(nthText),
		}},
	},
	{
		Name: "strcmp", Usage: "strcmp(a, b)", Description: "-1, 0 or 1, as a sorts before, with or after b.",
		Example: "strcmp('a', 'b')", Gives: "-1",
		Overloads: taking(computes(func(r row) int32 { return int32(strings.Compare(r.Text(0), r.Text(1))) }),
			types.Integer, 0, text, text),
	},
	{
		Name: "insert", Dialects: function.InMySQL, Usage: "insert(text, start, count, new)",
		Description: "Puts new in the place of count characters. A start outside the text changes nothing.",
		Example:     "insert('lakehouse', 1, 4, 'ware')", Gives: "warehouse",
		Overloads: taking(writes(insertText), text, 0, text, count, count, text),
	},
	{
		Name: "ord", Usage: "ord(text)", Description: "The bytes of the first character as one number.",
		Example: "ord('é')", Gives: "50089",
		Overloads: taking(computes(func(r row) int64 { return bigEndian(r.Text(0), advance(r.Text(0), 1)) }), count, 0, text),
	},
	{
		Name: "quote", Usage: "quote(text)", Description: "A text as a literal of MySQL's, or the word NULL.",
		Example: "quote('it''s')", Gives: `'it\'s'`,
		Overloads: []function.Overload{{Signature: function.Takes(text, text), Nulls: function.HandlesNulls, Kernel: writes(quoted)}},
	},
	{
		Name: "inet_aton", Usage: "inet_aton(text)", Description: "The number of an IPv4 address of four parts, or NULL.",
		Example: "inet_aton('1.2.3.4')", Gives: "16909060",
		Overloads: taking(function.Stateless(column.Appending(addressNumber)), count, 0, text),
	},
	{
		Name: "inet_ntoa", Usage: "inet_ntoa(number)", Description: "The IPv4 address of a number, or NULL.",
		Example: "inet_ntoa(16909060)", Gives: "1.2.3.4", Overloads: taking(writes(addressText), text, 0, count),
	},
	{
		Name: "number_prefix", Usage: "number_prefix(text)",
		Description: "The number at the start of a text, or 0. It is what MySQL reads where it needs a number.",
		Example:     "number_prefix(' 1.5e3 km')", Gives: "1.5e3",
		Overloads: taking(cuts(func(r row) string { return numberPrefix(r.Text(0), true) }), text, 0, text),
	},
	{
		Name: "integer_prefix", Usage: "integer_prefix(text)", Description: "The whole number at the start of a text, or 0.",
		Example: "integer_prefix('-1.5 km')", Gives: "-1",
		Overloads: taking(cuts(func(r row) string { return numberPrefix(r.Text(0), false) }), text, 0, text),
	},
}

func allAlike(args []overload.Argument) ([]types.Type, types.Type, bool) {
	common, ok := operand.Common(args)
	return slices.Repeat([]types.Type{common.Known()}, len(args)), types.Integer, ok && len(args) > 1
}

func placeAmong(function.Call) (function.Kernel, error) {
	var value, candidate column.Keys
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		places := vector.Resize[int32](out, rows)
		clear(places)
		value.Load(args[0])
		for place := len(args) - 1; place > 0; place-- {
			candidate.Load(args[place])
			for at := range places {
				if !args[0].IsNull(at) && value.Compare(uint32(at), &candidate, uint32(at)) == 0 {
					places[at] = int32(place)
				}
			}
		}
		return nil
	}, nil
}

func nthText(w *writer, r row) {
	if n := r.Int(0); r.IsNull(0) || n < 1 || n >= int64(len(r.Args)) || r.IsNull(int(n)) {
		w.Null()
	} else {
		w.Text(r.Text(int(n)))
	}
}

func insertText(w *writer, r row) {
	s, start := r.Text(0), r.Int(1)
	if start < 1 || start > characters(s) {
		w.Text(s)
		return
	}
	at := advance(s, start-1)
	w.Text(s[:at])
	w.Text(r.Text(3))
	if r.Int(2) >= 0 {
		w.Text(s[at+advance(s[at:], r.Int(2)):])
	}
}

var mysqlEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\x00", `\0`, "\x1a", `\Z`)

func quoted(w *writer, r row) {
	if r.IsNull(0) {
		w.Text("NULL")
	} else {
		w.Text("'" + mysqlEscapes.Replace(r.Text(0)) + "'")
	}
}

func addressNumber(r row, out *vector.Vector) error {
	if address, _ := netip.ParseAddr(r.Text(0)); address.Is4() {
		vector.Append(out, bigEndian(string(address.AsSlice()), 4))
	} else {
		out.AppendNull()
	}
	return nil
}

func addressText(w *writer, r row) {
	if n := r.Int(0); n>>32 != 0 {
		w.Null()
	} else {
		w.Text(netip.AddrFrom4([4]byte{byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)}).String())
	}
}

func numberPrefix(s string, fractional bool) string {
	s = strings.TrimLeft(s, " \t\r\n")
	skip := func(at int, set string, most int) int {
		for ; most != 0 && at < len(s) && strings.IndexByte(set, s[at]) >= 0; most-- {
			at++
		}
		return at
	}
	const digits, signs, unlimited = "0123456789", "+-", -1
	start := skip(0, signs, 1)
	end := skip(start, digits, unlimited)
	if point := skip(end, ".", 1); fractional && point > end && skip(point, digits, 1) > point {
		end = skip(point, digits, unlimited)
	}
	if end == start {
		return "0"
	}
	if mark := skip(end, "eE", 1); fractional && mark > end {
		if exponent := skip(mark, signs, 1); skip(exponent, digits, 1) > exponent {
			end = skip(exponent, digits, unlimited)
		}
	}
	return s[:end]
}
