package trinosql

import (
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// Each value of a numeric has its own scale, which no type of Trino's allows. So Trino compares, sorts and rounds a
// decimal, in which a quotient has quotientScale places; and for a result it returns the operands and operators, as
// a formula, from which tarn computes the very digits that it would have.
const (
	// quotientScale leaves room for any bigint.
	quotientScale = 19
	// maxScale leaves a product 12 digits before its point.
	maxScale = 26
)

// numeric is the part of a term that only one of that type has.
type numeric struct {
	scale int // of the decimal
	// fixed says that every value has that scale, so that the decimal is its own formula. NULL has any scale.
	fixed, null bool
	// formula is SQL for a text in postfix notation, such as '7 2.0 /'. It is empty if there is none.
	formula string
}

func (t term) digits() string {
	if t.fixed {
		return "CAST(" + t.sql + " AS varchar)"
	}
	return t.formula
}

func (t term) transportedNumeric() string {
	switch {
	case t.fixed:
		return t.digits()
	case t.formula == "":
		panic(Refuse("an unrounded total of quotients, or a float as an unrounded numeric,"))
	}
	return "IF(" + t.sql + " IS NOT NULL, " + t.formula + ")"
}

// through applies to a term something that passes its value on unchanged.
func (t term) through(pass func(sql string) string) term {
	t.sql = pass(t.sql)
	if t.formula != "" {
		t.formula = pass(t.formula)
	}
	t.null = false
	return t
}

// choose is through for something that passes on one of several terms of a type.
func choose(terms []term, pick func(sql []string) string) term {
	var chosen term
	var values, formulas []string
	present := slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return t.null })
	for _, t := range present {
		chosen.scale = max(chosen.scale, t.scale)
	}
	chosen.fixed = !slices.ContainsFunc(present, func(t term) bool { return !t.fixed || t.scale != chosen.scale })
	for _, t := range terms {
		values, formulas = append(values, t.atScale(chosen.scale)), append(formulas, t.digits())
	}
	chosen.sql = pick(values)
	if !chosen.fixed && !slices.Contains(formulas, "") {
		chosen.formula = pick(formulas)
	}
	return chosen
}

func (t term) atScale(scale int) string {
	if t.scale == scale {
		return t.sql
	}
	return castTo(t.sql, types.Decimal(decimal.MaxDigits, scale))
}

// asNumeric takes an integer, a decimal or a numeric.
func asNumeric(value term, t types.Type) term {
	switch {
	case t.Kind == types.KindNumeric:
		return value
	case t.IsInteger():
		value.sql = castTo(value.sql, t.AsDecimal())
	}
	return term{sql: value.sql, numeric: numeric{scale: int(t.Scale), fixed: true}}
}

// computed returns the result of an operator, which has the given decimal.
func computed(sql string, scale int, fixed bool, operator string, operands ...term) term {
	if scale > maxScale {
		panic(Refuse("a product with more than %d digits after its point, such as one of two quotients,", maxScale))
	}
	result := term{sql: sql, numeric: numeric{scale: scale, fixed: fixed}}
	var parts []string
	for _, operand := range operands {
		parts, result.fixed = append(parts, operand.digits()), result.fixed && operand.fixed
	}
	if !result.fixed && !slices.Contains(parts, "") {
		result.formula = "concat(" + strings.Join(parts, ", ' ', ") + ", ' " + operator + "')"
	}
	return result
}

func quotient(a, b term) term {
	scale := max(quotientScale, a.scale, b.scale)
	return computed("("+a.atScale(scale)+" / "+b.sql+")", scale, false, "/", a, b)
}

func numericOperator(c call) term {
	a, b, operator := c.arg(0), c.arg(1), c.name()
	scale := max(a.scale, b.scale)
	c.repeatable(a.sql)
	switch operator {
	case "/":
		return quotient(a, b)
	case "*":
		scale = a.scale + b.scale
	}
	return computed("("+a.sql+" "+operator+" "+b.sql+")", scale, true, operator, a, b)
}

func numericSign(c call) term {
	a := c.arg(0)
	if c.name() == "abs" {
		return computed("abs("+a.sql+")", a.scale, true, "abs", a)
	}
	return computed("(- "+a.sql+")", a.scale, true, "neg", a)
}

var (
	binarySteps = map[string]func(a, b decimal.Numeric) (decimal.Numeric, error){
		"+": decimal.Numeric.Add, "-": decimal.Numeric.Sub, "*": decimal.Numeric.Mul,
		"/": decimal.Numeric.Div, "%": decimal.Numeric.Mod,
	}
	unarySteps = map[string]func(decimal.Numeric) decimal.Numeric{"abs": decimal.Numeric.Abs, "neg": decimal.Numeric.Neg}
)

// EvaluateFormula returns the numeric that a query's result stands for.
func EvaluateFormula(formula string) (_ decimal.Numeric, err error) {
	var stack []decimal.Numeric
	for word := range strings.FieldsSeq(formula) {
		switch top := len(stack) - 1; {
		case binarySteps[word] != nil && top > 0:
			stack[top-1], err = binarySteps[word](stack[top-1], stack[top])
			stack = stack[:top]
		case unarySteps[word] != nil && top >= 0:
			stack[top] = unarySteps[word](stack[top])
		default:
			stack = append(stack, decimal.Numeric{})
			stack[top+1], err = decimal.Parse(word)
		}
		if err != nil {
			return decimal.Numeric{}, err
		}
	}
	if len(stack) != 1 {
		return decimal.Numeric{}, sqlerr.New(sqlerr.ProtocolViolation, "Trino returned %.100q for a numeric", formula)
	}
	return stack[0], nil
}
