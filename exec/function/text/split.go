package text

import (
	"strings"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/storage/vector"
)

var splits = []function.Function{
	{
		Name: "split_part", Usage: "split_part(text, delimiter, n)",
		Description: "The nth field between delimiters, from the end if n is negative, or '' if there are fewer.",
		Example:     "split_part('a,b,c', ',', 2)", Gives: "b",
		Overloads: taking(writes(splitPart), text, 0, text, text, count),
	},
	{
		Name: "split_part", Dialects: function.InTrino, Usage: "split_part(text, delimiter, n)",
		Description: "The nth field between delimiters, or NULL if there are fewer.",
		Example:     "split_part('a,b,c', ',', 4) IS NULL", Gives: "t",
		Overloads: taking(writes(splitPartOrNull), text, 0, text, text, count),
	},
	{
		Name: "substring_index", Usage: "substring_index(text, delimiter, n)",
		Description: "What comes before the nth delimiter, or for a negative n after that many from the end.",
		Example:     "substring_index('a.b.c', '.', -2)", Gives: "b.c",
		Overloads: taking(cuts(substringIndex), text, 0, text, text, count),
	},
	{
		Name: "split", Usage: "split(text, delimiter [, limit])",
		Description: "An array of the fields between delimiters. With a limit, the last field holds all the rest.",
		Example:     "split('a,b,c', ',', 2)", Gives: `{a,"b,c"}`,
		Overloads: taking(function.Stateless(column.Appending(split)), texts, 1, text, text, count),
	},
	{
		Name: "split", Dialects: function.InSpark, Usage: "split(text, pattern [, limit])",
		Description: "An array of the fields between the matches of a regular expression.",
		Example:     "split('a1b22c', '[0-9]+')", Gives: "{a,b,c}",
		Overloads: taking(java.searching(splitting(func(m match, _ int, r row) bool {
			return m[1] > 0 && (r.Text(1) != "" || m[0] < len(r.Text(0)))
		})), texts, 1, text, text, count),
	},
	{
		Name: "string_to_array", Usage: "string_to_array(text, delimiter [, null_text])",
		Description: "An array of the fields between delimiters, or for a NULL delimiter of the characters. " +
			"A field that equals null_text is NULL.",
		Example: "string_to_array('a,-,c', ',', '-')", Gives: "{a,NULL,c}",
		Overloads: seeingNulls(taking(function.Stateless(column.Appending(stringToArray)), texts, 1, text, text, text)),
	},
	{
		Name: "regexp_split_to_array", Usage: "regexp_split_to_array(text, pattern [, flags])",
		Description: "An array of the fields between the matches of a regular expression.",
		Example:     "regexp_split_to_array('a  b c', ' +')", Gives: "{a,b,c}",
		Overloads: taking(posix.searching(splitting(func(m match, fieldStart int, r row) bool {
			return m[1] > fieldStart && m[0] < len(r.Text(0))
		})), texts, 1, text, text, text),
	},
	{
		Name: "regexp_split", Usage: "regexp_split(text, pattern)",
		Description: "Like regexp_split_to_array, but an empty match at either end also separates fields.",
		Example:     "regexp_split('a1b', '[0-9]')", Gives: "{a,b}",
		Overloads: taking(java.searching(splitting(func(match, int, row) bool { return true })), texts, 0, text, text),
	},
	{
		Name: "string_to_table", Usage: "string_to_table(text, delimiter [, null_text])",
		Description: "A row for each element that string_to_array gives.",
		Example:     "ARRAY(SELECT string_to_table('a,b', ','))", Gives: "{a,b}",
		Overloads: append(macro("string_to_array($1, $2)", text, text),
			macro("string_to_array($1, $2, $3)", text, text, text)...),
	},
	{
		Name: "regexp_split_to_table", Usage: "regexp_split_to_table(text, pattern [, flags])",
		Description: "A row for each element that regexp_split_to_array gives.",
		Example:     "ARRAY(SELECT regexp_split_to_table('a  b', ' +'))", Gives: "{a,b}",
		Overloads: append(macro("regexp_split_to_array($1, $2)", text, text),
			macro("regexp_split_to_array($1, $2, $3)", text, text, text)...),
	},
	{
		Name: "str_to_map", Usage: "str_to_map(text [, between_pairs [, within_pairs]])",
		Description: "A map of the pairs in a text. The delimiters are regular expressions, by default ',' and ':'.",
		Example:     "str_to_map('a:1,b')", Gives: `{"a":"1","b":null}`,
		Overloads: []function.Overload{
			function.Macro("str_to_map($1, ',', ':')", text), function.Macro("str_to_map($1, $2, ':')", text, text),
			function.Macro(`CASE WHEN $3 IS NOT NULL THEN map_from_entries(transform(regexp_split($1, $2), pair ->
				ROW((regexp_split(pair, $3))[1], CASE WHEN pair ~ $3 THEN
				substr(pair, regexp_instr(pair, $3) + length(regexp_substr(pair, $3))) END))) END`, text, text, text),
		},
	},
	{
		Name: "split_to_map", Usage: "split_to_map(text, between_pairs, within_pairs)",
		Description: "A map of the pairs in a text, each of which must have the second delimiter once.",
		Example:     "split_to_map('a=1,b=2', ',', '=')", Gives: `{"a":"1","b":"2"}`,
		Overloads: macro(`CASE WHEN $3 IS NOT NULL THEN map_from_entries(transform(
			array_remove(split($1, $2), ''), pair ->
			CASE WHEN cardinality(split(pair, $3)) = 2 THEN ROW(split_part(pair, $3, 1), split_part(pair, $3, 2))
			ELSE fail('a pair must have its delimiter once: ' || pair) END)) END`, text, text, text),
	},
}

