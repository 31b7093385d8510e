package binder

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// MySQL converts between any two scalar types unasked. A boolean is the number 0 or 1, a text is the number that it
// starts with, and a date is the number YYYYMMDD.

// mysqlTypes are the type names that only MySQL has.
var mysqlTypes = map[string]types.Type{"signed": types.BigInt, "unsigned": unsigned}

var unsigned = types.Decimal(20, 0)

func (b *Binder) mysql() bool { return b.Dialect == dialect.MySQL }

func isTemporal(t types.Type) bool {
	return types.KindDate <= t.Kind && t.Kind <= types.KindTimestampTZ
}

func isNumeric(e plan.Expr) bool { return e.Type().IsNumber() || isKind(e, types.KindBoolean) }

// stringLiteral returns the text of a literal that has met no type yet. A parameter is never one when it runs.
func stringLiteral(e plan.Expr) (string, bool) {
	value, ok := plan.ValueOf(e)
	if !ok || value.IsNull() || value.Type.Kind != types.KindUnknown {
		return "", false
	}
	return value.Text(), true
}

func isTextual(e plan.Expr) bool {
	_, literal := stringLiteral(e)
	return literal || isKind(e, types.KindText, types.KindJSON)
}

// mysqlConverts reports whether MySQL passes a value of one type where the other is wanted.
func mysqlConverts(from, to types.Type) bool {
	textual, coercion := from.Kind == types.KindText || from.Kind == types.KindJSON, types.CoercionOf(from, to)
	switch {
	case coercion == types.Implicit:
		return true
	case to.Kind == types.KindText:
		return !from.IsNested()
	case to.IsNumber(), to.Kind == types.KindBoolean:
		return textual || from.IsNumber() || from.Kind == types.KindBoolean || isTemporal(from)
	case isTemporal(to):
		return textual || from.IsNumber() && to.Kind != types.KindTime || isTemporal(from) && coercion != types.Never
	}
	return false
}

// mysqlConvert is convert by MySQL's rules, where it has any for the two types.
func (b *Binder) mysqlConvert(e plan.Expr, t types.Type, pos sqlerr.Pos) plan.Expr {
	switch {
	case !mysqlConverts(e.Type(), t):
		return b.require(e, t, types.Explicit, "the value", pos)
	case e.Type().Equal(t):
	case t.Kind == types.KindText:
		e = b.printable(e, pos)
	case t.IsInteger() && isTextual(e):
		e = b.folded(b.apply("integer_prefix", pos, b.unquoted(e, pos)), pos)
	case t.IsNumber() && isTextual(e):
		e = b.numberPrefix(e, pos)
	case t.IsNumber():
		e = b.asNumber(e, pos)
	case t.Kind == types.KindBoolean && !isKind(e, types.KindUnknown), t.Kind == types.KindBoolean && isTextual(e):
		return b.apply("<>", pos, b.asNumber(e, pos), plan.BigInt(0))
	case t.Kind == types.KindTime && isTextual(e):
		e = b.asClock(e, pos)
	case isTemporal(t):
		if e = b.asTemporal(e, pos); types.CoercionOf(e.Type(), t) == types.Never {
			return plan.Null(t)
		}
	}
	return b.convert(e, t, pos)
}

// folded computes a call on constants at once, so that its value can prune files and be part of an IN list.
func (b *Binder) folded(e plan.Expr, pos sqlerr.Pos) plan.Expr {
	if call, ok := plan.As(e, plan.OpCall); ok && !slices.ContainsFunc(call.Args, plan.Varies) {
		return plan.Literal(b.evaluate(e, pos))
	}
	return e
}

// printable returns e as a type whose text is the one that MySQL gives it.
func (b *Binder) printable(e plan.Expr, pos sqlerr.Pos) plan.Expr {
	switch e.Type().Kind {
	case types.KindBoolean:
		return b.convert(e, types.Integer, pos)
	case types.KindBinary:
		return b.apply("convert_from", pos, e, textLiteral("UTF8"))
	}
	return e
}

// unquoted returns a textual value as text, without the quotes of a JSON string.
func (b *Binder) unquoted(e plan.Expr, pos sqlerr.Pos) plan.Expr {
	if isKind(e, types.KindJSON) {
		return b.apply("json_unquote", pos, e)
	}
	return b.convert(e, types.Text, pos)
}

func (b *Binder) numberPrefix(e plan.Expr, pos sqlerr.Pos) plan.Expr {
	return b.folded(b.apply("number_prefix", pos, b.unquoted(e, pos)), pos)
}

// numberPictures spell the digits of a temporal value.
var numberPictures = map[types.Kind]string{
	types.KindDate: "YYYYMMDD", types.KindTime: "HH24MISS",
	types.KindTimestamp: "YYYYMMDDHH24MISS", types.KindTimestampTZ: "YYYYMMDDHH24MISS",
}

// asNumber returns the number that a value stands for, or the value itself if there is none.
func (b *Binder) asNumber(e plan.Expr, pos sqlerr.Pos) plan.Expr {
	switch t := e.Type(); {
	case t.Kind == types.KindBoolean:
		return b.convert(e, types.Integer, pos)
	case isTextual(e):
		return b.convert(b.numberPrefix(e, pos), types.Double, pos)
	case isTemporal(t):
		return plan.Cast(b.apply("to_char", pos, e, textLiteral(numberPictures[t.Kind])), types.BigInt)
	}
	return e
}

