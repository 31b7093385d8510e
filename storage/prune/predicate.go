// Package prune decides from statistics that a manifest, file, row group or page has no row that a filter wants.
// One evaluator serves all of them. It errs only towards reading.
package prune

import (
	"math"
	"slices"

	"github.com/tarn-sql/tarn/sql/types"
)

// Op is the test that a Predicate makes.
type Op uint8

// The tests. There is no NOT: whoever builds a predicate pushes negation down to the comparisons.
const (
	And   Op = iota // of Operands; with none, always true
	Or              // of Operands; with none, never true
	In              // the column equals one of Values
	NotIn           // the column is not NULL and equals none of Values
	Less            // than Values[0], as are the next three
	LessOrEqual
	Greater
	GreaterOrEqual
	IsNull
	IsNotNull
)

// Predicate is true of every row that a filter keeps, and perhaps of more. The zero Predicate is always true.
type Predicate struct {
	Op       Op
	Column   int
	Values   []types.Value // of the column's type, and never NULL
	Operands []Predicate
}

// MayMatch reports false only if no row within the bounds can satisfy p. Bounds have the column's type.
func (p Predicate) MayMatch(boundsOf func(column int) Bounds) bool {
	switch p.Op {
	case And:
		return !slices.ContainsFunc(p.Operands, func(o Predicate) bool { return !o.MayMatch(boundsOf) })
	case Or:
		return slices.ContainsFunc(p.Operands, func(o Predicate) bool { return o.MayMatch(boundsOf) })
	}
	bounds := boundsOf(p.Column)
	switch {
	case p.Op == IsNull:
		return !bounds.NoNulls
	case p.Op == IsNotNull || bounds.AllNulls:
		return !bounds.AllNulls
	}
	// Some writers put NaN in the bounds, which then say nothing.
	if isNaN(bounds.Min) || isNaN(bounds.Max) {
		return true
	}
	if p.Values[0].Type.IsFloat() && !bounds.NoNaNs {
		nan := types.NewFloat(p.Values[0].Type, math.NaN())
		if p.overlaps(nan, nan) {
			return true
		}
	}
	return p.overlaps(bounds.Min, bounds.Max)
}

// overlaps reports whether some value in [low, high] satisfies a comparison.
func (p Predicate) overlaps(low, high types.Value) bool {
	fromLow := func(v types.Value) int {
		if low.IsNull() {
			return 1
		}
		return types.Compare(v, low)
	}
	fromHigh := func(v types.Value) int { return types.Compare(v, high) } // NULL sorts last, as an open end does
	switch p.Op {
	case In:
		return slices.ContainsFunc(p.Values, func(v types.Value) bool { return fromLow(v) >= 0 && fromHigh(v) <= 0 })
	case NotIn:
		return !slices.ContainsFunc(p.Values, func(v types.Value) bool { return fromLow(v) == 0 && fromHigh(v) == 0 })
	case Less:
		return fromLow(p.Values[0]) > 0
	case LessOrEqual:
		return fromLow(p.Values[0]) >= 0
	case Greater:
		return fromHigh(p.Values[0]) < 0
	}
	return fromHigh(p.Values[0]) <= 0
}

func isNaN(v types.Value) bool { return v.Type.IsFloat() && !v.IsNull() && math.IsNaN(v.Float()) }
