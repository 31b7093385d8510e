package binder

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
)

const (
	// quotientPlaces is how many more places an exact quotient has than its dividend: MySQL's div_precision_increment.
	quotientPlaces = 4
	// maxQuotientScale leaves room for any bigint before the point. Past it, a quotient stays a numeric.
	maxQuotientScale = decimal.MaxDigits - 19
)

// mysqlComparable converts values that are to be compared: to dates or times if one is that, else to numbers if one is.
func (b *Binder) mysqlComparable(args []plan.Expr, pos sqlerr.Pos) []plan.Expr {
	var clock, dated, number, boolean, text, binary bool
	for _, e := range args {
		clock, dated = clock || isKind(e, types.KindTime), dated || isTemporal(e.Type()) && !isKind(e, types.KindTime)
		number, boolean = number || e.Type().IsNumber(), boolean || isKind(e, types.KindBoolean)
		text, binary = text || isTextual(e), binary || isKind(e, types.KindBinary)
	}
	switch {
	case dated && !boolean && !slices.ContainsFunc(args, func(e plan.Expr) bool { return b.isNoDate(e, pos) }):
		return mapExprs(args, pos, b.comparedWithDate)
	case number, boolean && (text || dated || clock):
		return mapExprs(args, pos, b.comparedWithNumber)
	}
	return mapExprs(args, pos, func(e plan.Expr, pos sqlerr.Pos) plan.Expr {
		switch {
		case clock && isKind(e, types.KindText, types.KindJSON):
			return b.asClock(e, pos)
		case binary && isTextual(e):
			return b.apply("convert_to", pos, b.unquoted(e, pos), textLiteral("UTF8"))
		case isKind(e, types.KindJSON):
			return b.unquoted(e, pos)
		}
		return e
	})
}

// isNoDate reports whether e is a number, other than a constant that spells a date.
func (b *Binder) isNoDate(e plan.Expr, pos sqlerr.Pos) bool {
	return e.Type().IsNumber() && (plan.Varies(e) || b.evaluate(b.asTemporal(e, pos), pos).IsNull())
}

// comparedWithDate refuses a literal that is no date, such as '0000-00-00', for which NULL would drop every row.
func (b *Binder) comparedWithDate(e plan.Expr, pos sqlerr.Pos) plan.Expr {
	converted := b.asTemporal(e, pos)
	if text, literal := stringLiteral(e); literal && b.evaluate(converted, pos).IsNull() {
		fail(pos, sqlerr.InvalidDatetimeFormat, "invalid input syntax for type date: %.100q", text)
	}
	return converted
}

// comparedWithNumber keeps a constant text exact, so that id = '9007199254740993' finds one row and can skip files.
func (b *Binder) comparedWithNumber(e plan.Expr, pos sqlerr.Pos) plan.Expr {
	if !isTextual(e) || plan.Varies(e) {
		return b.asNumber(e, pos)
	}
	prefix := b.numberPrefix(e, pos)
	for _, t := range []types.Type{types.BigInt, types.Numeric} {
		if exact, err := b.Evaluator.Evaluate(plan.Cast(prefix, t)); err == nil {
			return plan.Literal(exact)
		}
	}
	return b.convert(prefix, types.Double, pos)
}

// mysqlArithmetic computes on integers in 64 bits, and moves a date if an operand is an interval.
func (b *Binder) mysqlArithmetic(op string, pos sqlerr.Pos, args []plan.Expr) plan.Expr {
	if at := slices.IndexFunc(args, isInterval); at >= 0 {
		if len(args) == 2 && (op == "+" || op == "-" && at == 1) && !isInterval(args[1-at]) {
			return b.moved(args[1-at], op, args[at], pos)
		}
		return b.apply(op, pos, args...)
	}
	args = mapExprs(args, pos, b.asNumber)
	if !slices.ContainsFunc(args, func(e plan.Expr) bool { return !e.Type().IsInteger() }) {
		args = b.convertAll(args, slices.Repeat([]types.Type{types.BigInt}, len(args)), pos)
	}
	if op != "/" {
		return b.onUnrounded(op, pos, args)
	}
	dividend, divisor := b.unrounded(args[0]), b.unrounded(args[1])
	shown, exact := quotientType(args[0].Type())
	if !exact || divisor.Type().IsFloat() {
		return b.apply(op, pos, dividend, divisor)
	}
	if dividend == args[0] {
		dividend = b.convert(dividend, shown, pos) // a quotient has no fewer places than its dividend
	}
	return b.shownAs(b.apply(op, pos, dividend, divisor), shown)
}

