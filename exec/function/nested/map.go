package nested

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/operand"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var mappings = []function.Function{
	{
		Name: "map", Usage: "map(key, value, ...)",
		Description: "A map of the pairs. Keys must differ, and not be NULL.",
		Example:     "map('a', 1, 'b', 2)", Gives: `{"a":1,"b":2}`,
		Overloads: slices.Concat(
			lenient(checkingKeys(mapOfPairs), overload.Signature{Derive: alternating}),
			strict(function.Stateless(emptyLists), function.Takes(types.Map(types.Unknown, types.Unknown)))),
	},
	{
		Name: "map", Dialects: []dialect.Dialect{dialect.Postgres, dialect.Trino},
		Usage: "map(keys, values)", Description: "The same as map_from_arrays.",
		Example: "map(ARRAY['a'], ARRAY[1])", Gives: `{"a":1}`, Overloads: fromArrays,
	},
	{
		Name: "map_from_arrays", Usage: "map_from_arrays(keys, values)",
		Description: "A map of two arrays of one length.",
		Example:     "map_from_arrays(ARRAY['a'], ARRAY[1])", Gives: `{"a":1}`, Overloads: fromArrays,
	},
	{
		Name: "map_from_entries", Usage: "map_from_entries(array of pairs)",
		Description: "A map of structs that each hold a key and a value.",
		Example:     "map_from_entries(ARRAY[ROW('a', 1)])", Gives: `{"a":1}`,
		Overloads: strict(checkingKeys(function.Stateless(sameLayout)), signature.Of(mapOfEntries, arrayOfPairs)),
	},
	{
		Name: "map_entries", Usage: "map_entries(map)",
		Description: "An array of structs with the fields key and value.",
		Example:     "element_at(map_entries(map('a', 1)), 1)", Gives: `{"key":"a","value":1}`,
		Overloads: ofMap(sameLayout, types.Type.Element),
	},
	{
		Name: "map_keys", Usage: "map_keys(map)", Description: "An array of the keys.",
		Example: "map_keys(map('a', 1, 'b', 2))", Gives: "{a,b}", Overloads: ofMap(entryField(0), types.Type.Key),
	},
	{
		Name: "map_values", Usage: "map_values(map)", Description: "An array of the values, in the order of map_keys.",
		Example: "map_values(map('a', 1, 'b', 2))", Gives: "{1,2}", Overloads: ofMap(entryField(1), types.Type.Item),
	},
	{
		Name: "map_contains_key", Usage: "map_contains_key(map, key)", Description: "Whether a map has a key.",
		Example: "map_contains_key(map('a', 1), 'b')", Gives: "f",
		Overloads: strict(answering(func(s *scope) (bool, bool) {
			return s.find() != missing, true
		}, aKeyed, anElement),
			taking(gives(types.Boolean), aKeyed, anElement)),
	},
	{
		Name: "map_concat", Usage: "map_concat(map, ...)",
		Description: "The entries of all the maps. A key that several have keeps its last value.",
		Example:     "map_concat(map('a', 1, 'b', 2), map('b', 3))", Gives: `{"a":1,"b":3}`,
		Overloads: strict(mergeMaps, overload.Signature{Derive: commonMap}),
	},
}

var (
	aMap       = signature.Kind(types.KindMap)
	fromArrays = strict(checkingKeys(function.Stateless(mapOfArrays)),
		signature.Of(mapOfElements, signature.Kind(types.KindList), signature.Kind(types.KindList)))
)

func mapOfEntries(params []types.Type) types.Type {
	return types.Map(params[0].Key(), params[0].Item())
}

func mapOfElements(params []types.Type) types.Type {
	return types.Map(params[0].Element(), params[1].Element())
}

func arrayOfPairs(t types.Type) (types.Type, bool) {
	return t.Known(), t.Kind == types.KindList && t.Element().Kind == types.KindStruct && len(t.Element().Fields) == 2
}

// alternating casts every other argument to the type of the keys, and the rest to that of the values.
func alternating(args []overload.Argument) ([]types.Type, types.Type, bool) {
	var sides [2][]overload.Argument
	for i, arg := range args {
		sides[i%2] = append(sides[i%2], arg)
	}
	key, keysAgree := operand.Common(sides[0])
	value, valuesAgree := operand.Common(sides[1])
	pair := []types.Type{key.Known(), value.Known()}
	return slices.Repeat(pair, len(args)/2), types.Map(pair[0], pair[1]),
		keysAgree && valuesAgree && len(args) > 0 && len(args)%2 == 0
}

