package jsonl

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

const (
	// MaxFields is the most keys in a file's objects, at all depths together.
	MaxFields = 16384
	// maxStructFields tells records from objects whose keys are data, which stay text.
	maxStructFields = 1000
	// maxDepth is where values stay text, so that their types can be stored as Parquet.
	maxDepth = 32
	// exactDigits is how many digits of any integer a double holds.
	exactDigits = 15
)

// guessable has the types that scalars can suggest, the narrower first.
var guessable = []types.Type{
	types.Boolean, types.BigInt, types.Decimal(38, 0), types.Double, types.Date, types.Timestamp, types.TimestampTZ,
}

// suggests reports whether a value is of the kind that t holds without loss. It may yet be out of range.
func suggests(value gjson.Result, t types.Type) bool {
	switch {
	case t.Kind == types.KindText:
		return true
	case t.Kind == types.KindBoolean:
		return value.IsBool()
	case !t.IsNumber():
		return value.Type == gjson.String && spellsMoment(value.Str, t)
	case value.Type != gjson.Number:
		return false
	case strings.ContainsAny(value.Raw, ".eE"):
		return t.IsFloat()
	}
	return !t.IsFloat() || len(strings.TrimPrefix(value.Raw, "-")) <= exactDigits
}

// spellsMoment takes only ISO 8601, and no text of which t would drop or assume a part.
func spellsMoment(text string, t types.Type) bool {
	const date, minute = "0000-00-00", "0000-00-00T00:00"
	switch {
	case !startsLike(text, date):
		return false
	case len(text) == len(date):
		return t.Kind != types.KindTimestampTZ
	case t.Kind == types.KindDate || !startsLike(text, minute):
		return false
	}
	hasZone := strings.TrimLeft(text[len(minute):], "0123456789:.") != ""
	return hasZone == (t.Kind == types.KindTimestampTZ)
}

// startsLike matches any digit to the 0 of a pattern, and also a space to its T.
func startsLike(text, pattern string) bool {
	if len(text) < len(pattern) {
		return false
	}
	for i, want := range []byte(pattern) {
		if c := text[i]; c != want && (want != '0' || c-'0' > 9) && (want != 'T' || c != ' ') {
			return false
		}
	}
	return true
}

// shape is what the values in one place have had in common. At most one of its parts is set, and none for NULLs.
type shape struct {
	scalars []int // the indexes of the guessable types that they all fit
	element *shape
	object  *objectShape
	isText  bool
}

type objectShape struct {
	keys   []string
	shapes map[string]*shape
}

// guesser finds the types of a file's columns.
type guesser struct {
	row     shape
	fields  int
	parsers []textual.Parse
	parsed  []*vector.Vector
}

func newGuesser() *guesser {
	g := &guesser{}
	for _, t := range guessable {
		g.parsers, g.parsed = append(g.parsers, textual.Parser(t, nil)), append(g.parsed, vector.New(t))
	}
	return g
}

func (g *guesser) addRow(object gjson.Result) error {
	g.add(&g.row, object, 0)
	if g.fields > MaxFields {
		return sqlerr.New(sqlerr.TooManyColumns, "the objects have more than %d different keys", MaxFields).
			WithHint("Choose the keys to read, as in columns => {'id': 'bigint'}.")
	}
	return nil
}

func (g *guesser) add(s *shape, value gjson.Result, depth int) {
	switch {
	case value.Type == gjson.Null || s.isText:
	case value.Type != gjson.JSON && s.element == nil && s.object == nil:
		g.addScalar(s, value)
	case value.IsArray() && s.scalars == nil && s.object == nil && depth <= maxDepth:
		if s.element == nil {
			s.element = &shape{}
		}
		for _, element := range value.ForEach {
			g.add(s.element, element, depth+1)
		}
	case value.IsObject() && s.scalars == nil && s.element == nil && depth <= maxDepth:
		g.addObject(s, value, depth)
	default:
		g.makeText(s)
	}
}

func (g *guesser) addScalar(s *shape, value gjson.Result) {
	if s.scalars == nil {
		for i := range guessable {
			s.scalars = append(s.scalars, i)
		}
	}
	s.scalars = slices.DeleteFunc(s.scalars, func(i int) bool {
		g.parsed[i].Reset()
		return !suggests(value, guessable[i]) || g.parsers[i](textOf(value), g.parsed[i]) != nil
	})
	if len(s.scalars) == 0 {
		g.makeText(s)
	}
}

func (g *guesser) addObject(s *shape, object gjson.Result, depth int) {
	if s.object == nil {
		s.object = &objectShape{shapes: map[string]*shape{}}
	}
	for key, value := range object.ForEach {
		field := s.object.shapes[key.Str]
		if field == nil {
			if depth > 0 && len(s.object.keys) == maxStructFields {
				g.makeText(s)
				return
			}
			if g.fields > MaxFields {
				return
			}
			name := strings.Clone(key.Str)
			field, g.fields = &shape{}, g.fields+1
			s.object.keys, s.object.shapes[name] = append(s.object.keys, name), field
		}
		g.add(field, value, depth+1)
	}
}

func (g *guesser) makeText(s *shape) {
	g.fields -= s.countFields()
	*s = shape{isText: true}
}

func (s *shape) countFields() (count int) {
	switch {
	case s.element != nil:
		return s.element.countFields()
	case s.object != nil:
		for _, field := range s.object.shapes {
			count += 1 + field.countFields()
		}
	}
	return count
}

// guess leaves unknown what only NULLs and empty objects have shown, since another file may tell.
func (s *shape) guess() types.Type {
	switch {
	case s.isText:
		return types.Text
	case s.scalars != nil:
		return guessable[s.scalars[0]]
	case s.element != nil:
		return types.List(s.element.guess())
	case s.object == nil || len(s.object.keys) == 0:
		return types.Unknown
	}
	fields := make([]types.Field, len(s.object.keys))
	for i, key := range s.object.keys {
		fields[i] = types.Field{Name: key, Type: s.object.shapes[key].guess()}
	}
	return types.Struct(fields...)
}