func isInterval(e plan.Expr) bool { return isKind(e, types.KindInterval) }

func quotientType(dividend types.Type) (types.Type, bool) {
	dividend = dividend.AsDecimal()
	scale := int(dividend.Scale) + quotientPlaces
	return types.Decimal(decimal.MaxDigits, scale), dividend.Kind == types.KindDecimal && scale <= maxQuotientScale
}

// shownAs rounds a quotient, or what was computed from one. MySQL does so only at the end, so that 1 / 3 * 3 is
// 1.0000, and unrounded finds the digits again for that.
func (b *Binder) shownAs(exact plan.Expr, shown types.Type) plan.Expr {
	if b.quotients == nil {
		b.quotients = map[plan.Expr]types.Type{}
	}
	b.quotients[exact] = shown
	return plan.Cast(exact, shown)
}

func (b *Binder) unrounded(e plan.Expr) plan.Expr {
	if cast, ok := plan.As(e, plan.OpCast); ok && b.quotients[cast.Args[0]].Equal(e.Type()) {
		return cast.Args[0]
	}
	return e
}

// onUnrounded binds a call that gives a number with all the digits of its quotients, but the type of the rounded ones.
func (b *Binder) onUnrounded(name string, pos sqlerr.Pos, args []plan.Expr) plan.Expr {
	rounded := b.apply(name, pos, args...)
	exact := mapExprs(args, pos, func(e plan.Expr, _ sqlerr.Pos) plan.Expr { return b.unrounded(e) })
	switch t := rounded.Type(); {
	case slices.Equal(exact, args) || !t.IsNumber() || t.Kind == types.KindNumeric:
		return rounded
	case slices.Contains([]string{"round", "truncate", "floor", "ceil", "ceiling"}, name): // these leave no digits to keep
		return plan.Cast(b.apply(name, pos, exact...), t)
	case t.Kind == types.KindDecimal:
		return b.shownAs(b.apply(name, pos, exact...), t)
	}
	return b.apply(name, pos, exact...)
}

// moved adds or subtracts an interval. Whole days leave a date a date, and a text stays a text.
func (b *Binder) moved(e plan.Expr, op string, step plan.Expr, pos sqlerr.Pos) plan.Expr {
	if isKind(e, types.KindText, types.KindJSON) {
		return let(b.unquoted(e, pos), func(text plan.Expr) plan.Expr {
			timestamp := b.apply(op, pos, b.asTemporal(text, pos), step)
			if !isWholeDays(step) {
				return plan.Cast(timestamp, types.Text)
			}
			return b.expand(`CASE WHEN length(trim($1)) <= 10 THEN $2::date::text ELSE $2::text END`,
				[]plan.Expr{text, b.again(timestamp, pos)}, pos)
		})
	}
	if e = b.asTemporal(e, pos); isKind(e, types.KindUnknown) {
		e = b.convert(e, types.Timestamp, pos)
	}
	result := b.apply(op, pos, e, step)
	if isKind(e, types.KindDate) && isWholeDays(step) {
		return plan.Cast(result, types.Date)
	}
	return result
}

// isWholeDays reports whether an interval was written with a unit of a day or more.
func isWholeDays(interval plan.Expr) bool {
	name, args := plan.AsCall(interval)
	if name != "to_interval" {
		return false
	}
	spelled, _ := plan.ValueOf(args[1])
	unit, simple := temporal.LookupUnit(spelled.Text())
	return simple && unit >= temporal.WholeDays || spelled.Text() == "year_month"
}

// aggregateResult returns the value of an aggregate. In MySQL, a mean is a quotient, and so is a sum of them.
func (b *Binder) aggregateResult(call plan.AggregateCall) plan.Expr {
	if !b.mysql() || !isKind(call.Column, types.KindNumeric) || len(call.Args) != 1 {
		return call.Column
	}
	shown, ofQuotients := b.quotients[call.Args[0]]
	if !ofQuotients {
		shown = call.Args[0].Type()
	}
	if mean, exact := quotientType(shown); exact && call.Function.Declared().Name == "avg" {
		return b.shownAs(call.Column, mean)
	}
	if ofQuotients {
		return b.shownAs(call.Column, types.Decimal(decimal.MaxDigits, int(shown.Scale)))
	}
	return call.Column
}
