package nested

import (
	"fmt"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var sizes = []function.Function{
	{
		Name: "cardinality", Aliases: []string{"size", "array_size"}, Usage: "cardinality(array or map)",
		Description: "The number of elements or entries. An array within an array counts as one.",
		Example:     "cardinality(ARRAY[1, NULL])", Gives: "2", Overloads: strict(counting, ofCollection),
	},
	{
		Name: "cardinality", Dialects: []dialect.Dialect{dialect.Postgres}, Usage: "cardinality(array of arrays)",
		Description: "The number of the innermost elements.", Example: "cardinality(ARRAY[[1, 2], [3, 4]])", Gives: "4",
		Overloads: []function.Overload{
			{Signature: signature.Of(signature.Returns(types.Integer), ofArrays), Macro: "cardinality(flatten($1))"},
		},
	},
	{
		Name: "size", Aliases: []string{"cardinality"}, Dialects: function.InSpark, Usage: "size(array or map)",
		Description: "The number of elements or entries, or -1 for NULL.",
		Example:     "size(CAST(NULL AS array<int>))", Gives: "-1", Overloads: lenient(counting, ofCollection),
	},
	{
		Name: "array_ndims", Usage: "array_ndims(array)", Description: "The number of dimensions, or NULL for an empty array.",
		Example: "array_ndims(ARRAY[[1, 2]])", Gives: "2",
		Overloads: ofShape(types.Integer, func(lengths []int, _ int, out *vector.Vector) {
			vector.Append(out, int32(len(lengths)))
		}),
	},
	{
		Name: "array_dims", Usage: "array_dims(array)", Description: "The bounds of each dimension, or NULL for an empty array.",
		Example: "array_dims(ARRAY[[1, 2]])", Gives: "[1:1][1:2]",
		Overloads: ofShape(types.Text, func(lengths []int, first int, out *vector.Vector) {
			var text []byte
			for _, length := range lengths {
				text = fmt.Appendf(text, "[%d:%d]", first, first+length-1)
			}
			out.AppendText(string(text))
		}),
	},
	{
		Name: "array_length", Usage: "array_length(array [, 1])",
		Description: "The number of elements. With the dimension given, an empty array has none, and gives NULL.",
		Example:     "array_length(ARRAY[1, 2], 1)", Gives: "2",
		Overloads: append(bounding(func(_, length int) int { return length }),
			strict(counting, taking(gives(types.Integer), anArray))...),
	},
	{
		Name: "array_lower", Usage: "array_lower(array, 1)",
		Description: "The first position, or NULL for an empty array.",
		Example:     "array_lower(ARRAY[7, 8], 1)", Gives: "1", Overloads: bounding(func(first, _ int) int { return first }),
	},
	{
		Name: "array_upper", Usage: "array_upper(array, 1)",
		Description: "The last position, or NULL for an empty array.",
		Example:     "array_upper(ARRAY[7, 8], 1)", Gives: "2",
		Overloads: bounding(func(first, length int) int { return first + length - 1 }),
	},
}

var (
	ofCollection = signature.Of(signature.Returns(types.Integer), signature.Kind(types.KindList, types.KindMap))
	counting     = function.Stateless(column.Computing(func(r column.Row) int32 {
		if r.IsNull(0) {
			return -1
		}
		return int32(column.Length(r.Args[0], r.At))
	}))
)

var errInnerDimension = sqlerr.Unsupported("a dimension other than 1").WithHint("Inner arrays may differ in length.")

func bounding(bound func(first, length int) int) []function.Overload {
	kernel := function.Stateless(column.Appending(func(r column.Row, out *vector.Vector) error {
		switch length, dimension := column.Length(r.Args[0], r.At), r.Int(1); {
		case dimension > 1 && r.Args[0].Type().Element().Kind == types.KindList:
			return errInnerDimension
		case dimension != 1 || length == 0:
			out.AppendNull()
		case r.Args[0].Type().IsVector():
			vector.Append(out, int32(bound(0, length)))
		default:
			vector.Append(out, int32(bound(1, length)))
		}
		return nil
	}))
	return append(strict(kernel, taking(gives(types.Integer), anArray, aCount)),
		strict(kernel, signature.Of(signature.Returns(types.Integer), aVector, signature.As(types.BigInt)))...)
}

// aVector takes an oidvector or its like, which anArray would make a plain array.
func aVector(t types.Type) (types.Type, bool) { return t, t.IsVector() }

func ofArrays(t types.Type) (types.Type, bool) { return t.Known(), holdsArrays(t) }

func holdsArrays(t types.Type) bool {
	return t.Kind == types.KindList && t.Element().Kind == types.KindList && !t.Element().IsVector()
}

// ofShape declares a function of the lengths of an array's dimensions, and of its first position.
func ofShape(result types.Type, describe func(lengths []int, first int, out *vector.Vector)) []function.Overload {
	kernel := function.Stateless(column.Appending(func(r column.Row, out *vector.Vector) error {
		lengths, err := shapeOf(r.Args[0], r.At)
		if lengths == nil {
			out.AppendNull()
		} else {
			describe(lengths, vector.Bit(!r.Args[0].Type().IsVector()), out)
		}
		return err
	}))
	return strict(kernel, signature.Of(signature.Returns(result), aVector), taking(gives(result), anArray))
}

// shapeOf returns the length of each dimension of a row's array, or nil if it has no elements.
func shapeOf(lists *vector.Vector, row int) (lengths []int, err error) {
	for from, to := row, row+1; ; lists = lists.Child(0) {
		length := column.Length(lists, from)
		for inner := from; inner < to; inner++ {
			if lists.IsNull(inner) || column.Length(lists, inner) != length {
				return nil, sqlerr.Unsupported("the dimensions of an array whose inner arrays differ in length")
			}
		}
		if length == 0 {
			return nil, nil
		}
		lengths = append(lengths, length)
		if !holdsArrays(lists.Type()) {
			return lengths, nil
		}
		from, to = lists.Offsets()[from], lists.Offsets()[to]
	}
}
