// Package plan is the typed logical plan that the binder makes and the optimizer rewrites. Every name is resolved
// and every cast is explicit, so nothing here or later knows syntax or dialects. It does no I/O of its own.
package plan

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/types"
)

// Expr is a *Column, *Constant, *Apply or *Subquery. Expressions never change, so plans may share them.
type Expr interface {
	Type() types.Type
	String() string
}

// Column is a column that one node of a plan defines. Its address identifies it; its name is only for people.
type Column struct {
	Name string
	typ  types.Type
}

// NewColumn returns a column that differs from every other.
func NewColumn(name string, t types.Type) *Column { return &Column{Name: name, typ: t} }

// Type implements Expr.
func (c *Column) Type() types.Type { return c.typ }

// Fresh returns a new column like c.
func (c *Column) Fresh() *Column { return NewColumn(c.Name, c.typ) }

// Constant is a value.
type Constant struct{ Value types.Value }

// Type implements Expr.
func (c *Constant) Type() types.Type { return c.Value.Type }

// Op says what an Apply does with its arguments.
type Op uint8

// The operations. All but OpCall are the forms that no function can be, mostly because they skip arguments.
const (
	OpCall      Op = iota
	OpCast         // Args[0] as Result
	OpTry          // Args[0], or NULL where it fails with a data error
	OpAnd          // of two or more
	OpOr           // of two or more
	OpNot          // of one
	OpIsNull       // of one
	OpIn           // whether Args[0] is among the rest, which are constants of its type
	OpCase         // pairs of condition and result, then the result for no match
	OpCoalesce     // the first argument that is not NULL
	OpLet          // Args[1], in which Bound stands for Args[0]
	OpTransform    // the list of Args[1] for each element, Bound, of the list Args[0]
	OpReduce       // folds the first field of Args[0], a list, into its second; Bound is the state and an element
	OpSort         // the list Args[0] in the order of Args[1], which is negative if the pair Bound is in order
)

// Apply is an operation on other expressions.
type Apply struct {
	Op       Op
	Args     []Expr
	Result   types.Type
	Function overload.Function // for OpCall
	Rounding types.Rounding    // for OpCast
	Bound    *Column           // for OpLet and those after it
}

// Type implements Expr.
func (a *Apply) Type() types.Type { return a.Result }

// With returns a copy of a with other arguments.
func (a *Apply) With(args ...Expr) *Apply {
	changed := *a
	changed.Args = args
	return &changed
}

// SubqueryKind says how a subquery's rows become one value.
type SubqueryKind uint8

// The kinds of subquery.
const (
	ScalarSubquery SubqueryKind = iota // the one column of at most one row
	ExistsSubquery                     // whether there is a row
	AnySubquery                        // the OR of Test over the rows
)

// Subquery is a query inside an expression. It may use the columns around it. The optimizer makes each a join.
type Subquery struct {
	Kind  SubqueryKind
	Query Node
	Test  Expr
}

// Type implements Expr.
func (s *Subquery) Type() types.Type {
	if s.Kind == ScalarSubquery {
		return s.Query.Output()[0].Type()
	}
	return types.Boolean
}

// Evaluator computes values while planning, with the same kernels that run the plan.
type Evaluator interface {
	// Evaluate returns the value of an expression that has no columns or subqueries.
	Evaluate(e Expr) (types.Value, error)
	// AggregateNothing returns an aggregate's result over no rows.
	AggregateNothing(call AggregateCall) (types.Value, error)
}

// Equal reports whether a and b are the same expression. Either may be nil.
func Equal(a, b Expr) bool {
	if a == b {
		return true
	}
	switch a := a.(type) {
	case *Constant:
		b, ok := b.(*Constant)
		return ok && a.Value.Identical(b.Value)
	case *Apply:
		b, ok := b.(*Apply)
		if !ok || a.Op != b.Op || a.Function != b.Function || a.Rounding != b.Rounding || !a.Result.Equal(b.Result) {
			return false
		}
		if a.Bound != b.Bound {
			b = b.With(b.Args[0], Substitute(b.Args[1], Mapping{b.Bound: a.Bound}))
		}
		return slices.EqualFunc(a.Args, b.Args, Equal)
	case *Subquery:
		b, ok := b.(*Subquery)
		mapping := Mapping{}
		return ok && a.Kind == b.Kind && Match(a.Query, b.Query, mapping) &&
			(a.Test == nil || Equal(a.Test, Substitute(b.Test, mapping)))
	}
	return false
}

// IndexOf returns the index of the first expression that equals e, or -1.
func IndexOf(exprs []Expr, e Expr) int {
	return slices.IndexFunc(exprs, func(other Expr) bool { return Equal(other, e) })
}

// As returns e if it applies op.
func As(e Expr, op Op) (*Apply, bool) {
	apply, ok := e.(*Apply)
	return apply, ok && apply.Op == op
}

// AsCall returns the name and arguments of a call, or an empty name.
func AsCall(e Expr) (name string, args []Expr) {
	if call, ok := As(e, OpCall); ok {
		return call.Function.Declared().Name, call.Args
	}
	return "", nil
}

// ValueOf returns the value of a constant.
func ValueOf(e Expr) (types.Value, bool) {
	if constant, ok := e.(*Constant); ok {
		return constant.Value, true
	}
	return types.Value{}, false
}

// Arguments describes expressions to a function's overloads.
func Arguments(exprs []Expr) []overload.Argument {
	args := make([]overload.Argument, len(exprs))
	for i, e := range exprs {
		args[i].Type = e.Type()
		args[i].Value, args[i].Constant = ValueOf(e)
	}
	return args
}

// TypesOf returns the type of each expression.
func TypesOf[E Expr](exprs []E) []types.Type {
	found := make([]types.Type, len(exprs))
	for i, e := range exprs {
		found[i] = e.Type()
	}
	return found
}

// Exprs returns columns as expressions.
func Exprs(columns []*Column) []Expr {
	exprs := make([]Expr, len(columns))
	for i, column := range columns {
		exprs[i] = column
	}
	return exprs
}

// IsConstant reports whether e is a Constant.
func IsConstant(e Expr) bool {
	_, constant := e.(*Constant)
	return constant
}

// Varies reports whether e is anything but a Constant.
func Varies(e Expr) bool { return !IsConstant(e) }

// SettledCase is Case without the arms that a constant condition rules out.
func SettledCase(arms []Expr) Expr {
	var kept []Expr
	for ; len(arms) > 1; arms = arms[2:] {
		switch condition, settled := ValueOf(arms[0]); {
		case !settled:
			kept = append(kept, arms[0], arms[1])
		case condition.Bool():
			return Case(append(kept, arms[1])...)
		}
	}
	return Case(append(kept, arms[0])...)
}