var clockSpelling = regexp.MustCompile(`^\s*-?\d+:\d`)

// spellsDate reports whether a text is too short to have a time after its date.
func spellsDate(text string) bool { return len(strings.TrimSpace(text)) <= len("2024-02-29") }

// asTemporal reads a text or a number as a timestamp, or NULL. A literal may also spell a date, a time or a duration.
func (b *Binder) asTemporal(e plan.Expr, pos sqlerr.Pos) plan.Expr {
	if !isTextual(e) && !e.Type().IsNumber() {
		return e
	}
	text, literal := stringLiteral(e)
	if literal && clockSpelling.MatchString(text) {
		if clock, err := b.Evaluator.Evaluate(plan.Cast(e, types.Time)); err == nil {
			return plan.Literal(clock)
		}
		return b.convert(e, types.Interval, pos)
	}
	timestamp := b.folded(b.apply("relaxed_timestamp", pos, b.unquoted(e, pos)), pos)
	if literal && spellsDate(text) || isKind(e, types.KindInteger) {
		return b.convert(timestamp, types.Date, pos)
	}
	return timestamp
}

// asClock reads a text as a time of day, or NULL. That of a date is midnight.
func (b *Binder) asClock(e plan.Expr, pos sqlerr.Pos) plan.Expr {
	return let(b.unquoted(e, pos), func(text plan.Expr) plan.Expr {
		ofTimestamp := plan.Cast(b.apply("relaxed_timestamp", pos, text), types.Time)
		return plan.Coalesce(ofTimestamp, plan.Try(plan.Cast(text, types.Time)))
	})
}

// mysqlCast is mysqlConvert for CAST, which also wraps integers around and drops a fraction of a second.
func (b *Binder) mysqlCast(operand plan.Expr, t types.Type, cast *ast.Cast) plan.Expr {
	name, pos := cast.Type.Name, cast.Pos
	if exact := b.unrounded(operand); exact != operand && t.Kind == types.KindDecimal {
		operand = b.apply("round", pos, exact, plan.BigInt(int64(t.Scale)))
	} else if t.IsNumber() {
		operand = exact
	}
	switch {
	case name == "signed":
		return b.asBits(operand, pos)
	case name == "unsigned":
		return b.apply("to_unsigned", pos, b.asBits(operand, pos))
	case name == "datetime" && len(cast.Type.Args) == 0:
		return b.apply("date_trunc", pos, textLiteral("second"), b.mysqlConvert(operand, t, pos))
	case t.Kind == types.KindBinary && mysqlConverts(operand.Type(), types.Text) && !isKind(operand, types.KindBinary):
		return b.apply("convert_to", pos, b.mysqlConvert(operand, types.Text, pos), textLiteral("UTF8"))
	case !mysqlConverts(operand.Type(), t):
		return operand
	}
	return b.mysqlConvert(operand, t, pos)
}

// asBits returns a value as a bigint, with the upper half of the unsigned numbers wrapped around.
func (b *Binder) asBits(e plan.Expr, pos sqlerr.Pos) plan.Expr {
	if isTextual(e) {
		e = b.convert(b.apply("integer_prefix", pos, b.unquoted(e, pos)), types.Numeric, pos)
	}
	if isKind(e, types.KindDecimal, types.KindNumeric) {
		return b.apply("to_signed", pos, e)
	}
	if !mysqlConverts(e.Type(), types.BigInt) {
		fail(pos, sqlerr.CannotCoerce, "cannot cast type %s to bigint", e.Type())
	}
	return b.mysqlConvert(e, types.BigInt, pos)
}

// mysqlAssigned converts what MySQL stores unasked. As in its strict mode, a text that does not fit is an error.
func (b *Binder) mysqlAssigned(e plan.Expr, t types.Type, pos sqlerr.Pos) plan.Expr {
	switch {
	case isTextual(e) && t.IsInteger():
		return b.convert(b.convert(e, types.Numeric, pos), t, pos)
	case isTextual(e) && types.CoercionOf(e.Type(), t) == types.Explicit:
		return b.convert(e, t, pos)
	case isNumeric(e) && !isTemporal(t):
		return b.mysqlConvert(e, t, pos)
	}
	return e
}

// mysqlMixed prepares the arms of CASE, UNION and the like: text wins over other types, and numbers over booleans.
func (b *Binder) mysqlMixed(exprs []plan.Expr, pos sqlerr.Pos) []plan.Expr {
	var text, number, boolean, temporal bool
	for _, e := range exprs {
		text, number = text || isTextual(e), number || e.Type().IsNumber()
		boolean, temporal = boolean || isKind(e, types.KindBoolean), temporal || isTemporal(e.Type())
	}
	mixed := slices.Clone(exprs)
	for i, e := range exprs {
		switch {
		case text && (number || boolean || temporal), temporal && (number || boolean),
			isKind(e, types.KindJSON) && slices.ContainsFunc(exprs, isPlainText):
			mixed[i] = b.mysqlConvert(e, types.Text, pos)
		case number && boolean:
			mixed[i] = b.asNumber(e, pos)
		}
	}
	return mixed
}

func isPlainText(e plan.Expr) bool { return isTextual(e) && !isKind(e, types.KindJSON) }