func seeingNulls(overloads []function.Overload) []function.Overload {
	for i := range overloads {
		overloads[i].Nulls = function.HandlesNulls
	}
	return overloads
}

// field returns the nth of the fields in s, which for an empty delimiter are its characters.
func field(s, delimiter string, n int64) (string, bool) {
	if delimiter == "" {
		character := inCharacters.window(s, n-1, 1)
		return character, character != ""
	}
	for found := false; n > 1; n-- {
		if _, s, found = strings.Cut(s, delimiter); !found {
			return "", false
		}
	}
	s, _, _ = strings.Cut(s, delimiter)
	return s, true
}

func splitPart(w *writer, r row) {
	s, delimiter, n := r.Text(0), r.Text(1), r.Int(2)
	switch {
	case n == 0:
		w.Fail(invalid("field position must not be zero"))
	case delimiter == "":
		if n == 1 || n == -1 {
			w.Text(s)
		}
		return
	case n < 0:
		n += int64(strings.Count(s, delimiter)) + 2
	}
	if n > 0 {
		part, _ := field(s, delimiter, n)
		w.Text(part)
	}
}

func splitPartOrNull(w *writer, r row) {
	if r.Int(2) <= 0 {
		w.Fail(invalid("field position must be greater than zero"))
		return
	}
	part, found := field(r.Text(0), r.Text(1), r.Int(2))
	w.Text(part)
	if !found {
		w.Null()
	}
}

func substringIndex(r row) string {
	s, delimiter, n := r.Text(0), r.Text(1), r.Int(2)
	if delimiter == "" || n == 0 {
		return ""
	}
	// Occurrences may overlap, as they do in Spark.
	if n > 0 {
		at := -1
		for ; n > 0; n-- {
			next := strings.Index(s[at+1:], delimiter)
			if next < 0 {
				return s
			}
			at += next + 1
		}
		return s[:at]
	}
	end := len(s) + 1
	for ; n < 0; n++ {
		at := strings.LastIndex(s[:end-1], delimiter)
		if at < 0 {
			return s
		}
		end = at + len(delimiter)
	}
	return s[end:]
}

func split(r row, out *vector.Vector) error {
	s, delimiter, limit := r.Text(0), r.Text(1), r.IntOr(2, all)
	if delimiter == "" || limit <= 0 {
		return invalid("split needs a delimiter that is not empty, and a limit above zero")
	}
	fields := min(int64(strings.Count(s, delimiter))+1, limit)
	if err := column.CheckElements(out, uint64(fields)); err != nil {
		return err
	}
	for range fields - 1 {
		var part string
		part, s, _ = strings.Cut(s, delimiter)
		out.Child(0).AppendText(part)
	}
	out.Child(0).AppendText(s)
	out.EndList()
	return nil
}

func stringToArray(r row, out *vector.Vector) error {
	if r.IsNull(0) {
		out.AppendNull()
		return nil
	}
	s, delimiter := r.Text(0), r.Text(1)
	if r.IsNull(1) {
		delimiter = ""
	}
	if err := column.CheckElements(out, uint64(strings.Count(s, delimiter))+1); err != nil {
		return err
	}
	add := func(part string) {
		if len(r.Args) == 3 && !r.IsNull(2) && part == r.Text(2) {
			out.Child(0).AppendNull()
		} else {
			out.Child(0).AppendText(part)
		}
	}
	switch {
	case s == "":
	case delimiter == "" && !r.IsNull(1):
		add(s)
	default:
		for part := range strings.SplitSeq(s, delimiter) {
			add(part)
		}
	}
	out.EndList()
	return nil
}

// splitting cuts a text at the matches that separate fields: the engines disagree about the empty ones.
func splitting(separates func(m match, fieldStart int, r row) bool) search {
	return func(p *pattern, r row, out *vector.Vector) error {
		s, start, limit := r.Text(0), 0, int64(0)
		if len(r.Args) == 3 && r.Args[2].Type().IsInteger() {
			limit = max(r.Int(2), 0)
		}
		for m := range p.matches(s) {
			if limit == 1 {
				break
			}
			if err := column.CheckElements(out, 2); err != nil {
				return err
			}
			if separates(m, start, r) {
				out.Child(0).AppendText(s[start:m[0]])
				start, limit = m[1], limit-1
			}
		}
		out.Child(0).AppendText(s[start:])
		out.EndList()
		return nil
	}
}