func commonMap(args []overload.Argument) ([]types.Type, types.Type, bool) {
	common, ok := operand.Common(args)
	return slices.Repeat([]types.Type{common.Known()}, len(args)), common.Known(), ok && common.Kind == types.KindMap
}

func ofMap(kernel function.Kernel, element func(types.Type) types.Type) []function.Overload {
	return strict(function.Stateless(kernel),
		signature.Of(func(params []types.Type) types.Type { return types.List(element(params[0])) }, aMap))
}

// sameLayout serves both ways, as a map is stored as an array of its entries.
func sameLayout(args []*vector.Vector, _ int, out *vector.Vector) error {
	out.AppendAll(args[0])
	return nil
}

func entryField(field int) function.Kernel {
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		copyShape(out, out.Child(0), args[0], args[0].Child(0).Child(field), rows)
		return nil
	}
}

// copyShape gives out lists as long as those of shape, and copies into target the part of elements that they span.
func copyShape(out, target, shape, elements *vector.Vector, rows int) {
	offsets := shape.Offsets()
	for row := range rows {
		column.EndList(out, offsets[row+1]-offsets[0])
	}
	target.AppendRange(elements, offsets[0], offsets[rows])
}

func mapOfArrays(args []*vector.Vector, rows int, out *vector.Vector) error {
	for row := range rows {
		if keys, values := column.Length(args[0], row), column.Length(args[1], row); keys != values {
			return invalid("there are %d keys for %d values", keys, values)
		}
	}
	entries, offsets := out.Child(0), args[1].Offsets()
	copyShape(out, entries.Child(0), args[0], args[0].Child(0), rows)
	entries.Child(1).AppendRange(args[1].Child(0), offsets[0], offsets[rows])
	entries.Grow(entries.Child(0).Len())
	return nil
}

func mapOfPairs(call function.Call) (function.Kernel, error) {
	pools := [2]*vector.Vector{vector.New(call.Result.Key()), vector.New(call.Result.Item())}
	var order []uint32
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		order = order[:0]
		for row := range rows {
			for pair := range len(args) / 2 {
				order = append(order, uint32(pair*rows+row))
			}
			column.EndList(out, len(order))
		}
		for side, pool := range pools {
			pool.Reset()
			for arg := side; arg < len(args); arg += 2 {
				pool.AppendAll(args[arg])
			}
			out.Child(0).Child(side).AppendRows(pool, order)
		}
		out.Child(0).Grow(len(order))
		return nil
	}, nil
}

// checkingKeys refuses the maps of a kernel if one has a key that is NULL or occurs twice.
func checkingKeys(build function.Prepare) function.Prepare {
	return func(call function.Call) (function.Kernel, error) {
		kernel, err := build(call)
		var keys column.Keys
		var entries []uint32
		return func(args []*vector.Vector, rows int, out *vector.Vector) error {
			if err := kernel(args, rows, out); err != nil {
				return err
			}
			allKeys := out.Child(0).Child(0)
			if out.Child(0).NullCount()+allKeys.NullCount() > 0 {
				return sqlerr.New(sqlerr.NullValueNotAllowed, "a map's key cannot be NULL")
			}
			keys.Load(allKeys)
			for row := range rows {
				entries = column.Elements(entries[:0], out, row)
				keys.Sort(entries)
				for i := 1; i < len(entries); i++ {
					if keys.Compare(entries[i-1], &keys, entries[i]) == 0 {
						return invalid("a map has the key %.100q twice", describe(allKeys, int(entries[i])))
					}
				}
			}
			return nil
		}, err
	}
}

func mergeMaps(call function.Call) (function.Kernel, error) {
	var keys column.Keys
	return selecting(func(s *scope, rows []uint32) ([]uint32, error) {
		if s.At == 0 {
			keys.Load(s.pool.Child(0))
		}
		rows, _ = inTurn(s, rows)
		keys.Sort(rows)
		slices.Reverse(rows) // so that compacting keeps the last of each key
		rows = slices.CompactFunc(rows, func(a, b uint32) bool { return keys.Compare(a, &keys, b) == 0 })
		slices.Sort(rows)
		return rows, nil
	}, anArray)(call)
}
