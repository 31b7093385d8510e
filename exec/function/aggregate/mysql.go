package aggregate

import (
	"math"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// mysqlFunctions are those that come from MySQL, or mean something else there.
var mysqlFunctions = []function.Function{
	{
		Name: "stddev", Aliases: []string{"std"}, Dialects: function.InMySQL, Usage: "stddev(number)", Description: "Is stddev_pop.",
		Example: "stddev(x)", Gives: "1.5",
		Overloads: ofSpread(func(s *spread) (float64, bool) { return math.Sqrt(s.squares / s.count), s.count > 0 }),
	},
	{
		Name: "variance", Dialects: function.InMySQL, Usage: "variance(number)", Description: "Is var_pop.",
		Example: "variance(x)", Gives: "2.25",
		Overloads: ofSpread(func(s *spread) (float64, bool) { return s.squares / s.count, s.count > 0 }),
	},
	{
		Name: "json_arrayagg", Usage: "json_arrayagg(value)", Description: "Is json_agg.",
		Example: "json_arrayagg(x) FILTER (WHERE x = 2)", Gives: "[2, 2]",
		Overloads: []function.Overload{
			{Signature: signature.Of(signature.Returns(types.JSON), signature.Any), Collected: jsonArrayOfRows},
		},
	},
	{
		Name: "json_objectagg", Usage: "json_objectagg(key, value)", Description: "Is json_object_agg, with fewer spaces.",
		Example: "json_objectagg(y, x) FILTER (WHERE x = 1)", Gives: `{"a": 1}`,
		Overloads: []function.Overload{
			{Signature: signature.Of(signature.Returns(types.JSON), signature.Any, signature.Any), Collected: tightObjectOfRows},
		},
	},
}

func tightObjectOfRows(call function.Call) (function.Kernel, error) {
	printKey, printValue := column.JSONKeyPrinter(call, call.Args[0].Type), column.JSONPrinter(call, call.Args[1].Type)
	return bracketed("{", "}", func(w *column.Writer, args []*vector.Vector, row int) {
		printKey(w, args[0].Child(0), row)
		w.Text(": ")
		printValue(w, args[1].Child(0), row)
	}), nil
}
