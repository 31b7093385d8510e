package binder

import (
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

var roundings = map[dialect.Dialect]types.Rounding{
	dialect.Spark: types.RoundTowardZero, dialect.Trino: types.RoundHalfAway,
}

// lenient reports whether the dialect converts text to and from other types unasked, and gives NULL where that fails.
func (b *Binder) lenient() bool { return b.Dialect == dialect.Spark }

// convert casts e without asking whether that is allowed. A constant is converted at once, so that a literal that
// does not fit is reported with its position.
func (b *Binder) convert(e plan.Expr, t types.Type, pos sqlerr.Pos) plan.Expr {
	if e.Type().Equal(t) {
		return e
	}
	if converted := b.convertReference(e, t, pos); converted != nil {
		return converted
	}
	cast := &plan.Apply{Op: plan.OpCast, Args: []plan.Expr{e}, Result: t}
	if t.IsInteger() || t.IsNested() || e.Type().IsFloat() && t.IsNumber() && !t.IsFloat() {
		cast.Rounding = roundings[b.Dialect]
	}
	constant, ok := e.(*plan.Constant)
	if !ok {
		return cast
	}
	b.inferParameter(constant, t)
	if constant.Value.IsNull() {
		return plan.Null(t)
	}
	value, err := b.Evaluator.Evaluate(cast)
	if err != nil && e.Type().Kind != types.KindUnknown {
		return cast // fails only if a row reaches it
	}
	check(err, pos)
	return plan.Literal(value)
}

// convertOperand is convert for an operand of an expression, where a lenient dialect forgives bad text.
func (b *Binder) convertOperand(e plan.Expr, t types.Type, pos sqlerr.Pos) plan.Expr {
	if b.mysql() {
		return b.mysqlConvert(e, t, pos)
	}
	if b.lenient() && e.Type().Kind == types.KindText && t.Kind != types.KindText {
		return b.tryConvert(e, t, pos)
	}
	if b.Dialect == dialect.Spark && t.Kind != types.KindInterval && !b.literalsFit([]plan.Expr{e}, t) {
		return b.tryConvert(e, t, pos)
	}
	if b.Dialect == dialect.Spark && e.Type().IsFloat() && t.Kind == types.KindText {
		return b.sparkText(e, pos)
	}
	return b.convert(e, t, pos)
}

func (b *Binder) tryConvert(e plan.Expr, t types.Type, pos sqlerr.Pos) plan.Expr {
	if constant, ok := e.(*plan.Constant); ok && !constant.Value.IsNull() {
		e = b.known(e)
	}
	if b.lenient() && e.Type().Kind == types.KindText && t.IsInteger() {
		// Spark reads '1.5' as 1, but takes no exponent.
		e = plan.Cast(b.expand(`CASE WHEN strpos(lower($1), 'e') = 0 THEN $1 END`, []plan.Expr{e}, pos), types.Numeric)
	}
	if e = b.convert(e, t, pos); plan.Size(e) == 1 {
		return e
	}
	return plan.Try(e)
}

func (b *Binder) convertAll(exprs []plan.Expr, to []types.Type, pos sqlerr.Pos) []plan.Expr {
	converted := make([]plan.Expr, len(exprs))
	for i, e := range exprs {
		converted[i] = b.convertOperand(e, to[i], pos)
	}
	return converted
}

// known returns e as text if nothing gave it a type.
func (b *Binder) known(e plan.Expr) plan.Expr { return b.convert(e, e.Type().Known(), 0) }

// require converts e, which the message calls what, if the level of coercion allows that.
func (b *Binder) require(e plan.Expr, t types.Type, level types.Coercion, what string, pos sqlerr.Pos) plan.Expr {
	if types.CoercionOf(e.Type(), t) > level {
		fail(pos, sqlerr.DatatypeMismatch, "%s must be type %s, not type %s", what, t, e.Type())
	}
	return b.convert(e, t, pos)
}

// unify converts expressions to their common type. String literals alone are text; NULLs alone stay unknown.
func (b *Binder) unify(exprs []plan.Expr, context string, pos sqlerr.Pos) []plan.Expr {
	if b.mysql() {
		exprs = b.mysqlMixed(exprs, pos)
	}
	common, literals := types.Unknown, false
	for _, e := range exprs {
		next, ok := types.Common(common, e.Type())
		if !ok && b.lenient() && (common.Kind == types.KindText || e.Type().Kind == types.KindText) {
			next, ok = types.Text, true
		}
		if !ok {
			fail(pos, sqlerr.DatatypeMismatch, "%s types %s and %s cannot be matched", context, common, e.Type())
		}
		value, _ := plan.ValueOf(e)
		common, literals = next, literals || !value.IsNull() && value.Type.Kind == types.KindUnknown
	}
	switch {
	case literals && common.Kind == types.KindUnknown, literals && b.Dialect == dialect.Spark && !b.literalsFit(exprs, common):
		common = types.Text
	case literals && common.Kind == types.KindDecimal:
		common = types.Numeric // a literal must not be rounded to the others' scale
	}
	unified := make([]plan.Expr, len(exprs))
	for i, e := range exprs {
		unified[i] = b.convert(e, common, pos)
	}
	return unified
}

func (b *Binder) cast(e *ast.Cast, s *scope) plan.Expr {
	operand, t := b.expr(e.Operand, s), b.typeOf(e.Type)
	if b.mysql() && !e.Try {
		operand = b.mysqlCast(operand, t, e)
	}
	operand = b.beforeCast(operand, t, e.Type)
	if types.CoercionOf(operand.Type(), t) == types.Never {
		fail(e.Pos, sqlerr.CannotCoerce, "cannot cast type %s to %s", operand.Type(), t)
	}
	if e.Try || b.lenient() && t.Kind != types.KindInterval {
		operand = b.tryConvert(operand, t, e.Pos)
	} else {
		operand = b.convert(operand, t, ast.Position(e.Operand))
	}
	return b.limited(operand, e.Type, e.Pos)
}

// limited cuts a value to the length or the precision that its type was named with.
func (b *Binder) limited(operand plan.Expr, name *ast.TypeName, pos sqlerr.Pos) plan.Expr {
	t := operand.Type()
	switch {
	case t.Kind == types.KindList && name.Elem != nil:
		element := plan.NewColumn("element", t.Element())
		if cut := b.limited(element, name.Elem, pos); cut != plan.Expr(element) {
			return forEach(operand, element, cut)
		}
	case t.Equal(types.Char):
		return plan.Cast(b.builder().Call("left", operand, plan.BigInt(1)), t)
	case len(name.Args) != 1:
	case t.Kind == types.KindText && !b.lenient():
		return b.builder().Call("left", operand, plan.Literal(types.NewInt(types.Integer, int64(name.Args[0]))))
	case (t.Kind == types.KindTime || t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampTZ) && name.Args[0] < 6:
		return b.roundSeconds(operand, name.Args[0], pos)
	}
	return operand
}

// roundSeconds rounds a time or a timestamp to so many fractional digits.
func (b *Binder) roundSeconds(timestamp plan.Expr, digits int, pos sqlerr.Pos) plan.Expr {
	return b.expand(`$1 + (round(extract(second FROM $1), $2) - extract(second FROM $1))::float8 * interval '1 second'`,
		[]plan.Expr{timestamp, plan.Literal(types.NewInt(types.Integer, int64(digits)))}, pos)
}
