package optimizer

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
)

// maxCompared bounds the rewrites that compare every condition with every other.
const maxCompared = 128

// comparisons gives for each operator its opposite, and its mirror image for swapped operands.
var comparisons = map[string]struct{ opposite, mirror string }{
	"=": {"<>", "="}, "<>": {"=", "<>"}, "<": {">=", ">"}, "<=": {">", ">="}, ">": {"<=", "<"}, ">=": {"<", "<="},
}

func (o *Optimizer) simplifyNode(n plan.Node) plan.Node {
	for _, e := range plan.Expressions(n) {
		*e = o.simplify(*e)
	}
	switch n := n.(type) {
	case *plan.Filter:
		return plan.Where(n.Input, n.Conditions...)
	case *plan.Join:
		n.Conditions = plan.Operands(plan.And(n.Conditions...), plan.OpAnd)
	}
	return n
}

// simplify folds constants, and brings conditions to the forms that other rules and file statistics understand.
func (o *Optimizer) simplify(e plan.Expr) plan.Expr {
	if try, ok := plan.As(e, plan.OpTry); ok && len(plan.Used(try)) == 0 {
		return o.fold(try)
	}
	apply, ok := plan.MapArgs(e, o.simplify).(*plan.Apply)
	if !ok {
		return e
	}
	if all(apply.Args, plan.IsConstant) || apply.Bound != nil && len(plan.Used(apply)) == 0 {
		return o.fold(apply)
	}
	switch apply.Op {
	case plan.OpAnd, plan.OpOr:
		return simplifyLogical(apply)
	case plan.OpNot:
		return o.negate(apply.Args[0])
	case plan.OpCase:
		return plan.SettledCase(apply.Args)
	case plan.OpCoalesce:
		if args := slices.DeleteFunc(slices.Clone(apply.Args), isNullConstant); len(args) > 0 && plan.IsConstant(args[0]) {
			return args[0]
		}
	case plan.OpIn:
		if operands, ok := o.withoutCast(apply.Args); ok {
			return apply.With(operands...)
		}
	case plan.OpCall:
		return o.simplifyCall(apply)
	}
	return apply
}

// fold leaves an expression that fails as it is, since no row may ever reach it.
func (o *Optimizer) fold(e plan.Expr) plan.Expr {
	if plan.IsVolatile(e) {
		return e
	}
	value, err := o.evaluator.Evaluate(e)
	if err != nil {
		return e
	}
	return plan.Literal(value)
}

func isNullConstant(e plan.Expr) bool {
	value, ok := plan.ValueOf(e)
	return ok && value.IsNull()
}

// neverTrue reports whether e is the constant false or NULL.
func neverTrue(e plan.Expr) bool {
	value, ok := plan.ValueOf(e)
	return ok && !value.Bool()
}

func simplifyLogical(apply *plan.Apply) plan.Expr {
	decisive := plan.Bool(apply.Op == plan.OpOr)
	switch {
	case plan.IndexOf(apply.Args, decisive) >= 0:
		return decisive
	case apply.Op == plan.OpAnd:
		return plan.And(apply.Args...)
	}
	return factorOut(plan.Operands(plan.Or(apply.Args...), plan.OpOr))
}

// factorOut turns (a AND b) OR (a AND c) into a AND (b OR c), which may uncover a join key.
func factorOut(alternatives []plan.Expr) plan.Expr {
	if len(alternatives) < 2 || len(plan.Operands(alternatives[0], plan.OpAnd)) > maxCompared {
		return plan.Or(alternatives...)
	}
	common, _ := partition(plan.Operands(alternatives[0], plan.OpAnd), func(factor plan.Expr) bool {
		// Only a plain comparison is safe without the conditions before it, as in x <> 0 AND 1 / x > 2.
		return cannotFail(factor) && all(alternatives, func(other plan.Expr) bool {
			return plan.IndexOf(plan.Operands(other, plan.OpAnd), factor) >= 0
		})
	})
	if len(common) == 0 {
		return plan.Or(alternatives...)
	}
	rests := make([]plan.Expr, len(alternatives))
	for i, alternative := range alternatives {
		_, rest := partition(plan.Operands(alternative, plan.OpAnd), func(e plan.Expr) bool {
			return plan.IndexOf(common, e) >= 0
		})
		if len(rest) == 0 {
			return plan.And(common...)
		}
		rests[i] = plan.And(rest...)
	}
	return plan.And(append(common, plan.Or(rests...))...)
}

