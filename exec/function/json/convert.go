package json

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

var conversions = []function.Function{
	{
		Name: "to_json", Dialects: []dialect.Dialect{dialect.Spark}, Usage: "to_json(value)",
		Description: "A value as the text of its JSON, without the fields that are NULL.",
		Example:     "to_json(named_struct('a', 1, 'b', NULL))", Gives: `{"a":1}`,
		Overloads: converting(types.Text, sparsePrinter),
	},
	{
		Name: "from_json", Usage: "from_json(json, schema)",
		Description: "Reads JSON as the type that a constant spells, such as 'array<int>' or 'id bigint, zone string'. A " +
			"field that is missing or does not fit is NULL.",
		Example: `from_json('{"id": 7, "more": 1}', 'id int, zone string')`, Gives: `{"id":7,"zone":null}`,
		Overloads: []function.Overload{{
			Signature: signature.Of(func(params []types.Type) types.Type { return params[1] }, textOrJSON,
				signature.Kind(types.KindStruct, types.KindList, types.KindMap)),
			Nulls: function.HandlesNulls, Kernel: fromJSON,
		}},
	},
}

// sparsePrinter is JSONPrinter without the fields of structs that are NULL.
func sparsePrinter(call function.Call, t types.Type) column.Printer {
	switch t.Kind {
	case types.KindList:
		return sparseParts("[", "]", sparsePrinter(call, t.Element()))
	case types.KindMap:
		key, item := column.JSONKeyPrinter(call, t.Key()), sparsePrinter(call, t.Item())
		return sparseParts("{", "}", func(w *column.Writer, entries *vector.Vector, row int) {
			key(w, entries.Child(0), row)
			w.Text(":")
			orNull(item, w, entries.Child(1), row)
		})
	case types.KindStruct:
		return sparseFields(call, t.Fields)
	}
	return column.JSONPrinter(call, t)
}

func orNull(printValue column.Printer, w *column.Writer, v *vector.Vector, row int) {
	if v.IsNull(row) {
		w.Text("null")
	} else {
		printValue(w, v, row)
	}
}

func sparseParts(opening, closing string, part column.Printer) column.Printer {
	return func(w *column.Writer, v *vector.Vector, row int) {
		w.Text(opening)
		for at, comma := v.Offsets()[row], ""; at < v.Offsets()[row+1]; at, comma = at+1, "," {
			w.Text(comma)
			orNull(part, w, v.Child(0), at)
		}
		w.Text(closing)
	}
}

func sparseFields(call function.Call, fields []types.Field) column.Printer {
	var pieces []piece
	for _, field := range fields {
		label := string(textual.AppendJSONString(nil, []byte(field.Name))) + ":"
		pieces = append(pieces, piece{label, sparsePrinter(call, field.Type)})
	}
	return func(w *column.Writer, v *vector.Vector, row int) {
		w.Text("{")
		comma := ""
		for i, p := range pieces {
			if !v.Child(i).IsNull(row) {
				w.Text(comma)
				w.Text(p.separator)
				p.print(w, v.Child(i), row)
				comma = ","
			}
		}
		w.Text("}")
	}
}

// decoder reads a value of one type by Spark's rules. If the node does not fit, it gives NULL and false.
type decoder func(n node) (types.Value, bool)

func fromJSON(call function.Call) (function.Kernel, error) {
	t := call.Result
	decode := decoderOf(t, call.Session.Zone)
	return column.Appending(func(r column.Row, out *vector.Vector) error {
		if r.IsNull(0) || strings.TrimSpace(r.Text(0)) == "" {
			out.AppendNull()
			return nil
		}
		var document node // which fits no type
		if json.Valid(r.Bytes(0)) {
			document = nodeOf(r, 0)
		}
		switch isObject := document.Kind == textual.JSONObject; {
		case t.Kind == types.KindStruct && !isObject:
			document = node{Kind: textual.JSONObject}
		case t.Kind == types.KindList && t.Element().Kind == types.KindStruct && isObject:
			document = asArray(document)
		}
		value, _ := decode(document)
		out.AppendValue(value)
		return nil
	}), nil
}

func decoderOf(t types.Type, zone *time.Location) decoder {
	var decode decoder
	switch t.Kind {
	case types.KindStruct:
		decode = structDecoder(t, zone)
	case types.KindList:
		decode = partsDecoder(t, textual.JSONArray, decoderOf(t.Element(), zone))
	case types.KindMap:
		key, item := decoderOf(t.Key(), zone), decoderOf(t.Item(), zone)
		entries := partsDecoder(t, textual.JSONObject, func(member node) (types.Value, bool) {
			k, keyFits := key(node{Kind: textual.JSONString, Text: member.Key})
			v, itemFits := item(member)
			return types.NewNested(t.Element(), k, v), keyFits && itemFits
		})
		decode = func(n node) (types.Value, bool) { return entries(withDistinctKeys(n)) }
	default:
		decode = scalarDecoder(t, zone)
	}
	return func(n node) (types.Value, bool) {
		if n.IsNull() {
			return types.Null(t), true
		}
		if value, ok := decode(n); ok {
			return value, true
		}
		return types.Null(t), false
	}
}

// withDistinctKeys keeps the first member of each name, which is the one that Spark's subscripts find.
func withDistinctKeys(n node) node {
	seen := map[string]bool{}
	n.Parts = slices.DeleteFunc(n.Parts, func(member node) bool {
		repeated := seen[member.Key]
		seen[member.Key] = true
		return repeated
	})
	return n
}

func structDecoder(t types.Type, zone *time.Location) decoder {
	decoders, positions, nulls := make([]decoder, len(t.Fields)), map[string]int{}, make([]types.Value, len(t.Fields))
	for i, field := range t.Fields {
		decoders[i], positions[field.Name], nulls[i] = decoderOf(field.Type, zone), i, types.Null(field.Type)
	}
	return func(n node) (types.Value, bool) {
		fields := slices.Clone(nulls)
		for _, member := range n.Parts {
			if i, ok := positions[member.Key]; ok {
				fields[i], _ = decoders[i](member)
			}
		}
		return types.NewNested(t, fields...), n.Kind == textual.JSONObject
	}
}

func partsDecoder(t types.Type, kind textual.JSONKind, part decoder) decoder {
	return func(n node) (types.Value, bool) {
		items, fits := make([]types.Value, len(n.Parts)), n.Kind == kind
		for i := 0; i < len(items) && fits; i++ {
			items[i], fits = part(n.Parts[i])
		}
		return types.NewNested(t, items...), fits
	}
}

func scalarDecoder(t types.Type, zone *time.Location) decoder {
	parse, parsed := textual.Parser(t, zone), vector.New(t)
	return func(n node) (types.Value, bool) {
		var fits bool
		switch {
		case t.Kind == types.KindText && n.Kind != textual.JSONString, t.Kind == types.KindJSON:
			n.Text, fits = string(n.Append(nil, textual.CompactStyle)), true
		case t.Kind == types.KindBoolean:
			fits = n.Kind == textual.JSONWord
		case t.Kind == types.KindBinary:
			data, err := base64.StdEncoding.DecodeString(n.Text)
			return types.NewBytes(t, string(data)), err == nil && n.Kind == textual.JSONString
		case t.IsInteger(), t.IsFloat():
			fits = n.Kind == textual.JSONNumber
		default:
			fits = n.Kind == textual.JSONString || t.IsNumber() && n.Kind == textual.JSONNumber
		}
		parsed.Reset()
		if !fits || parse(n.Text, parsed) != nil {
			return types.Value{}, false
		}
		return parsed.Value(0), true
	}
}
