package aggregate

import (
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var extremes = []function.Function{
	{
		Name: "min", Usage: "min(value)", Description: "The value that sorts first.", Example: "min(y)", Gives: "a",
		Overloads: []function.Overload{byLayout(leastKey, map[types.Layout]function.Overload{
			types.LayoutBool: allTrue, types.LayoutInt32: least[int32](), types.LayoutInt64: least[int64](),
			types.LayoutFloat32: least[float32](), types.LayoutFloat64: least[float64](),
		})},
	},
	{
		Name: "max", Usage: "max(value)", Description: "The value that sorts last. NaN is above every number.",
		Example: "max(x)", Gives: "5",
		Overloads: []function.Overload{byLayout(greatestKey, map[types.Layout]function.Overload{
			types.LayoutBool: someTrue, types.LayoutInt32: greatest[int32](), types.LayoutInt64: greatest[int64](),
			types.LayoutFloat32: greatest[float32](), types.LayoutFloat64: greatest[float64](),
		})},
	},
}

var anyToSame = signature.Of(signature.First, signature.Any)

// byLayout uses a fold for the layouts that the processor can compare, and sort keys for the others.
func byLayout(rule pickRule, native map[types.Layout]function.Overload) function.Overload {
	return function.Overload{Signature: anyToSame, Accumulator: func(call function.Call) (function.Accumulator, error) {
		if folded, ok := native[call.Result.Layout()]; ok {
			return folded.Accumulator(call)
		}
		return newPicker(call, rule, true), nil
	}}
}

type number interface {
	int32 | int64 | float32 | float64
}

type extreme[T number] struct {
	value T
	seen  bool
}

func (e *extreme[T]) result() (T, bool) { return e.value, e.seen }

// isNaN costs nothing for an integer, as the compiler knows the answer.
func isNaN[T number](value T) bool { return value != value } //nolint:gocritic,staticcheck // true only of NaN

func (e *extreme[T]) lower(value T) {
	if value < e.value || !e.seen || isNaN(e.value) {
		*e = extreme[T]{value, true}
	}
}

func (e *extreme[T]) raise(value T) {
	if value > e.value || !e.seen || isNaN(value) {
		*e = extreme[T]{value, true}
	}
}

func least[T number]() function.Overload {
	return extremeOf(lowerGroups[T], leastOf[T], (*extreme[T]).lower)
}

func greatest[T number]() function.Overload {
	return extremeOf(raiseGroups[T], greatestOf[T], (*extreme[T]).raise)
}

func extremeOf[T number](
	update func([]extreme[T], []uint32, []*vector.Vector), bestOf func([]T) T, add func(*extreme[T], T),
) function.Overload {
	return fold[extreme[T]]{
		update: update,
		summarize: func(args []*vector.Vector) extreme[T] {
			return extreme[T]{bestOf(vector.Values[T](args[0])), true}
		},
		merge: func(into *extreme[T], from extreme[T]) {
			if from.seen {
				add(into, from.value)
			}
		},
	}.overload(anyToSame, each((*extreme[T]).result))
}

func lowerGroups[T number](states []extreme[T], groups []uint32, args []*vector.Vector) {
	for i, value := range vector.Values[T](args[0])[:len(groups)] {
		states[groups[i]].lower(value)
	}
}

func raiseGroups[T number](states []extreme[T], groups []uint32, args []*vector.Vector) {
	for i, value := range vector.Values[T](args[0])[:len(groups)] {
		states[groups[i]].raise(value)
	}
}

func leastOf[T number](values []T) T {
	for len(values) > 1 && isNaN(values[0]) {
		values = values[1:]
	}
	best := values[0]
	for _, value := range values {
		if value < best {
			best = value
		}
	}
	return best
}

func greatestOf[T number](values []T) T {
	best := values[0]
	for _, value := range values {
		if value <= best {
			continue
		}
		best = value
		if isNaN(value) {
			break
		}
	}
	return best
}
