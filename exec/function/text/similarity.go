package text

import (
	"unicode"
	"unicode/utf8"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var similarities = []function.Function{
	{
		Name: "levenshtein", Aliases: []string{"levenshtein_distance"}, Usage: "levenshtein(text, text)",
		Description: "The fewest characters to insert, remove or replace to turn one text into the other. " +
			"The product of their lengths may be at most a million.",
		Example: "levenshtein('tarn', 'train')", Gives: "2",
		Overloads: taking(levenshtein, types.Integer, 0, text, text),
	},
	{
		Name: "hamming_distance", Usage: "hamming_distance(text, text)",
		Description: "The number of places in which two texts of one length differ.",
		Example:     "hamming_distance('tarn', 'turn')", Gives: "1",
		Overloads: taking(function.Stateless(column.Appending(hamming)), types.Integer, 0, text, text),
	},
	{
		Name: "soundex", Usage: "soundex(text)",
		Description: "The American Soundex code of a name. A text that starts with no English letter stays as it is.",
		Example:     "soundex('Ashcraft')", Gives: "A261", Overloads: taking(writes(soundex), text, 0, text),
	},
}

const maxEditCells = 1_000_000

func levenshtein(function.Call) (function.Kernel, error) {
	var costs []int32 // of turning what was read of one text into each prefix of the other, which is the shorter
	return column.Appending(func(r row, out *vector.Vector) error {
		long, short := r.Text(0), r.Text(1)
		if len(long) < len(short) {
			long, short = short, long
		}
		width := characters(short)
		if width*characters(long) > maxEditCells {
			return sqlerr.New(sqlerr.ProgramLimitExceeded,
				"the product of the lengths of levenshtein's arguments is above %d", maxEditCells)
		}
		costs = vector.Sized(costs, int(width)+1)
		vector.Append(out, editDistance(long, short, costs))
		return nil
	}), nil
}

func editDistance(a, b string, costs []int32) int32 {
	for i := range costs {
		costs[i] = int32(i)
	}
	for _, from := range a {
		diagonal, i := costs[0], 0
		costs[0]++
		for _, to := range b {
			if from != to {
				diagonal++
			}
			i++
			diagonal, costs[i] = costs[i], min(diagonal, costs[i]+1, costs[i-1]+1)
		}
	}
	return costs[len(costs)-1]
}

func hamming(r row, out *vector.Vector) error {
	other := r.Text(1)
	if characters(r.Text(0)) != characters(other) {
		return invalid("the arguments of hamming_distance must have the same length")
	}
	var distance int32
	for _, c := range r.Text(0) {
		otherC, size := utf8.DecodeRuneInString(other)
		other = other[size:]
		if c != otherC {
			distance++
		}
	}
	vector.Append(out, distance)
	return nil
}

// soundOf gives a consonant's digit, 0 for what separates equal sounds, and - for H and W, which do not.
func soundOf(c rune) byte {
	if c = unicode.ToUpper(c); c < 'A' || c > 'Z' {
		return '0'
	}
	return "0123012-02245501262301-202"[c-'A']
}

func soundex(w *writer, r row) {
	name := r.Text(0)
	if name == "" || name[0]|0x20 < 'a' || name[0]|0x20 > 'z' {
		w.Text(name)
		return
	}
	code, filled, previous := [4]byte{name[0] &^ 0x20, '0', '0', '0'}, 1, soundOf(rune(name[0]))
	for _, c := range name[1:] {
		sound := soundOf(c)
		if sound == '-' {
			continue
		}
		if sound != '0' && sound != previous && filled < len(code) {
			code[filled] = sound
			filled++
		}
		previous = sound
	}
	w.Bytes(code[:])
}
