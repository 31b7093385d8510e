package text

import (
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var searches = []function.Function{
	{
		Name: "strpos", Aliases: []string{"instr"}, Usage: "strpos(text, part), position(part IN text)",
		Description: "Where a part first occurs in a text or binary value, or 0.",
		Example:     "strpos('lakehouse', 'house')", Gives: "5",
		Overloads: slices.Concat(
			taking(computes(func(r row) int32 { return inCharacters.find(r.Text(0), r.Text(1)) }),
				types.Integer, 0, text, text),
			taking(computes(func(r row) int32 { return inBytes.find(r.Text(0), r.Text(1)) }),
				types.Integer, 0, binary, binary)),
	},
	{
		Name: "locate", Aliases: []string{"position"}, Usage: "locate(part, text [, start])",
		Description: "Where a part first occurs at or after start, or 0.",
		Example:     "locate('a', 'banana', 3)", Gives: "4",
		Overloads: taking(computes(locate), types.Integer, 1, text, text, count),
	},
	{
		Name: "contains", Usage: "contains(text, part)", Description: "Whether a part occurs in a text.",
		Example: "contains('lakehouse', 'keh')", Gives: "t", Overloads: comparing(strings.Contains),
	},
	{
		Name: "starts_with", Aliases: []string{"startswith"}, Usage: "starts_with(text, prefix)",
		Description: "Whether a text begins with a prefix.",
		Example:     "starts_with('lakehouse', 'lake')", Gives: "t", Overloads: comparing(strings.HasPrefix),
	},
	{
		Name: "ends_with", Aliases: []string{"endswith"}, Usage: "ends_with(text, suffix)",
		Description: "Whether a text ends with a suffix.",
		Example:     "ends_with('lakehouse', 'lake')", Gives: "f", Overloads: comparing(strings.HasSuffix),
	},
	{
		Name: "find_in_set", Usage: "find_in_set(item, list)",
		Description: "The place of an item in a list that is separated by commas, or 0.",
		Example:     "find_in_set('b', 'a,b,c')", Gives: "2",
		Overloads: taking(computes(findInSet), types.Integer, 0, text, text),
	},
	{
		Name: "^@", Usage: "text ^@ prefix", Description: "The same as starts_with.",
		Example: "'lakehouse' ^@ 'lake'", Gives: "t", Overloads: predicateMacro("starts_with($1, $2)"),
	},
	{
		Name: "strpos", Usage: "strpos(text, part, n)",
		Description: "Where a part occurs for the nth time, from the end if n is negative, or 0.",
		Example:     "strpos('banana', 'a', -1)", Gives: "6",
		Overloads: taking(function.Stateless(column.Appending(nthOccurrence)), types.Integer, 0, text, text, count),
	},
}

func comparing(test func(s, part string) bool) []function.Overload {
	return taking(computes(func(r row) bool { return test(r.Text(0), r.Text(1)) }), types.Boolean, 0, text, text)
}

func (u unit) find(s, part string) int32 {
	at := strings.Index(s, part)
	if at < 0 {
		return 0
	}
	return int32(u.length(s[:at])) + 1
}

func locate(r row) int32 {
	s, start := r.Text(1), r.IntOr(2, 1)
	if start < 1 {
		return 0
	}
	skipped := advance(s, start-1)
	if found := inCharacters.find(s[skipped:], r.Text(0)); found > 0 {
		return found + int32(characters(s[:skipped]))
	}
	return 0
}

func findInSet(r row) int32 {
	var place int32
	for item := range strings.SplitSeq(r.Text(1), ",") {
		place++
		if item == r.Text(0) {
			return place
		}
	}
	return 0
}

func nthOccurrence(r row, out *vector.Vector) error {
	s, part, n := r.Text(0), r.Text(1), r.Int(2)
	if n == 0 {
		return invalid("the number of an occurrence must not be 0")
	}
	if part == "" {
		vector.Append[int32](out, 1)
		return nil
	}
	at := -1
	if n < 0 {
		at = len(s)
	}
	for ; n > 0; n-- {
		next := strings.Index(s[at+1:], part)
		if next < 0 {
			at = -1
			break
		}
		at += 1 + next
	}
	for ; n < 0 && at >= 0; n++ {
		at = strings.LastIndex(s[:min(at+len(part)-1, len(s))], part)
	}
	if at >= 0 {
		at = int(characters(s[:at]))
	}
	vector.Append(out, int32(at+1))
	return nil
}