// cannotFail reports whether e only compares columns and constants, and so may be tried on any row.
func cannotFail(e plan.Expr) bool {
	return !plan.Contains(e, func(inner plan.Expr) bool {
		apply, ok := inner.(*plan.Apply)
		if !ok {
			return false
		}
		name, _ := plan.AsCall(apply)
		_, compares := comparisons[name]
		return apply.Op == plan.OpCall && !compares || apply.Op == plan.OpCast && !widens(apply.Args[0].Type(), apply.Result)
	})
}

// negate moves NOT inwards. Comparisons have opposites because the order of floats is total, NaN included.
func (o *Optimizer) negate(e plan.Expr) plan.Expr {
	if name, args := plan.AsCall(e); comparisons[name].opposite != "" {
		return o.build.Call(comparisons[name].opposite, args...)
	}
	apply, ok := e.(*plan.Apply)
	if !ok || apply.Op != plan.OpAnd && apply.Op != plan.OpOr {
		return plan.Not(e)
	}
	negated := make([]plan.Expr, len(apply.Args))
	for i, arg := range apply.Args {
		negated[i] = o.negate(arg)
	}
	if apply.Op == plan.OpAnd {
		return plan.Or(negated...)
	}
	return plan.And(negated...)
}

func (o *Optimizer) simplifyCall(call *plan.Apply) plan.Expr {
	declared := call.Function.Declared()
	if declared.Strict && slices.ContainsFunc(call.Args, isNullConstant) {
		return plan.Null(call.Result)
	}
	comparison, ok := comparisons[declared.Name]
	if !ok {
		return call
	}
	name, args := declared.Name, call.Args
	if plan.IsConstant(args[0]) {
		name, args = comparison.mirror, []plan.Expr{args[1], args[0]}
	}
	if operands, ok := o.withoutCast(args); ok {
		args = operands
	}
	return o.build.Call(name, args...)
}

// withoutCast turns a widened operand and the constants that it is compared with back to the operand's own type,
// if they all survive the trip. A bare column can be compared with file statistics.
func (o *Optimizer) withoutCast(operands []plan.Expr) ([]plan.Expr, bool) {
	cast, ok := plan.As(operands[0], plan.OpCast)
	if !ok || !widens(cast.Args[0].Type(), cast.Result) || !all(operands[1:], plan.IsConstant) {
		return nil, false
	}
	narrowed := []plan.Expr{cast.Args[0]}
	for _, constant := range operands[1:] {
		narrow := o.fold(plan.Cast(constant, cast.Args[0].Type()))
		back, ok := plan.ValueOf(o.fold(plan.Cast(narrow, cast.Result)))
		if original, _ := plan.ValueOf(constant); !ok || types.Compare(back, original) != 0 {
			return nil, false
		}
		narrowed = append(narrowed, narrow)
	}
	return narrowed, true
}

// widens reports whether a cast keeps all values apart and in order.
func widens(from, to types.Type) bool {
	exact := from.AsDecimal()
	switch {
	case from.IsInteger() && to.IsInteger():
		return from.Kind <= to.Kind
	case exact.Kind == types.KindDecimal && to.Kind == types.KindDecimal:
		return exact.Scale <= to.Scale && exact.IntegerDigits() <= to.IntegerDigits()
	case exact.Kind == types.KindDecimal && to.Kind == types.KindDouble:
		const exactDigitsOfDouble = 15
		return exact.Precision <= exactDigitsOfDouble
	}
	return exact.Kind == types.KindDecimal && to.Kind == types.KindNumeric ||
		from.Kind == types.KindText && to.Kind == types.KindText ||
		from.Kind == types.KindReal && to.Kind == types.KindDouble ||
		from.Kind == types.KindDate && to.Kind == types.KindTimestamp
}
