package nested

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

var subscripts = []function.Function{
	{
		Name: "[]", Usage: "array[position], map[key]",
		Description: "An array's element, counting from 1, or a map's value. What is not there is NULL.",
		Example:     "(ARRAY[10, 20, 30])[1]", Gives: "10",
		Overloads: slices.Concat(indexing(countingFrom(1)), lookingUp(orNull)),
	},
	{
		Name: "[]", Dialects: function.InSpark, Usage: "array[index]",
		Description: "An array's element, counting from 0, or NULL.",
		Example:     "array(10, 20, 30)[1]", Gives: "20", Overloads: indexing(countingFrom(0)),
	},
	{
		Name: "[]", Dialects: function.InTrino, Usage: "array[position], map[key]",
		Description: "An array's element, counting from 1, or a map's value. What is not there is an error.",
		Example:     "ARRAY[10, 20, 30][1]", Gives: "10",
		Overloads: slices.Concat(indexing(withinBounds), lookingUp(orError)),
	},
	{
		Name: "element_at", Aliases: []string{"try_element_at"},
		Usage: "element_at(array, position), element_at(map, key)",
		Description: "An array's element, counting from 1 or back from -1, or a map's value. What is " +
			"not there is NULL.",
		Example: "element_at(ARRAY[10, 20, 30], -1)", Gives: "30",
		Overloads: slices.Concat(indexing(fromEitherEnd), lookingUp(orNull)),
	},
	{
		Name: "get", Usage: "get(array, index)", Description: "An array's element, counting from 0, or NULL.",
		Example: "get(ARRAY[10, 20, 30], 0)", Gives: "10", Overloads: indexing(countingFrom(0)),
	},
	{
		Name: "[:]", Usage: "array[first:last]", Description: "The elements at the positions from first to last.",
		Example: "(ARRAY[10, 20, 30])[2:9]", Gives: "{20,30}",
		Overloads: cutting(func(s *scope, length int64) (int64, int64, error) {
			return max(s.Int(1), 1) - 1, min(s.Int(2), length), nil
		}, anArray, aCount, aCount),
	},
	{
		Name: "slice", Usage: "slice(array, start, count)",
		Description: "At most count elements from start on, which counts from 1 or back from -1.",
		Example:     "slice(ARRAY[10, 20, 30], -2, 1)", Gives: "{20}",
		Overloads: cutting(slice, anArray, aCount, aCount),
	},
	{
		Name: "trim_array", Usage: "trim_array(array, count)", Description: "An array without its last count elements.",
		Example: "trim_array(ARRAY[10, 20, 30], 2)", Gives: "{10}",
		Overloads: cutting(func(s *scope, length int64) (int64, int64, error) {
			if s.Int(1) < 0 || s.Int(1) > length {
				return 0, 0, sqlerr.New(sqlerr.ArraySubscriptError,
					"number of elements to trim must be between 0 and %d", length)
			}
			return 0, length - s.Int(1), nil
		}, anArray, aCount),
	},
}

// indexer turns a subscript into a count from 0, which may lie outside the array.
type indexer func(subscript, length int64) (int64, error)

func countingFrom(first int64) indexer {
	return func(subscript, _ int64) (int64, error) { return subscript - first, nil }
}

func withinBounds(position, length int64) (int64, error) {
	if position < 1 || position > length {
		return 0, sqlerr.New(sqlerr.ArraySubscriptError,
			"array subscript %d is not between 1 and %d", position, length).
			WithHint("element_at gives NULL instead.")
	}
	return position - 1, nil
}

func fromEitherEnd(position, length int64) (int64, error) {
	switch {
	case position == 0:
		return 0, sqlerr.New(sqlerr.ArraySubscriptError, "array positions start at 1")
	case position < 0:
		return length + position, nil
	}
	return position - 1, nil
}

func indexing(index indexer) []function.Overload {
	return strict(picking(fromPool, func(s *scope) (uint32, error) {
		start, end := s.span(0)
		at, err := index(s.Int(1), int64(end-start))
		if at < 0 || at >= int64(end-start) {
			return missing, err
		}
		return start + uint32(at), err
	}, anArray, aCount), taking(givesElement, anArray, aCount))
}

func lookingUp(lookup func(*scope) (uint32, error)) []function.Overload {
	values := func(s *scope) *vector.Vector { return s.Args[0].Child(0).Child(1) }
	return strict(picking(values, lookup, aKeyed, anElement), taking(givesValue, aKeyed, anElement))
}

func orNull(s *scope) (uint32, error) { return s.find(), nil }

func orError(s *scope) (uint32, error) {
	if entry := s.find(); entry != missing {
		return entry, nil
	}
	return missing, sqlerr.New(sqlerr.InvalidParameterValue, "key %.100q is not in the map", describe(s.Args[1], s.At)).
		WithHint("element_at gives NULL instead.")
}

func describe(v *vector.Vector, row int) []byte { return textual.Formatter(v.Type(), nil)(nil, v, row) }

// cutting keeps the elements in [from, to), counted from 0. Bounds that hold any lie within the array.
func cutting(bounds func(s *scope, length int64) (from, to int64, err error), roles ...role) []function.Overload {
	return strict(selecting(func(s *scope, rows []uint32) ([]uint32, error) {
		start, end := s.span(0)
		from, to, err := bounds(s, int64(end-start))
		for at := from; at < to; at++ {
			rows = append(rows, start+uint32(at))
		}
		return rows, err
	}, roles...), taking(givesArray, roles...))
}

func slice(s *scope, length int64) (from, to int64, err error) {
	if s.Int(2) < 0 {
		return 0, 0, invalid("the length of a slice must not be negative")
	}
	if from, err = fromEitherEnd(s.Int(1), length); from < 0 || from > length || err != nil {
		return 0, 0, err
	}
	return from, from + min(s.Int(2), length-from), nil
}
