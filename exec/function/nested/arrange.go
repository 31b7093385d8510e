package nested

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var arrangements = []function.Function{
	{
		Name: "array_sort", Usage: "array_sort(array [, descending [, nulls_first]])",
		Description: "The elements in order. NULLs count as the greatest unless told otherwise.",
		Example:     "array_sort(ARRAY[2, NULL, 1])", Gives: "{1,2,NULL}",
		Overloads: strict(selecting(func(s *scope, rows []uint32) ([]uint32, error) {
			descending := s.flag(1, false)
			return s.sorted(rows, descending, s.flag(2, descending)), nil
		}, anArray, aFlag),
			taking(givesArray, anArray), taking(givesArray, anArray, aFlag), taking(givesArray, anArray, aFlag, aFlag)),
	},
	{
		Name: "sort_array", Usage: "sort_array(array [, ascending])",
		Description: "The elements in order. NULLs count as the least.",
		Example:     "sort_array(ARRAY[2, NULL, 1])", Gives: "{NULL,1,2}",
		Overloads: strict(selecting(func(s *scope, rows []uint32) ([]uint32, error) {
			return s.sorted(rows, !s.flag(1, true), s.flag(1, true)), nil
		}, anArray, aFlag), taking(givesArray, anArray), taking(givesArray, anArray, aFlag)),
	},
	{
		Name: "array_reverse", Aliases: []string{"reverse"}, Usage: "array_reverse(array)",
		Description: "The elements in the opposite order.", Example: "array_reverse(ARRAY[1, 2])", Gives: "{2,1}",
		Overloads: ofArray(func(_ *scope, rows []uint32) []uint32 {
			slices.Reverse(rows)
			return rows
		}),
	},
	{
		Name: "array_compact", Usage: "array_compact(array)", Description: "The elements that are not NULL.",
		Example: "array_compact(ARRAY[1, NULL])", Gives: "{1}",
		Overloads: ofArray(func(s *scope, rows []uint32) []uint32 { return slices.DeleteFunc(rows, s.isNull) }),
	},
	{
		Name: "array_where", Usage: "array_where(array or map, conditions)",
		Description: "The elements or entries for which an array of as many conditions has true.",
		Example:     "array_where(ARRAY[1, 2, 3], ARRAY[true, NULL, true])", Gives: "{1,3}",
		Overloads: strict(selecting(where, anArray, aFlag), signature.Of(signature.First,
			signature.Kind(types.KindList, types.KindMap), signature.As(types.List(types.Boolean)))),
	},
	{
		Name: "flatten", Usage: "flatten(array of arrays)",
		Description: "The elements of the inner arrays that are not NULL.",
		Example:     "flatten(ARRAY[ARRAY[1], ARRAY[2, 3]])", Gives: "{1,2,3}", Overloads: flattening(false),
	},
	{
		Name: "flatten", Dialects: function.InSpark, Usage: "flatten(array of arrays)",
		Description: "The elements of the inner arrays, or NULL if one of these is NULL.",
		Example:     "flatten(array(array(1), array(2, 3)))", Gives: "{1,2,3}", Overloads: flattening(true),
	},
}

// ofArray returns the overloads of a function that drops or moves the elements of one array.
func ofArray(arrange func(s *scope, elements []uint32) []uint32) []function.Overload {
	return strict(selecting(func(s *scope, rows []uint32) ([]uint32, error) {
		return arrange(s, s.elements(rows, 0)), nil
	}, anArray), taking(givesArray, anArray))
}

func (s *scope) sorted(rows []uint32, descending, nullsFirst bool) []uint32 {
	rows = s.elements(rows, 0)
	slices.SortStableFunc(rows, func(a, b uint32) int {
		reversed := descending
		if s.isNull(a) || s.isNull(b) {
			reversed = nullsFirst
		}
		if reversed {
			return s.compare(b, a)
		}
		return s.compare(a, b)
	})
	return rows
}

func where(s *scope, rows []uint32) ([]uint32, error) {
	start, end := s.span(0)
	if given := column.Length(s.Args[1], s.At); given != int(end-start) {
		return nil, invalid("there are %d conditions for %d elements", given, end-start)
	}
	conditions, first := s.Args[1].Child(0), s.Args[1].Offsets()[s.At]
	for i, holds := range vector.Values[bool](conditions)[first:][:end-start] {
		if holds && !conditions.IsNull(first+i) {
			rows = append(rows, start+uint32(i))
		}
	}
	return rows, nil
}

func flattening(nullSpreads bool) []function.Overload {
	arrayOfArrays := func(t types.Type) (types.Type, bool) {
		return t.Known(), t.Kind == types.KindList && t.Element().Kind == types.KindList
	}
	return strict(func(function.Call) (function.Kernel, error) {
		var inner, all []uint32
		return func(args []*vector.Vector, rows int, out *vector.Vector) error {
			all = all[:0]
			for row := range rows {
				inner = column.NotNullElements(inner[:0], args[0], row)
				if nullSpreads && len(inner) < column.Length(args[0], row) {
					column.EndNullList(out)
					continue
				}
				for _, array := range inner {
					all = column.Elements(all, args[0].Child(0), int(array))
				}
				column.EndList(out, len(all))
			}
			out.Child(0).AppendRows(args[0].Child(0).Child(0), all)
			return nil
		}, nil
	}, signature.Of(func(params []types.Type) types.Type { return params[0].Element() }, arrayOfArrays))
}
