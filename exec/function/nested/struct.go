package nested

import (
	"slices"
	"strconv"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var structs = []function.Function{
	{
		Name: "row", Usage: "ROW(value, ...)", Description: "A struct with the fields f1, f2 and so on.",
		Example: "ROW(1, 'a')", Gives: `{"f1":1,"f2":"a"}`,
		Overloads: lenient(structOfEvery(1), overload.Signature{Derive: numberedFields}),
	},
	{
		Name: "named_struct", Usage: "named_struct(name, value, ...)",
		Description: "A struct with the given fields, whose names are constants.",
		Example:     "named_struct('id', 1, 'zone', 'a')", Gives: `{"id":1,"zone":"a"}`,
		Overloads: lenient(structOfEvery(2), overload.Signature{Derive: namedFields}),
	},
	{
		Name: ".", Usage: "struct.field", Description: "A field of a struct.",
		Example: "(named_struct('id', 7)).id", Gives: "7",
		Overloads: []function.Overload{
			{Signature: overload.Signature{Derive: fieldAtIndex}, Nulls: function.IgnoresNulls, Kernel: field},
		},
	},
}

// fieldType leaves a NULL or an empty array without a type, so that the struct fits whatever it is assigned to.
func fieldType(arg overload.Argument) types.Type {
	if arg.Type.Kind == types.KindUnknown && !arg.Value.IsNull() {
		return types.Text
	}
	return arg.Type
}

func numberedFields(args []overload.Argument) (params []types.Type, result types.Type, ok bool) {
	fields := make([]types.Field, len(args))
	for i, arg := range args {
		fields[i] = types.Field{Name: "f" + strconv.Itoa(i+1), Type: fieldType(arg)}
		params = append(params, fields[i].Type)
	}
	return params, types.Struct(fields...), len(args) > 0
}

func namedFields(args []overload.Argument) (params []types.Type, result types.Type, ok bool) {
	var fields []types.Field
	for pair := range slices.Chunk(args, 2) {
		name := pair[0]
		if len(pair) < 2 || !name.Constant || name.Value.IsNull() || name.Type.Known().Kind != types.KindText {
			return nil, types.Type{}, false
		}
		fields = append(fields, types.Field{Name: name.Value.Text(), Type: fieldType(pair[1])})
		params = append(params, types.Text, fieldType(pair[1]))
	}
	return params, types.Struct(fields...), len(fields) > 0
}

// structOfEvery makes a field of the last of every so many arguments.
func structOfEvery(stride int) function.Prepare {
	return function.Stateless(func(args []*vector.Vector, rows int, out *vector.Vector) error {
		for i := range len(args) / stride {
			out.Child(i).AppendAll(args[(i+1)*stride-1])
		}
		out.Grow(rows)
		return nil
	})
}

// fieldAtIndex takes a struct and a constant that counts its fields from 0.
func fieldAtIndex(args []overload.Argument) ([]types.Type, types.Type, bool) {
	if len(args) != 2 || args[0].Type.Kind != types.KindStruct || !args[1].Constant || !args[1].Type.IsInteger() {
		return nil, types.Type{}, false
	}
	of, index := args[0].Type.Known(), args[1].Value.Int()
	if index < 0 || index >= int64(len(of.Fields)) {
		return nil, types.Type{}, false
	}
	return []types.Type{of, args[1].Type}, of.Fields[index].Type, true
}

func field(call function.Call) (function.Kernel, error) {
	index := int(call.Args[1].Value.Int())
	return func(args []*vector.Vector, _ int, out *vector.Vector) error {
		out.AppendAll(args[0].Child(index))
		return nil
	}, nil
}
