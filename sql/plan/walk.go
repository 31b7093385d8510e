package plan

import (
	"maps"
	"slices"
)

// Inputs returns the places of a node's inputs, to read or replace.
func Inputs(n Node) []*Node { return n.parts().inputs }

// Expressions returns the places of a node's own expressions, to read or replace.
func Expressions(n Node) []*Expr { return n.parts().exprs }

// Inspect calls visit for e and, while it returns true, for the expressions inside. It does not enter a subquery's plan.
func Inspect(e Expr, visit func(Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	switch e := e.(type) {
	case *Apply:
		for _, arg := range e.Args {
			Inspect(arg, visit)
		}
	case *Subquery:
		Inspect(e.Test, visit)
	}
}

// Contains reports whether Inspect meets an expression that passes the test.
func Contains(e Expr, test func(Expr) bool) bool {
	found := false
	Inspect(e, func(inner Expr) bool {
		found = found || test(inner)
		return !found
	})
	return found
}

// IsVolatile reports whether e may give different results for the same row.
func IsVolatile(e Expr) bool {
	return Contains(e, func(inner Expr) bool {
		call, ok := As(inner, OpCall)
		return ok && call.Function.Declared().Volatile
	})
}

// HasSubquery reports whether e contains a subquery.
func HasSubquery(e Expr) bool {
	return Contains(e, func(inner Expr) bool {
		_, ok := inner.(*Subquery)
		return ok
	})
}

// Size returns the number of expressions that Inspect meets.
func Size(e Expr) int {
	size := 0
	Inspect(e, func(Expr) bool {
		size++
		return true
	})
	return size
}

// MapArgs returns e with each of its arguments changed, or e itself if none changes.
func MapArgs(e Expr, change func(Expr) Expr) Expr {
	apply, ok := e.(*Apply)
	if !ok {
		return e
	}
	changed := apply
	for i, arg := range apply.Args {
		if replaced := change(arg); replaced != arg {
			if changed == apply {
				changed = apply.With(slices.Clone(apply.Args)...)
			}
			changed.Args[i] = replaced
		}
	}
	return changed
}

// Walk calls visit for every node of a plan, inputs first, and for those of its subqueries.
// It does not enter a Shared.
func Walk(n Node, visit func(Node)) {
	p := n.parts()
	for _, input := range p.inputs {
		Walk(*input, visit)
	}
	for _, e := range p.exprs {
		Inspect(*e, func(inner Expr) bool {
			if subquery, ok := inner.(*Subquery); ok {
				Walk(subquery.Query, visit)
			}
			return true
		})
	}
	visit(n)
}

// WalkAll is Walk that also enters each Shared, once.
func WalkAll(root Node, visit func(Node)) {
	seen := map[*Shared]bool{}
	var enter func(Node)
	enter = func(n Node) {
		if shared, ok := n.(*SharedScan); ok && !seen[shared.Shared] {
			seen[shared.Shared] = true
			Walk(shared.Shared.Input, enter)
		}
		visit(n)
	}
	Walk(root, enter)
}

// Transform replaces every node of a plan without subqueries, inputs first.
func Transform(n Node, change func(Node) Node) Node {
	for _, input := range Inputs(n) {
		*input = Transform(*input, change)
	}
	return change(n)
}

// Mapping says what replaces some columns.
type Mapping map[*Column]Expr

// MappingOf maps each assignment's column to its expression.
func MappingOf(assignments []Assignment) Mapping {
	mapping := make(Mapping, len(assignments))
	for _, assignment := range assignments {
		mapping[assignment.Column] = assignment.Expr
	}
	return mapping
}

// Substitute returns e with columns replaced, also inside its subqueries.
func Substitute(e Expr, mapping Mapping) Expr {
	switch e := e.(type) {
	case *Column:
		if replacement, ok := mapping[e]; ok {
			return replacement
		}
	case *Subquery:
		inner := Mapping{} // the copy's own columns must not reach the caller, who may meet the subquery again
		maps.Copy(inner, mapping)
		copied := &Subquery{Kind: e.Kind, Query: Clone(e.Query, inner)}
		copied.Test = Substitute(e.Test, inner)
		return copied
	}
	return MapArgs(e, func(arg Expr) Expr { return Substitute(arg, mapping) })
}

// SubstituteAll returns Substitute of each expression.
func SubstituteAll(exprs []Expr, mapping Mapping) []Expr {
	substituted := make([]Expr, len(exprs))
	for i, e := range exprs {
		substituted[i] = Substitute(e, mapping)
	}
	return substituted
}

// Clone returns a copy of a plan that defines columns of its own. It applies mapping, and adds the new columns to it.
func Clone(n Node, mapping Mapping) Node {
	n = n.copy()
	p, passed := n.parts(), ColumnSet{}
	for _, input := range p.inputs {
		passed.Add((*input).Output()...)
		*input = Clone(*input, mapping)
	}
	for _, column := range p.columns {
		if !passed[*column] {
			mapping[*column] = (*column).Fresh()
		}
		*column = mapping[*column].(*Column)
	}
	for _, e := range p.exprs {
		*e = Substitute(*e, mapping)
	}
	return n
}

// IsOrdered reports whether n passes on the rows of a sort in their order.
func IsOrdered(n Node) bool {
	switch n := n.(type) {
	case *Sort:
		return true
	case *SharedScan:
		return IsOrdered(n.Shared.Input)
	case *Project, *Filter, *Limit, *Unnest:
		return IsOrdered(*Inputs(n)[0])
	}
	return false
}
