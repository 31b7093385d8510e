package text

import (
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var joins = []function.Function{
	{
		Name: "||", Usage: "text || value",
		Description: "Joins two texts or two binary values. A value of another type beside a text is cast to text.",
		Example:     "'trip ' || 42", Gives: "trip 42",
		Overloads: []function.Overload{
			{Signature: function.Takes(text, text, text), Kernel: writes(joinAll)},
			{Signature: function.Takes(binary, binary, binary), Kernel: writes(joinAll)},
			{Signature: overload.Signature{Derive: textAndOther}, Macro: "CAST($1 AS text) || CAST($2 AS text)"},
		},
	},
	{
		Name: "concat", Usage: "concat(value, ...)", Description: "Joins the values as text, and skips NULLs.",
		Example: "concat('a', NULL, 1)", Gives: "a1",
		Overloads: []function.Overload{{
			Signature: signature.Variadic(returnsText, notArray), Nulls: function.HandlesNulls,
			Kernel: joining(column.TextPrinter, false),
		}},
	},
	{
		Name: "concat", Dialects: function.InSparkAndTrino, Usage: "concat(value, ...)",
		Description: "Joins the values as text, or gives NULL if one is NULL.",
		Example:     "concat('a', 1, true)", Gives: "a1true",
		Overloads: []function.Overload{
			{Signature: signature.Variadic(signature.First, signature.Kind(types.KindBinary)), Kernel: writes(joinAll)},
			{Signature: signature.Variadic(returnsText, notArray), Kernel: joining(javaPrinter, false)},
		},
	},
	{
		Name: "concat_ws", Usage: "concat_ws(separator, value, ...)",
		Description: "Joins the values as text with a separator between them, and skips NULLs.",
		Example:     "concat_ws('-', 'a', NULL, 1)", Gives: "a-1",
		Overloads: []function.Overload{
			{Signature: separated, Nulls: function.HandlesNulls, Kernel: joining(column.TextPrinter, true)},
		},
	},
	{
		Name: "concat_ws", Dialects: function.InSparkAndTrino, Usage: "concat_ws(separator, value or array, ...)",
		Description: "Joins the values, and the elements of arrays, with a separator between them, and skips NULLs.",
		Example:     "concat_ws('-', ARRAY['a', 'b'], 'c')", Gives: "a-b-c",
		Overloads: []function.Overload{{Signature: separated, Nulls: function.HandlesNulls, Kernel: joinElements}},
	},
	{
		Name: "array_to_string", Usage: "array_to_string(array, separator [, null_text])",
		Description: "Joins the elements as text. NULLs are skipped unless a text for them is given.",
		Example:     "array_to_string(ARRAY[1, NULL, 3], ',', '?')", Gives: "1,?,3",
		Overloads: joiningArray(column.TextPrinter),
	},
	{
		Name: "array_join", Usage: "array_join(array, separator [, null_text])",
		Description: "The same as array_to_string, but with booleans spelled out.",
		Example:     "array_join(ARRAY[true, false], '/')", Gives: "true/false", Overloads: joiningArray(javaPrinter),
	},
}

var (
	returnsText = signature.Returns(text)
	separated   = signature.Variadic(returnsText, signature.As(text), signature.Any)
)

func notArray(t types.Type) (types.Type, bool) { return t.Known(), t.Kind != types.KindList }

// textAndOther leaves out the pairs for which || means something else: arrays, and a literal beside JSON or binary.
func textAndOther(args []overload.Argument) ([]types.Type, types.Type, bool) {
	if len(args) != 2 {
		return nil, text, false
	}
	a, b := args[0].Type, args[1].Type
	joins := func(word, other types.Type) bool {
		switch other.Kind {
		case types.KindUnknown, types.KindText, types.KindList:
			return false
		case types.KindJSON, types.KindBinary, types.KindMap:
			return word.Kind == types.KindText
		}
		return word.Known().Kind == types.KindText
	}
	return []types.Type{a.Known(), b.Known()}, text, joins(a, b) || joins(b, a)
}

func joinAll(w *writer, r row) {
	for arg := range r.Args {
		w.Text(r.Text(arg))
	}
}

// javaPrinter spells booleans out and gives floats a point, as Spark does.
func javaPrinter(call function.Call, t types.Type) column.Printer {
	if t.Kind == types.KindBoolean {
		return column.JSONPrinter(call, t)
	}
	if t.IsFloat() {
		return func(w *writer, v *vector.Vector, at int) { w.Text(javaFloat(v.Value(at))) }
	}
	return column.TextPrinter(call, t)
}

func printersOf(call function.Call, printer func(function.Call, types.Type) column.Printer) []column.Printer {
	printers := make([]column.Printer, len(call.Args))
	for i, arg := range call.Args {
		printers[i] = printer(call, arg.Type)
	}
	return printers
}

// joiner writes values with a separator between them.
type joiner struct {
	separator, nullText string
	showsNulls, started bool
}

func (j *joiner) add(w *writer, printValue column.Printer, v *vector.Vector, at int) {
	if v.IsNull(at) && !j.showsNulls {
		return
	}
	if j.started {
		w.Text(j.separator)
	}
	j.started = true
	if v.IsNull(at) {
		w.Text(j.nullText)
	} else {
		printValue(w, v, at)
	}
}

// addElements is add for each element of an array, however deep it lies.
func (j *joiner) addElements(w *writer, printElement column.Printer, v *vector.Vector, at int) {
	if v.Type().Kind != types.KindList || v.IsNull(at) {
		j.add(w, printElement, v, at)
		return
	}
	for element := v.Offsets()[at]; element < v.Offsets()[at+1]; element++ {
		j.addElements(w, printElement, v.Child(0), element)
	}
}

func innermost(t types.Type) types.Type {
	for t.Kind == types.KindList {
		t = t.Element()
	}
	return t
}

func joining(printer func(function.Call, types.Type) column.Printer, withSeparator bool) function.Prepare {
	return func(call function.Call) (function.Kernel, error) {
		printers := printersOf(call, printer)
		return column.Writing(func(w *writer, r row) {
			var j joiner
			for i, arg := range r.Args {
				switch {
				case i > 0 || !withSeparator:
					j.add(w, printers[i], arg, r.At)
				case r.IsNull(0):
					w.Null()
				default:
					j.separator = r.Text(0)
				}
			}
		}), nil
	}
}

func joinElements(call function.Call) (function.Kernel, error) {
	printers := printersOf(call, func(call function.Call, t types.Type) column.Printer {
		return javaPrinter(call, innermost(t))
	})
	return column.Writing(func(w *writer, r row) {
		if r.IsNull(0) {
			w.Null()
			return
		}
		j := joiner{separator: r.Text(0)}
		for i := 1; i < len(r.Args); i++ {
			j.addElements(w, printers[i], r.Args[i], r.At)
		}
	}), nil
}

func joiningArray(printer func(function.Call, types.Type) column.Printer) []function.Overload {
	kernel := func(call function.Call) (function.Kernel, error) {
		printElement := printer(call, innermost(call.Args[0].Type))
		return column.Writing(func(w *writer, r row) {
			if r.IsNull(0) || r.IsNull(1) {
				w.Null()
				return
			}
			j := joiner{separator: r.Text(1), nullText: r.TextOr(2, ""), showsNulls: len(r.Args) == 3 && !r.IsNull(2)}
			j.addElements(w, printElement, r.Args[0], r.At)
		}), nil
	}
	array, word := signature.Kind(types.KindList), signature.As(text)
	return seeingNulls([]function.Overload{
		{Signature: signature.Of(returnsText, array, word), Kernel: kernel},
		{Signature: signature.Of(returnsText, array, word, word), Kernel: kernel},
	})
}
