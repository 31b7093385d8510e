package aggregate

import (
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var collections = []function.Function{
	{
		Name: "array_agg", Usage: "array_agg(value)",
		Description: "An array of the values, NULLs included, or NULL if there are no rows.",
		Example:     "array_agg(x ORDER BY x DESC)", Gives: "{5,2,2,1}",
		Overloads: []function.Overload{{Signature: anyToList, Collected: function.Stateless(allValues)}},
	},
	{
		Name: "array_agg", Dialects: []dialect.Dialect{dialect.Spark}, Usage: "array_agg(value)",
		Description: "The same as collect_list.", Example: "array_agg(y ORDER BY y)", Gives: "{a,b,c}",
		Overloads: []function.Overload{{Signature: anyToList, Collected: notNullValues(false)}},
	},
	{
		Name: "collect_list", Usage: "collect_list(value)",
		Description: "An array of the values that are not NULL, which may be empty.",
		Example:     "collect_list(y ORDER BY y)", Gives: "{a,b,c}",
		Overloads: []function.Overload{{Signature: anyToList, Collected: notNullValues(false)}},
	},
	{
		Name: "collect_set", Usage: "collect_set(value)",
		Description: "An array of the different values that are not NULL, which may be empty.",
		Example:     "collect_set(x ORDER BY x)", Gives: "{1,2,5}",
		Overloads: []function.Overload{{Signature: anyToList, Collected: notNullValues(true)}},
	},
	{
		Name: "map_agg", Usage: "map_agg(key, value)",
		Description: "A map from each key that is not NULL to its first value.",
		Example:     "map_agg(y, x)['b']", Gives: "2",
		Overloads: []function.Overload{
			{Signature: signature.Of(signature.MapOfFirstTwo, signature.Any, signature.Any), Collected: mapOfRows},
		},
	},
	{
		Name: "string_agg", Aliases: []string{"group_concat"}, Usage: "string_agg(value [, separator])",
		Description: "The values that are not NULL as one text, separated by commas unless a separator is given.",
		Example:     "string_agg(y, '-' ORDER BY y DESC)", Gives: "c-b-a", Overloads: joinedBy(","),
	},
	{
		Name: "listagg", Usage: "listagg(value [, separator]) WITHIN GROUP (ORDER BY ...)",
		Description: "Like string_agg, but with no separator unless one is given.",
		Example:     "listagg(y) WITHIN GROUP (ORDER BY y)", Gives: "abc", Overloads: joinedBy(""),
	},
	{
		Name: "json_agg", Usage: "json_agg(value)",
		Description: "A JSON array of the values, NULLs included.",
		Example:     "json_agg(y ORDER BY y)", Gives: `["a", "b", "c", null]`,
		Overloads: []function.Overload{
			{Signature: signature.Of(signature.Returns(types.JSON), signature.Any), Collected: jsonArrayOfRows},
		},
	},
	{
		Name: "json_object_agg", Usage: "json_object_agg(key, value)",
		Description: "A JSON object with a member for each row. A key must not be NULL.",
		Example:     "json_object_agg(y, x) FILTER (WHERE x = 1)", Gives: `{ "a" : 1 }`,
		Overloads: []function.Overload{{
			Signature: signature.Of(signature.Returns(types.JSON), signature.Any, signature.Any),
			Collected: jsonObjectOfRows,
		}},
	},
	{
		Name: "jsonb_agg", Usage: "jsonb_agg(value)", Description: "The same as json_agg, as jsonb.",
		Example: "jsonb_agg(x ORDER BY x)", Gives: "[1, 2, 2, 5]",
		Overloads: []function.Overload{
			{Signature: signature.Of(signature.Returns(types.JSONB), signature.Any), Collected: column.AsJSONB(jsonArrayOfRows)},
		},
	},
	{
		Name: "jsonb_object_agg", Usage: "jsonb_object_agg(key, value)",
		Description: "The same as json_object_agg, as jsonb.",
		Example:     "jsonb_object_agg(y, x) FILTER (WHERE x = 2)", Gives: `{"b": 2, "c": 2}`,
		Overloads: []function.Overload{{
			Signature: signature.Of(signature.Returns(types.JSONB), signature.Any, signature.Any),
			Collected: column.AsJSONB(jsonObjectOfRows),
		}},
	},
}

var anyToList = signature.Of(signature.ListOfFirst, signature.Any)

func allValues(args []*vector.Vector, groups int, out *vector.Vector) error {
	out.AppendAll(args[0])
	for group := range groups {
		if column.Length(out, group) == 0 {
			out.SetNull(group)
		}
	}
	return nil
}

func notNullValues(distinct bool) func(function.Call) (function.Kernel, error) {
	return func(function.Call) (function.Kernel, error) {
		var keys column.Keys
		var members []uint32
		return func(args []*vector.Vector, groups int, out *vector.Vector) error {
			if distinct {
				keys.Load(args[0].Child(0))
			}
			for group := range groups {
				members = column.NotNullElements(members[:0], args[0], group)
				if distinct {
					members = keys.Distinct(members)
				}
				out.Child(0).AppendRows(args[0].Child(0), members)
				out.EndList()
			}
			return nil
		}, nil
	}
}

func mapOfRows(function.Call) (function.Kernel, error) {
	var keys column.Keys
	var members []uint32
	return func(args []*vector.Vector, groups int, out *vector.Vector) error {
		keys.Load(args[0].Child(0))
		entries := out.Child(0)
		for group := range groups {
			if members = keys.Distinct(column.NotNullElements(members[:0], args[0], group)); len(members) == 0 {
				out.AppendNull()
				continue
			}
			entries.Child(0).AppendRows(args[0].Child(0), members)
			entries.Child(1).AppendRows(args[1].Child(0), members)
			entries.Grow(len(members))
			out.EndList()
		}
		return nil
	}, nil
}

func jsonArrayOfRows(call function.Call) (function.Kernel, error) {
	printValue := column.JSONPrinter(call, call.Args[0].Type)
	return bracketed("[", "]", func(w *column.Writer, args []*vector.Vector, row int) {
		printValue(w, args[0].Child(0), row)
	}), nil
}

func jsonObjectOfRows(call function.Call) (function.Kernel, error) {
	printKey, printValue := column.JSONKeyPrinter(call, call.Args[0].Type), column.JSONPrinter(call, call.Args[1].Type)
	return bracketed("{ ", " }", func(w *column.Writer, args []*vector.Vector, row int) {
		printKey(w, args[0].Child(0), row)
		w.Text(" : ")
		printValue(w, args[1].Child(0), row)
	}), nil
}

func bracketed(opening, closing string, member func(w *column.Writer, args []*vector.Vector, row int)) function.Kernel {
	return column.Writing(func(w *column.Writer, group column.Row) {
		offsets, before := group.Args[0].Offsets()[group.At:], opening
		for row := offsets[0]; row < offsets[1]; row++ {
			w.Text(before)
			member(w, group.Args, row)
			before = ", "
		}
		w.Text(closing)
		if offsets[0] == offsets[1] {
			w.Null()
		}
	})
}
