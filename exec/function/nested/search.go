package nested

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/types"
)

var searches = []function.Function{
	{
		Name: "array_contains", Aliases: []string{"contains"}, Usage: "array_contains(array, element)",
		Description: "Whether an array has an element. If it has not, but has a NULL, the answer is NULL.",
		Example:     "array_contains(ARRAY[1, 2], 2)", Gives: "t",
		Overloads: strict(answering(func(s *scope) (bool, bool) {
			found := s.find() != missing
			return found, found || !s.holdsNull()
		}, anArray, anElement), taking(gives(types.Boolean), anArray, anElement)),
	},
	{
		Name: "array_position", Usage: "array_position(array, element)",
		Description: "Where an element, which may be NULL, first occurs, or NULL.",
		Example:     "array_position(ARRAY['a', 'b'], 'b')", Gives: "2",
		Overloads: lenient(answering(func(s *scope) (int32, bool) {
			position := s.position()
			return int32(position), position > 0
		}, anArray, anElement), taking(gives(types.Integer), anArray, anElement)),
	},
	{
		Name: "array_position", Dialects: function.InSparkAndTrino, Usage: "array_position(array, element)",
		Description: "Where an element first occurs, or 0.", Example: "array_position(ARRAY['a', 'b'], 'c')",
		Gives: "0",
		Overloads: strict(answering(func(s *scope) (int64, bool) { return s.position(), true }, anArray, anElement),
			taking(gives(types.BigInt), anArray, anElement)),
	},
	{
		Name: "array_remove", Usage: "array_remove(array, element)",
		Description: "An array without any occurrence of an element, which may be NULL.",
		Example:     "array_remove(ARRAY[1, 2, 1], 1)", Gives: "{2}",
		Overloads: lenient(selecting(remove, anArray, anElement), taking(givesArray, anArray, anElement)),
	},
	{
		Name: "array_remove", Dialects: function.InSparkAndTrino, Usage: "array_remove(array, element)",
		Description: "An array without any occurrence of an element, or NULL if that is NULL.",
		Example:     "array_remove(ARRAY[1, 2, 1], 1)", Gives: "{2}",
		Overloads: strict(selecting(remove, anArray, anElement), taking(givesArray, anArray, anElement)),
	},
	{
		Name: "array_replace", Usage: "array_replace(array, old, new)",
		Description: "Replaces every occurrence of an element, which may be NULL.",
		Example:     "array_replace(ARRAY[1, NULL], NULL, 0)", Gives: "{1,0}",
		Overloads: lenient(selecting(replace, anArray, anElement), taking(givesArray, anArray, anElement, anElement)),
	},
	{
		Name: "array_min", Usage: "array_min(array)", Description: "The least element that is not NULL.",
		Example: "array_min(ARRAY[2, NULL, 1])", Gives: "1", Overloads: extreme(-1, false),
	},
	{
		Name: "array_max", Usage: "array_max(array)", Description: "The greatest element that is not NULL.",
		Example: "array_max(ARRAY[2, NULL, 1])", Gives: "2", Overloads: extreme(1, false),
	},
	{
		Name: "array_min", Dialects: function.InTrino, Usage: "array_min(array)",
		Description: "The least element, or NULL if one is.",
		Example:     "array_min(ARRAY[2, 1])", Gives: "1", Overloads: extreme(-1, true),
	},
	{
		Name: "array_max", Dialects: function.InTrino, Usage: "array_max(array)",
		Description: "The greatest element, or NULL if one is.",
		Example:     "array_max(ARRAY[2, 1])", Gives: "2", Overloads: extreme(1, true),
	},
}

func (s *scope) holdsNull() bool {
	for row, end := s.span(0); row < end; row++ {
		if s.isNull(row) {
			return true
		}
	}
	return false
}

func (s *scope) position() int64 {
	start, _ := s.span(0)
	if found := s.find(); found != missing {
		return int64(found-start) + 1
	}
	return 0
}

func remove(s *scope, rows []uint32) ([]uint32, error) {
	s.null = s.IsNull(0)
	unwanted, _ := s.span(1)
	return slices.DeleteFunc(s.elements(rows, 0), func(row uint32) bool { return s.compare(row, unwanted) == 0 }), nil
}

func replace(s *scope, rows []uint32) (_ []uint32, err error) {
	s.null = s.IsNull(0)
	old, _ := s.span(1)
	replacement, _ := s.span(2)
	for row, end := s.span(0); row < end && err == nil; row++ {
		if s.compare(row, old) == 0 {
			rows, err = s.copies(rows, replacement, 1)
		} else {
			rows = append(rows, row)
		}
	}
	return rows, err
}

func extreme(sign int, nullSpreads bool) []function.Overload {
	return strict(picking(fromPool, func(s *scope) (uint32, error) {
		best := uint32(missing)
		for row, end := s.span(0); row < end; row++ {
			switch {
			case s.isNull(row) && nullSpreads:
				return missing, nil
			case !s.isNull(row) && (best == missing || s.compare(row, best) == sign):
				best = row
			}
		}
		return best, nil
	}, anArray), taking(givesElement, anArray))
}
