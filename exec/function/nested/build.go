package nested

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/operand"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var builders = []function.Function{
	{
		Name: "array", Usage: "ARRAY[value, ...], array(value, ...)",
		Description: "An array of the values, cast to one type.", Example: "array(1, 2.5, NULL)",
		Gives: "{1.0,2.5,NULL}",
		Overloads: slices.Concat(
			lenient(selecting(inTurn, anElement), overload.Signature{Derive: listOfCommon}),
			strict(function.Stateless(emptyLists), function.Takes(types.List(types.Unknown)))),
	},
	{
		Name: "||", Usage: "array || array, array || element, element || array",
		Description: "Joins arrays and elements. A NULL array counts as empty.",
		Example:     "ARRAY[1, 2] || 3", Gives: "{1,2,3}", Overloads: anyJoin(false),
	},
	{
		Name: "||", Dialects: function.InSparkAndTrino, Usage: "array || array, array || element, element || array",
		Description: "Joins arrays and elements. A NULL array gives NULL.",
		Example:     "ARRAY[1] || ARRAY[2]", Gives: "{1,2}", Overloads: anyJoin(true),
	},
	{
		Name: "array_cat", Usage: "array_cat(array, array)",
		Description: "Joins two arrays. A NULL one counts as empty.",
		Example:     "array_cat(ARRAY[1], ARRAY[2])", Gives: "{1,2}", Overloads: joining(false, anArray, anArray),
	},
	{
		Name: "concat", Dialects: function.InSparkAndTrino, Usage: "concat(array, ...)",
		Description: "Joins arrays. A NULL one gives NULL.", Example: "concat(ARRAY[1], ARRAY[2], ARRAY[3])",
		Gives:     "{1,2,3}",
		Overloads: strict(selecting(inTurn, anArray), takingMany(givesArray, anArray)),
	},
	{
		Name: "array_append", Usage: "array_append(array, element)", Description: "Adds an element at the end.",
		Example: "array_append(ARRAY[1], 2)", Gives: "{1,2}", Overloads: joining(false, anArray, anElement),
	},
	{
		Name: "array_append", Dialects: function.InSpark, Usage: "array_append(array, element)",
		Description: "Adds an element at the end. A NULL array gives NULL.",
		Example:     "array_append(array(1), 2)", Gives: "{1,2}", Overloads: joining(true, anArray, anElement),
	},
	{
		Name: "array_prepend", Usage: "array_prepend(element, array)", Description: "Adds an element at the start.",
		Example: "array_prepend(0, ARRAY[1])", Gives: "{0,1}", Overloads: joining(false, anElement, anArray),
	},
	{
		Name: "array_prepend", Dialects: function.InSpark, Usage: "array_prepend(array, element)",
		Description: "Adds an element at the start. A NULL array gives NULL.",
		Example:     "array_prepend(array(1), 0)", Gives: "{0,1}",
		Overloads: lenient(selecting(func(s *scope, rows []uint32) ([]uint32, error) {
			s.null = s.IsNull(0)
			return s.elements(s.elements(rows, 1), 0), nil
		}, anArray, anElement), taking(givesArray, anArray, anElement)),
	},
	{
		Name: "array_repeat", Usage: "array_repeat(element, count)", Description: "An array of count times an element.",
		Example: "array_repeat('a', 3)", Gives: "{a,a,a}", Overloads: repeating,
	},
	{
		Name: "repeat", Dialects: function.InTrino, Usage: "repeat(element, count)", Description: "The same as array_repeat.",
		Example: "repeat('a', 3)", Gives: "{a,a,a}", Overloads: repeating,
	},
}

// listOfCommon leaves the untyped fields of structs so, as ROW does, so that the array fits what it is assigned to.
func listOfCommon(args []overload.Argument) ([]types.Type, types.Type, bool) {
	element, ok := operand.Common(args)
	if !element.IsNested() {
		element = element.Known()
	}
	return slices.Repeat([]types.Type{element}, len(args)), types.List(element), ok && len(args) > 0
}

func emptyLists(_ []*vector.Vector, rows int, out *vector.Vector) error {
	clear(out.ExtendOffsets(rows))
	return nil
}

func inTurn(s *scope, rows []uint32) ([]uint32, error) {
	for arg := range s.Args {
		rows = s.elements(rows, arg)
	}
	return rows, nil
}

func anyJoin(nullSpreads bool) []function.Overload {
	return slices.Concat(
		joining(nullSpreads, anArray, anArray), joining(nullSpreads, anArray, anElement),
		joining(nullSpreads, anElement, anArray))
}

// joining gives NULL for two NULL arrays, and if nullSpreads also for one.
func joining(nullSpreads bool, first, second role) []function.Overload {
	return lenient(selecting(func(s *scope, rows []uint32) ([]uint32, error) {
		a, b := first == anArray && s.IsNull(0), second == anArray && s.IsNull(1)
		s.null = a && b || nullSpreads && (a || b)
		return inTurn(s, rows)
	}, first, second), taking(givesArray, first, second))
}

var repeating = lenient(selecting(func(s *scope, rows []uint32) ([]uint32, error) {
	if s.null = s.IsNull(1); s.null {
		return rows, nil
	}
	element, _ := s.span(0)
	return s.copies(rows, element, s.Int(1))
}, anElement, aCount), taking(givesArray, anElement, aCount))
