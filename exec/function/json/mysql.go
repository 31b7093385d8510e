package json

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// mysqlFunctions are those that come from MySQL, or mean something else there. A text that is no JSON gives NULL.
var mysqlFunctions = []function.Function{
	{
		Name: "json_extract", Dialects: function.InMySQL, Usage: "json_extract(json, path, ...), column -> path",
		Description: "The JSON at a path, or an array of what several paths or a path with * find, or NULL.",
		Example:     `json_extract('[{"a":1},{"a":2}]', '$[*].a')`, Gives: "[1, 2]",
		Overloads: variadic(givingNull.reading(extracting, types.JSON, types.Text)),
	},
	{
		Name: "json_unquote", Usage: "json_unquote(json)", Description: "The text of a JSON string, and anything else as it is.",
		Example: `json_unquote('"a"')`, Gives: "a",
		Overloads: []function.Overload{
			{Signature: function.Takes(types.Text, types.Text), Kernel: function.Stateless(column.Writing(unquote))},
			function.Macro("json_unquote($1::text)", types.JSON),
		},
	},
	{
		Name: "json_quote", Usage: "json_quote(text)", Description: "A text as a JSON string.", Example: "json_quote('a')",
		Gives: `"a"`, Overloads: []function.Overload{function.Macro("to_json($1)::text", types.Text)},
	},
	{
		Name: "json_value", Dialects: function.InMySQL, Usage: "json_value(json, path)",
		Description: "The string, number or boolean at a path as text, or NULL for anything else.",
		Example:     `json_value('{"a": "x"}', '$.a')`, Gives: "x", Overloads: inspecting(types.Text, asText(asNull)),
	},
	{
		Name: "get_json_string", Usage: "get_json_string(json, path)", Description: "Is get_json_object.",
		Example: `get_json_string('{"a": "x"}', '$.a')`, Gives: "x", Overloads: atPath(types.Text, asText(compacted)),
	},
	{
		Name: "get_json_int", Usage: "get_json_int(json, path)", Description: "The whole number at a path, or NULL.",
		Example: `get_json_int('{"a": 4}', '$.a')`, Gives: "4", Overloads: scalarAs("bigint"),
	},
	{
		Name: "get_json_double", Usage: "get_json_double(json, path)", Description: "The number at a path, or NULL.",
		Example: `get_json_double('{"a": 1.5}', '$.a')`, Gives: "1.5", Overloads: scalarAs("float8"),
	},
	{
		Name: "json_length", Usage: "json_length(json [, path])",
		Description: "The number of members or elements, which for a scalar is 1.",
		Example:     `json_length('{"a": [1, 2]}', '$.a')`, Gives: "2", Overloads: inspecting(types.BigInt, lengthOrOne),
	},
	{
		Name: "json_keys", Usage: "json_keys(json [, path])", Description: "A JSON array of an object's keys, or NULL.",
		Example: `json_keys('{"a": 1, "b": 2}')`, Gives: `["a", "b"]`, Overloads: inspecting(types.JSON, keyArray),
	},
	{
		Name: "json_type", Usage: "json_type(json)", Description: "OBJECT, ARRAY, STRING, INTEGER, DOUBLE, BOOLEAN or NULL.",
		Example: "json_type('1.5')", Gives: "DOUBLE", Overloads: inspecting(types.Text, upperKind),
	},
	{
		Name: "json_contains", Usage: "json_contains(json, part [, path])",
		Description: "Whether a document has all the members or elements of another.",
		Example:     "json_contains('[1, 2, 3]', '[3, 1]')", Gives: "t",
		Overloads: slices.Concat(givingNull.reading(containing, types.Boolean, types.Text),
			givingNull.reading(containing, types.Boolean, types.Text, types.Text)),
	},
	{
		Name: "json_contains_path", Usage: "json_contains_path(json, 'one' or 'all', path, ...)",
		Description: "Whether one of the paths, or each, leads to a value.",
		Example:     `json_contains_path('{"a": 1}', 'one', '$.a', '$.b')`, Gives: "t",
		Overloads: variadic(givingNull.reading(containingPaths, types.Boolean, types.Text, types.Text)),
	},
	{
		Name: "json_array", Dialects: function.InMySQL, Usage: "json_array(value, ...)", Description: "Is json_build_array.",
		Example: "json_array(1, 'a', NULL)", Gives: `[1, "a", null]`, Overloads: building(buildArray),
	},
	{
		Name: "json_object", Dialects: function.InMySQL, Usage: "json_object(key, value, ...)", Description: "A JSON object of the pairs.",
		Example: "json_object('a', 1, 'b', true)", Gives: `{"a": 1, "b": true}`, Overloads: building(buildSpacedObject),
	},
	{
		Name: "json_set", Usage: "json_set(json, path, value, ...)", Description: "Replaces or adds a value at each path.",
		Example: `json_set('{"a": 1}', '$.a', 2, '$.b', 3)`, Gives: `{"a": 2, "b": 3}`,
		Overloads: editing(change{replaces: true, adds: true}, 2),
	},
	{
		Name: "json_insert", Usage: "json_insert(json, path, value, ...)", Description: "Adds a value at each path that has none.",
		Example: `json_insert('{"a": 1}', '$.a', 2, '$.b', 3)`, Gives: `{"a": 1, "b": 3}`,
		Overloads: editing(change{adds: true}, 2),
	},
	{
		Name: "json_replace", Usage: "json_replace(json, path, value, ...)", Description: "Replaces the value at each path.",
		Example: `json_replace('{"a": 1}', '$.a', 2, '$.b', 3)`, Gives: `{"a": 2}`, Overloads: editing(change{replaces: true}, 2),
	},
	{
		Name: "json_remove", Usage: "json_remove(json, path, ...)", Description: "Removes the value at each path.",
		Example: "json_remove('[1, 2, 3]', '$[0]')", Gives: "[2, 3]", Overloads: editing(change{replaces: true}, 1),
	},
}

