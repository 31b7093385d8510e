package json

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

// change is what json_set and its kin do at the end of a path. An empty value removes what is there.
type change struct {
	replaces, adds bool
	value          string
}

// apply returns the text of value with the change made.
func (c change) apply(value gjson.Result, path mysqlPath) string {
	if path = path.pastItself(value); len(path) == 0 {
		if c.replaces {
			return c.value
		}
		return value.Raw
	}
	step, adds := path[0], c.adds && len(path) == 1
	switch {
	case step.inArray && !value.IsArray() && adds:
		return "[" + value.Raw + "," + c.value + "]"
	case value.Type != gjson.JSON || value.IsArray() != step.inArray:
		return value.Raw
	case step.index < 0:
		step.index += size(value)
	}
	var members []string
	for key, child := range value.ForEach {
		label, text := "", child.Raw
		if !step.inArray {
			label = key.Raw + ":"
		}
		if step.inArray && key.Int() == step.index || !step.inArray && key.Str == step.key {
			text, adds = c.apply(child, path[1:]), false
		}
		if text != "" {
			members = append(members, label+text)
		}
	}
	if step.inArray {
		if adds {
			members = append(members, c.value)
		}
		return "[" + strings.Join(members, ",") + "]"
	}
	if adds {
		members = append(members, string(textual.AppendJSONString(nil, []byte(step.key)))+":"+c.value)
	}
	return "{" + strings.Join(members, ",") + "}"
}

// editing returns the overload of a function whose arguments after the document come in groups of a path and
// perhaps a value.
func editing(edit change, group int) []function.Overload {
	prepare := func(call function.Call) (function.Kernel, error) {
		if (len(call.Args)-1)%group != 0 {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "each JSON path needs a value")
		}
		printers := make([]column.Printer, len(call.Args))
		for i, arg := range call.Args {
			printers[i] = column.JSONPrinter(call, arg.Type)
		}
		return column.Writing(editor{edit, group, printers, pathArguments{}}.write), nil
	}
	takes := signature.Variadic(signature.Returns(types.JSON), documentParam, signature.As(types.Text), signature.Any)
	short := signature.Of(signature.Returns(types.JSON), documentParam, signature.As(types.Text))
	return []function.Overload{
		{Signature: takes, Nulls: function.HandlesNulls, Kernel: prepare},
		{Signature: short, Nulls: function.HandlesNulls, Kernel: prepare},
	}
}

func documentParam(t types.Type) (types.Type, bool) {
	return t.Known(), t.Kind == types.KindJSON || t.Known().Kind == types.KindText
}

type editor struct {
	change
	group    int
	printers []column.Printer
	paths    pathArguments
}

func (e editor) write(w *column.Writer, r column.Row) {
	if r.IsNull(0) || !json.Valid(r.Bytes(0)) {
		w.Null()
		return
	}
	document := strings.TrimSpace(r.Text(0))
	for arg := 1; arg < len(r.Args); arg += e.group {
		if r.Args[arg].Type().Kind != types.KindText {
			w.Fail(sqlerr.New(sqlerr.DatatypeMismatch, "a JSON path must be a text"))
			return
		}
		if r.IsNull(arg) {
			w.Null()
			return
		}
		path, err := e.paths.single(r, arg)
		w.Fail(err)
		if e.group == 2 {
			e.value = printed(w, e.printers[arg+1], r.Args[arg+1], r.At)
		}
		document = e.apply(gjson.Parse(document), path)
	}
	w.Text(spaced(document))
	if document == "" {
		w.Null()
	}
}

// printed returns a value's JSON, for which it borrows the writer's row while that is still empty.
func printed(w *column.Writer, printValue column.Printer, v *vector.Vector, row int) (text string) {
	printValue(w, v, row)
	w.Append(0, func(buffer []byte) []byte {
		text = string(w.Row())
		return buffer[:len(buffer)-len(text)]
	})
	return text
}
