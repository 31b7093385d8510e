package datetime

import (
	"strings"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// maxOptions bounds what an options keeps; there are about as many time zones.
const maxOptions = 512

// options keeps what has been made of an argument that names a unit, a zone or a pattern.
type options[T any] struct {
	compile  func(option string) (T, error)
	known    map[string]*option[T]
	previous *option[T]
}

type option[T any] struct {
	text     string
	compiled T
}

func newOptions[T any](compile func(string) (T, error)) *options[T] {
	return &options[T]{compile: compile, known: map[string]*option[T]{}}
}

func (o *options[T]) get(given string) (T, error) {
	if o.previous != nil && o.previous.text == given {
		return o.previous.compiled, nil
	}
	found := o.known[given]
	if found == nil {
		given = strings.Clone(given) // it was borrowed from a vector
		compiled, err := o.compile(given)
		if err != nil {
			return compiled, err
		}
		if len(o.known) == maxOptions {
			clear(o.known)
		}
		found = &option[T]{given, compiled}
		o.known[given] = found
	}
	o.previous = found
	return found.compiled, nil
}

// byOption prepares a kernel for the text at one position of a call: at once if that is a constant, and otherwise
// for each run of rows that agree on it.
func byOption(position int, prepare func(call function.Call, option string) (function.Kernel, error)) function.Prepare {
	return func(call function.Call) (function.Kernel, error) {
		if given := call.Args[position]; given.Constant && !given.Value.IsNull() {
			return prepare(call, given.Value.Text())
		}
		kernels := newOptions(func(option string) (function.Kernel, error) { return prepare(call, option) })
		var part excerpt
		return func(args []*vector.Vector, rows int, out *vector.Vector) error {
			given := args[position]
			for from, to := 0, 1; from < rows; from, to = to, to+1 {
				if given.IsNull(from) {
					out.AppendNull()
					continue
				}
				for to < rows && !given.IsNull(to) && given.Text(to) == given.Text(from) {
					to++
				}
				kernel, err := kernels.get(given.Text(from))
				if err == nil {
					err = part.run(kernel, args, from, to, out)
				}
				if err != nil {
					return err
				}
			}
			return nil
		}, nil
	}
}

// patternUnits are Spark's further names for units.
var patternUnits = map[string]temporal.Unit{
	"yyyy": temporal.Years, "yy": temporal.Years, "mm": temporal.Months, "dd": temporal.WholeDays,
}

// byUnit is byOption for a first argument that names a unit, which must suit values of t.
func byUnit(t types.Type, prepare func(function.Call, temporal.Unit) function.Kernel) function.Prepare {
	return byOption(0, func(call function.Call, name string) (function.Kernel, error) {
		unit, ok := temporal.LookupUnit(name)
		if !ok {
			unit, ok = patternUnits[strings.ToLower(name)]
		}
		switch {
		case !ok:
			return nil, unknownUnit(name, t)
		case t.Kind == types.KindDate && unit < temporal.WholeDays, t.Kind == types.KindTime && unit > temporal.Hours:
			return nil, unsuitableUnit(name, t)
		}
		return prepare(call, unit), nil
	})
}

func unknownUnit(name string, t types.Type) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, `unit "%s" not recognized for type %s`, name, t)
}

func unsuitableUnit(name string, t types.Type) error {
	return sqlerr.New(sqlerr.FeatureNotSupported, `unit "%s" not supported for type %s`, name, t)
}