func scalarAs(typeName string) []function.Overload {
	expression := "try_cast(json_extract_scalar($1, $2) AS " + typeName + ")"
	return []function.Overload{function.Macro(expression, types.JSON, types.Text), function.Macro(expression, types.Text, types.Text)}
}

func variadic(overloads []function.Overload) []function.Overload {
	for i := range overloads {
		overloads[i].Variadic = true
	}
	return overloads
}

// pathArguments keeps the compiled path of each argument of a call.
type pathArguments map[int]*column.Compiled[mysqlPath]

// at returns the path that is an argument, or that of the whole document if the call leaves it out.
func (p pathArguments) at(r column.Row, arg int) (mysqlPath, error) {
	if p[arg] == nil {
		p[arg] = &column.Compiled[mysqlPath]{Compile: parseMySQLPath}
	}
	return p[arg].Of(r.TextOr(arg, "$"), "")
}

// single is at for a function that works on one value.
func (p pathArguments) single(r column.Row, arg int) (mysqlPath, error) {
	path, err := p.at(r, arg)
	if path.hasWildcard() {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the JSON path %.100q must not have a wildcard here", r.Text(arg))
	}
	return path, err
}

func extracting() reader {
	paths := pathArguments{}
	return func(document gjson.Result, r column.Row, out *vector.Vector) error {
		var texts []string
		several := len(r.Args) > 2
		for arg := 1; arg < len(r.Args); arg++ {
			path, err := paths.at(r, arg)
			if err != nil {
				return err
			}
			for _, value := range path.find(nil, document) {
				texts = append(texts, spaced(value.Raw))
			}
			several = several || path.hasWildcard()
		}
		if len(texts) == 0 {
			out.AppendNull()
			return nil
		}
		found := strings.Join(texts, ", ")
		if several {
			found = "[" + found + "]"
		}
		if err := column.CheckRoom(out, len(found)); err != nil {
			return err
		}
		out.AppendText(found)
		return nil
	}
}

