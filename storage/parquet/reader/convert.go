package reader

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

const uuidSize = 16

// conversion leads from a leaf's stored values to the type that is wanted. It keeps their order, so it serves
// for bounds as well.
type conversion struct {
	leaf  *leaf
	to    types.Type
	steps []step
}

func newConversion(l *leaf, to types.Type) (*conversion, bool) {
	steps, ok := stepsBetween(l, to)
	return &conversion{leaf: l, to: to, steps: slices.Concat(l.steps, steps)}, ok
}

func isTimestamp(t types.Type) bool {
	return t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampTZ
}

func stepsBetween(l *leaf, to types.Type) ([]step, bool) {
	from := l.typ
	isExact := from.IsInteger() || from.Kind == types.KindDecimal
	switch {
	case from.Equal(to), isTimestamp(from) && isTimestamp(to):
		return nil, true
	case from.IsInteger() && to.IsInteger():
		return widenIntegers(from.Layout(), to.Layout()), from.Kind < to.Kind
	case isExact && to.Kind == types.KindDecimal:
		return rescale(from, to), from.Scale <= to.Scale
	case isExact && to.Kind == types.KindNumeric:
		return toNumeric(from), true
	case from.Kind == types.KindDecimal && to.Kind == types.KindDouble:
		return append(toNumeric(from), numericToDouble), true
	case from.IsNumber() && to.Kind == types.KindDouble:
		return []step{toDouble[from.Layout()]}, true
	case from.Kind == types.KindDate && isTimestamp(to):
		return []step{int32ToInt64, daysToMicros}, true
	case to.Kind == types.KindText:
		return nil, from.Kind == types.KindBinary || from.Kind == types.KindJSON
	case to.Kind == types.KindBinary:
		return nil, from.Layout() == types.LayoutBytes
	}
	return nil, to.Kind == types.KindUUID && from.Kind == types.KindBinary && l.width == uuidSize
}

// widenIntegers leads from one layout of integers to one no narrower.
func widenIntegers(from, to types.Layout) (steps []step) {
	if from == types.LayoutInt32 && to != types.LayoutInt32 {
		steps = append(steps, int32ToInt64)
	}
	if from != types.LayoutInt128 && to == types.LayoutInt128 {
		steps = append(steps, int64ToInt128)
	}
	return steps
}

func toNumeric(from types.Type) []step {
	return append(widenIntegers(from.Layout(), types.LayoutInt128), withScale(int64(from.Scale)))
}

func rescale(from, to types.Type) []step {
	widened, places := widenIntegers(from.Layout(), to.Layout()), int(to.Scale)-int(from.Scale)
	switch fits := from.AsDecimal().IntegerDigits() <= to.IntegerDigits(); {
	case fits && places == 0:
		return widened
	case fits && places > 0 && to.Layout() == types.LayoutInt64:
		return append(widened, multiply(int64(decimal.Pow10(places).Lo), errDecimalRange))
	}
	return append(toNumeric(from), numericToDecimal(to))
}

// converter runs a conversion with vectors of its own.
type converter struct {
	steps  []step
	inputs []*vector.Vector // one for each step
	out    *vector.Vector
}

// into returns a converter that appends to out.
func (c *conversion) into(out *vector.Vector) converter {
	inputs, t := make([]*vector.Vector, len(c.steps)), physicalTypes[c.leaf.physical].stored
	for i, step := range c.steps {
		inputs[i], t = vector.New(t), step.yields
	}
	return converter{steps: c.steps, inputs: inputs, out: out}
}

// stored returns the vector to which stored values are appended before flush.
func (c *converter) stored() *vector.Vector { return c.stage(0) }

func (c *converter) stage(i int) *vector.Vector {
	if i < len(c.inputs) {
		return c.inputs[i]
	}
	return c.out
}

func (c *converter) flush() error {
	for i, input := range c.inputs {
		err := c.steps[i].apply(c.stage(i+1), input)
		input.Reset()
		if err != nil {
			return err
		}
	}
	return nil
}

// checkText refuses text that is not UTF-8. It is apart from conversion because a bound may end within a character.
func checkText(v *vector.Vector) error {
	if kind := v.Type().Kind; kind != types.KindText && kind != types.KindJSON || isASCII(v.Buffer()) {
		return nil
	}
	text := v.Buffer()
	splitsCharacter := func(offset int) bool { return offset < len(text) && !utf8.RuneStart(text[offset]) }
	if !utf8.Valid(text) || slices.ContainsFunc(v.Offsets(), splitsCharacter) {
		return sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`)
	}
	return nil
}

func isASCII(text []byte) bool {
	const highBits = 0x8080808080808080
	var seen uint64
	for order := binary.LittleEndian; len(text) >= 32; text = text[32:] {
		seen |= order.Uint64(text) | order.Uint64(text[8:]) | order.Uint64(text[16:]) | order.Uint64(text[24:])
	}
	for _, b := range text {
		seen |= uint64(b)
	}
	return seen&highBits == 0
}
