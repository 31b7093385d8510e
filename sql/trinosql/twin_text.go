package trinosql

import (
	"strings"

	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

var (
	integerOfSame = func(c call) term { return term{sql: castTo(same(c).sql, types.Integer)} }
	concatenation = as("($1 || $2)")
	hexOfDigest   = func(c call) term { return c.as("lower(to_hex(" + c.name() + "(to_utf8($1))))") }
)

var textTwins = map[string]twin{
	"||(text, text)": concatenation, "||(binary, binary)": concatenation,
	"concat(...)":       joining("concat_ws('', $*)"),
	"concat_ws(...)":    joining("concat_ws($*, CAST(NULL AS varchar))"),
	"spark concat(...)": joining("concat($*, '')"), "spark concat_ws(...)": joining("concat_ws($*, CAST(NULL AS varchar))"),

	"length(any)": integerOfSame, "octet_length(binary)": as("CAST(length($1) AS integer)"),
	"octet_length(text)": as("CAST(length(to_utf8($1)) AS integer)"),
	"lower(text)":        same, "upper(text)": same, "reverse(text)": same,

	"substring(text, int)": as("substring($1, greatest($2, 1))"), "substring(text, int, int)": substring,
	"trino substring(text, int)": same, "trino substring(text, int, int)": same,
	"spark substring(text, int)": fromPositive, "spark substring(text, int, int)": fromPositive,
	"left(text, int)":        as("substring($1, 1, IF($2 < 0, length($1) + $2, $2))"),
	"right(text, int)":       as("substring($1, IF($2 < 0, 1 - $2, greatest(length($1) - $2 + 1, 1)))"),
	"spark left(text, int)":  as("substring($1, 1, $2)"),
	"spark right(text, int)": as("substring($1, greatest(length($1) - $2 + 1, 1))"),

	"btrim(text)": as("trim(BOTH ' ' FROM $1)"), "btrim(text, text)": as("trim(BOTH $2 FROM $1)"),
	"ltrim(text)": as("trim(LEADING ' ' FROM $1)"), "ltrim(text, text)": as("trim(LEADING $2 FROM $1)"),
	"rtrim(text)": as("trim(TRAILING ' ' FROM $1)"), "rtrim(text, text)": as("trim(TRAILING $2 FROM $1)"),
	"trino btrim(text)": as("trim($1)"), "trino ltrim(text)": same, "trino rtrim(text)": same,

	"strpos(text, text)": integerOfSame, "locate(text, text)": as("CAST(strpos($2, $1) AS integer)"),
	"contains(text, text)": as("(strpos($1, $2) > 0)"), "starts_with(text, text)": same,
	"ends_with(text, text)": as("starts_with(reverse($1), reverse($2))"),

	"replace(text, text, text)": as("IF($2 = '' AND $3 IS NOT NULL, $1, replace($1, $2, $3))"),
	"replace(text, text)":       same, "trino replace(text, text, text)": same, "translate(text, text, text)": same,
	"lpad(text, int)": padded, "lpad(text, int, text)": padded, "rpad(text, int)": padded, "rpad(text, int, text)": padded,
	"split_part(text, text, int)": splitPart, "trino split_part(text, text, int)": same,

	"like(text, text)": like("$1", "$2"), "like(text, text, text)": like("$1", "$2"),
	"trino like(text, text)": as("($1 LIKE $2)"), "ilike(text, text)": like("lower($1)", "lower($2)"),

	"md5(text)": hexOfDigest, "sha1(text)": hexOfDigest, "trino md5(binary)": same, "trino sha1(binary)": same,
	"sha256(binary)": same, "sha512(binary)": same, "crc32(binary)": same, "crc32(text)": as("crc32(to_utf8($1))"),
	"hex(binary)": as("to_hex($1)"), "to_base64(binary)": same, "convert_to(text)": as("to_utf8($1)"),
	"levenshtein(text, text)": as("CAST(levenshtein_distance($*) AS integer)"), "gen_random_uuid()": as("uuid()"),
}

// joining is for functions that print their arguments, which the dialects do alike only for text and exact numbers.
func joining(template string) twin {
	return func(c call) term {
		texts := make([]string, len(c.args))
		for i, arg := range c.args {
			if t := arg.Type(); kindWords[t.Kind] != "text" && (!t.IsNumber() || t.IsFloat()) {
				panic(c.noTwin())
			}
			texts[i] = c.cast(c.arg(i), arg.Type(), types.Text, types.RoundNearest).sql
		}
		return term{sql: c.fill(template, c.result, texts...)}
	}
}

func substring(c call) term {
	if !plan.Varies(c.args[1]) && !plan.Varies(c.args[2]) && c.constant(1).Int() > 0 && c.constant(2).Int() >= 0 {
		return same(c)
	}
	return c.as("IF($3 < 0 AND $1 IS NOT NULL AND $2 IS NOT NULL, " +
		raise(sqlerr.SubstringError, "negative substring length not allowed") +
		", substring($1, greatest($2, 1), $3 + least($2, 1) - 1))")
}

func fromPositive(c call) term {
	if c.constant(1).Int() < 1 {
		panic(c.noTwin())
	}
	return same(c)
}

func padded(c call) term {
	filler := "' '"
	if len(c.args) > 2 {
		filler = c.sql(2)
		if c.constant(2).Text() == "" {
			panic(c.noTwin())
		}
	}
	return term{sql: c.fill(c.name()+"($1, greatest($2, 0), $3)", c.result, c.sql(0), c.sql(1), filler)}
}

func splitPart(c call) term {
	if c.constant(1).Text() == "" || c.constant(2).Int() < 1 {
		panic(c.noTwin())
	}
	return c.as("IF($1 IS NOT NULL, coalesce(split_part($1, $2, $3), ''))")
}

func like(text, pattern string) twin {
	return func(c call) term {
		escape := ` ESCAPE '\'`
		switch {
		case len(c.args) > 2 && c.constant(2).Text() != "":
			escape = " ESCAPE $3"
		case len(c.args) > 2, !plan.Varies(c.args[1]) && !strings.Contains(c.sql(1), `\`):
			escape = ""
		}
		return c.as("(" + text + " LIKE " + pattern + escape + ")")
	}
}

var nestedTwins = map[string]twin{
	"array(...)": as("CAST(ARRAY[$*] AS $T)"), "row(...)": as("CAST(ROW($*) AS $T)"), "named_struct(...)": namedStruct,
	".(any, any)": func(c call) term { return term{sql: c.fill("$1[$2]", c.result, c.sql(0), fieldNumber(c))} },

	"[](list, int)": as("IF($2 > 0, element_at($1, $2))"), "[](any, any)": as("element_at($*)"),
	"spark [](list, int)": as("IF($2 >= 0, element_at($1, $2 + 1))"), "get(list, int)": as("IF($2 >= 0, element_at($1, $2 + 1))"),
	"trino [](any, any)": as("$1[$2]"), "element_at(any, any)": same,

	"cardinality(any)": as("CAST(cardinality($1) AS $T)"), "spark size(any)": as("CAST(coalesce(cardinality($1), -1) AS $T)"),
	"array_length(list)": as("CAST(cardinality($1) AS $T)"), "array_reverse(list)": as("reverse($1)"),
	"array_compact(list)":       as("filter($1, v0 -> v0 IS NOT NULL)"),
	"array_where(list, list)":   as("transform(filter(zip($1, $2), v0 -> v0[2]), v0 -> v0[1])"),
	"array_contains(list, int)": as("contains($*)"), "array_contains(list, text)": as("contains($*)"),
	"map_keys(map)": same, "map_values(map)": same, "map_entries(map)": as("CAST(map_entries($1) AS $T)"),
}

func fieldNumber(c call) string { return types.NewInt(types.Integer, c.constant(1).Int()+1).String() }

func namedStruct(c call) term {
	var fields []string
	for i := 1; i < len(c.args); i += 2 {
		fields = append(fields, c.sql(i))
	}
	return term{sql: castTo("ROW("+commas(fields)+")", c.result)}
}