func unquote(w *column.Writer, r column.Row) {
	if text := r.Text(0); strings.HasPrefix(text, `"`) && json.Valid(r.Bytes(0)) {
		w.Text(gjson.Parse(text).Str)
	} else {
		w.Text(text)
	}
}

// inspecting returns the overloads of a function of a document, or of what is at a path in it.
func inspecting(result types.Type, write output) []function.Overload {
	newReader := func() reader {
		paths := pathArguments{}
		return func(document gjson.Result, r column.Row, out *vector.Vector) error {
			path, err := paths.single(r, 1)
			if found := path.find(nil, document); len(found) > 0 {
				write(found[0], out)
			} else {
				out.AppendNull()
			}
			return err
		}
	}
	return slices.Concat(givingNull.reading(newReader, result), givingNull.reading(newReader, result, types.Text))
}

func lengthOrOne(value gjson.Result, out *vector.Vector) {
	if value.Type == gjson.JSON {
		vector.Append(out, size(value))
	} else {
		vector.Append(out, int64(1))
	}
}

func keyArray(value gjson.Result, out *vector.Vector) {
	if !value.IsObject() {
		out.AppendNull()
		return
	}
	var names []string
	for key := range value.ForEach {
		names = append(names, key.Raw)
	}
	out.AppendText("[" + strings.Join(names, ", ") + "]")
}

func upperKind(value gjson.Result, out *vector.Vector) {
	switch {
	case value.Type != gjson.Number:
		out.AppendText(strings.ToUpper(kindOf(value)))
	case strings.ContainsAny(value.Raw, ".eE"):
		out.AppendText("DOUBLE")
	default:
		out.AppendText("INTEGER")
	}
}

func containing() reader {
	paths := pathArguments{}
	return func(document gjson.Result, r column.Row, out *vector.Vector) error {
		path, err := paths.single(r, 2)
		if found := path.find(nil, document); len(found) > 0 && json.Valid(r.Bytes(1)) {
			vector.Append(out, hasPart(found[0], gjson.Parse(strings.TrimSpace(r.Text(1)))))
		} else {
			out.AppendNull()
		}
		return err
	}
}

func hasPart(whole, part gjson.Result) bool {
	switch {
	case whole.IsArray() && part.IsArray():
		return !slices.ContainsFunc(part.Array(), func(wanted gjson.Result) bool { return !hasElement(whole, wanted) })
	case whole.IsArray():
		return hasElement(whole, part)
	case whole.IsObject() && part.IsObject():
		for key, wanted := range part.ForEach {
			if member := firstCounts.member(whole, key.Str); !member.Exists() || !hasPart(member, wanted) {
				return false
			}
		}
		return true
	}
	return whole.Type == part.Type && whole.Type != gjson.JSON && whole.Str == part.Str &&
		whole.Num == part.Num && whole.Int() == part.Int()
}

func hasElement(array, part gjson.Result) bool {
	return slices.ContainsFunc(array.Array(), func(element gjson.Result) bool { return hasPart(element, part) })
}

func containingPaths() reader {
	paths := pathArguments{}
	return func(document gjson.Result, r column.Row, out *vector.Vector) error {
		needsAll, present := strings.EqualFold(r.Text(1), "all"), 0
		if !needsAll && !strings.EqualFold(r.Text(1), "one") {
			return sqlerr.New(sqlerr.InvalidParameterValue, "the second argument must be 'one' or 'all'")
		}
		for arg := 2; arg < len(r.Args); arg++ {
			path, err := paths.at(r, arg)
			if err != nil {
				return err
			}
			present += min(len(path.find(nil, document)), 1)
		}
		vector.Append(out, present == len(r.Args)-2 || present > 0 && !needsAll)
		return nil
	}
}

func buildSpacedObject(call function.Call) (function.Kernel, error) {
	return objectOfPairs(call, ": ")
}
