package prune

import (
	"math"
	"unicode/utf8"

	"github.com/tarn-sql/tarn/sql/stats"
	"github.com/tarn-sql/tarn/sql/types"
)

const firstSurrogate, lastSurrogate = 0xD800, 0xDFFF

// Bounds is what statistics say of a column in some rows. The zero Bounds says nothing.
type Bounds struct {
	// Min and Max enclose the values other than NULL and NaN, and need not occur themselves. NULL means unknown.
	Min, Max types.Value
	NoNulls  bool
	AllNulls bool
	NoNaNs   bool // counts only for floats
}

// Exactly returns the bounds of a column that has one value throughout.
func Exactly(value types.Value) Bounds {
	switch {
	case value.IsNull():
		return Bounds{AllNulls: true}
	case isNaN(value):
		return Bounds{NoNulls: true}
	}
	return Bounds{Min: value, Max: value, NoNulls: true, NoNaNs: true}
}

// Enclose returns bounds on a column's values other than NaN in some files, or none unless every file has some.
func Enclose(files int, boundsOf func(file int) Bounds) (all stats.Column) {
	for file := range files {
		bounds := boundsOf(file)
		if bounds.AllNulls {
			continue
		}
		if bounds.Min.IsNull() || bounds.Max.IsNull() || isNaN(bounds.Min) || isNaN(bounds.Max) {
			return stats.Column{}
		}
		if all.Min.IsNull() || types.Compare(bounds.Min, all.Min) < 0 {
			all.Min = bounds.Min
		}
		if all.Max.IsNull() || types.Compare(bounds.Max, all.Max) > 0 {
			all.Max = bounds.Max
		}
	}
	return all
}

// ShortMin cuts a text to length characters, or a binary value to as many bytes. Other values stay as they are.
func ShortMin(v types.Value, length int) types.Value {
	switch {
	case v.IsNull():
	case v.Type.Kind == types.KindBinary:
		return types.NewBytes(v.Type, v.Text()[:min(len(v.Text()), length)])
	case v.Type.Kind == types.KindText, v.Type.Kind == types.KindJSON:
		for at := range v.Text() {
			if length == 0 {
				return types.NewBytes(v.Type, v.Text()[:at])
			}
			length--
		}
	}
	return v
}

// ShortMax is ShortMin, raised so that it still sorts after a value that was cut. It is NULL if nothing that short does.
func ShortMax(v types.Value, length int) types.Value {
	short := ShortMin(v, length)
	if short.Identical(v) {
		return v
	}
	raise := raiseText
	if v.Type.Kind == types.KindBinary {
		raise = raiseBinary
	}
	if raised := raise([]byte(short.Text())); raised != nil {
		return types.NewBytes(v.Type, string(raised))
	}
	return types.Null(v.Type)
}

func raiseText(prefix []byte) []byte {
	for len(prefix) > 0 {
		last, size := utf8.DecodeLastRune(prefix)
		prefix = prefix[:len(prefix)-size]
		switch {
		case last == utf8.MaxRune, last == utf8.RuneError && size == 1:
		case last+1 == firstSurrogate:
			return utf8.AppendRune(prefix, lastSurrogate+1)
		default:
			return utf8.AppendRune(prefix, last+1)
		}
	}
	return nil
}

func raiseBinary(prefix []byte) []byte {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] < math.MaxUint8 {
			prefix[i]++
			return prefix[:i+1]
		}
	}
	return nil
}
