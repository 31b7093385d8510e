package binder

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

var comparisons = []string{"=", "<>", "<", "<=", ">", ">=", ast.OpDistinct, ast.OpNotDistinct}

func (b *Binder) binary(e *ast.Binary, s *scope) plan.Expr {
	if slices.Contains(comparisons, e.Op) {
		return b.compare(e.Op, b.rowOperand(e.Left, s), b.rowOperand(e.Right, s), e.Pos)
	}
	left, right := b.expr(e.Left, s), b.expr(e.Right, s)
	if b.Dialect == dialect.Spark {
		left, right = b.sparkOperand(e.Op, left, right, e.Pos), b.sparkOperand(e.Op, right, left, e.Pos)
	}
	return b.call(e.Op, e.Pos, left, right)
}

// rowOperand binds the fields of (a, b), or any other expression as a row of one.
func (b *Binder) rowOperand(e ast.Expr, s *scope) []plan.Expr {
	if row, ok := e.(*ast.Row); ok && len(row.Fields) > 1 {
		return b.exprs(row.Fields, s)
	}
	if subquery, ok := e.(*ast.Subquery); ok {
		return b.rowSubquery(subquery, s)
	}
	return []plan.Expr{b.expr(e, s)}
}

// compare compares two rows field by field, so that a NULL field makes the result NULL only where it matters.
func (b *Binder) compare(op string, left, right []plan.Expr, pos sqlerr.Pos) plan.Expr {
	if len(left) != len(right) {
		left, right = b.spreadRow(left), b.spreadRow(right)
	}
	if len(left) != len(right) {
		fail(pos, sqlerr.SyntaxError, "unequal number of entries in row expressions")
	}
	if slices.Contains([]string{"<", "<=", ">", ">="}, op) {
		checkOrdered(pos, slices.Concat(left, right)...)
	}
	last := len(left) - 1
	result := b.call(op, pos, left[last], right[last])
	for i := last - 1; i >= 0; i-- {
		switch op {
		case "=", ast.OpNotDistinct:
			result = plan.And(b.call(op, pos, left[i], right[i]), result)
		case "<>", ast.OpDistinct:
			result = plan.Or(b.call(op, pos, left[i], right[i]), result)
		default:
			tied := b.call(plan.Equals, pos, b.again(left[i], pos), b.again(right[i], pos))
			result = plan.Or(b.call(op[:1], pos, left[i], right[i]), plan.And(tied, result))
		}
	}
	return result
}

// checkOrdered refuses jsonb, whose text does not sort as its values do in PostgreSQL.
func checkOrdered(pos sqlerr.Pos, exprs ...plan.Expr) {
	if slices.ContainsFunc(plan.TypesOf(exprs), holdsJSONB) {
		panic(sqlerr.Unsupported("ordering jsonb").WithHint("Cast the value to a number or to text.").At(pos))
	}
}

func holdsJSONB(t types.Type) bool {
	return t.Equal(types.JSONB) || slices.ContainsFunc(t.Fields, func(field types.Field) bool { return holdsJSONB(field.Type) })
}

// orderingFunctions compare their arguments, or the elements of those, for order.
var orderingFunctions = []string{"min", "max", "greatest", "least", "array_sort", "sort_array", "array_min", "array_max"}

// compared returns e in the form in which equal values are alike: jsonb keeps the digits that a number was written with.
func (b *Binder) compared(e plan.Expr, pos sqlerr.Pos) plan.Expr {
	if e.Type().Equal(types.JSONB) {
		return b.apply("jsonb_trim_scale", pos, e)
	}
	return e
}

func (b *Binder) spreadRow(row []plan.Expr) []plan.Expr {
	if len(row) == 1 && row[0].Type().Kind == types.KindStruct {
		return b.fieldValues(row[0])
	}
	return row
}

// again accounts for one more use of e in the plan.
func (b *Binder) again(e plan.Expr, pos sqlerr.Pos) plan.Expr {
	b.spend(plan.Size(e), pos)
	return e
}

func (b *Binder) between(e *ast.Between, s *scope) plan.Expr {
	return repeating(b.rowOperand(e.Operand, s), func(operand []plan.Expr) plan.Expr {
		low, high := b.rowOperand(e.Low, s), b.rowOperand(e.High, s)
		within := func(low, high []plan.Expr) plan.Expr {
			return b.again(plan.And(b.compare(">=", operand, low, e.Pos), b.compare("<=", operand, high, e.Pos)), e.Pos)
		}
		if e.Symmetric {
			return plan.Or(within(low, high), within(high, low))
		}
		return within(low, high)
	})
}

// maxRepeatedSize is the largest operand that is spelled out for each of its comparisons, where the optimizer can use
// them one by one. A larger one is computed once, or nesting would double the plan at each level.
const maxRepeatedSize = 32

func repeating(operand []plan.Expr, test func([]plan.Expr) plan.Expr) plan.Expr {
	if len(operand) > 1 || plan.Size(operand[0]) <= maxRepeatedSize {
		return test(operand)
	}
	return let(operand[0], func(value plan.Expr) plan.Expr { return test([]plan.Expr{value}) })
}

func (b *Binder) inList(e *ast.InList, s *scope) plan.Expr {
	return repeating(b.rowOperand(e.Operand, s), func(operand []plan.Expr) plan.Expr { return b.among(operand, e, s) })
}

func (b *Binder) among(operand []plan.Expr, e *ast.InList, s *scope) plan.Expr {
	var constants, tests []plan.Expr
	for _, item := range e.List {
		row := b.rowOperand(item, s)
		if _, constant := row[0].(*plan.Constant); constant && len(row) == 1 && len(operand) == 1 {
			constants = append(constants, row[0])
		} else {
			tests = append(tests, b.again(b.compare(plan.Equals, operand, row, ast.Position(item)), e.Pos))
		}
	}
	if len(constants) > 0 {
		tests = slices.Insert(tests, 0, b.inConstants(operand[0], constants, e.Pos))
	}
	return plan.Or(tests...)
}

func (b *Binder) inConstants(operand plan.Expr, constants []plan.Expr, pos sqlerr.Pos) plan.Expr {
	if len(constants) == 1 {
		return b.call(plan.Equals, pos, operand, constants[0])
	}
	for i, constant := range constants {
		if i == 0 || constant.Type().Kind != constants[i-1].Type().Kind {
			b.choose(plan.Equals, []plan.Expr{operand, constant}, pos) // gives the usual error for types that differ
		}
	}
	args := append([]plan.Expr{operand}, constants...)
	if b.mysql() {
		if args = b.mysqlIn(operand, constants, pos); args == nil {
			return plan.Or(mapExprs(constants, pos, func(constant plan.Expr, pos sqlerr.Pos) plan.Expr {
				return b.call(plan.Equals, pos, b.again(operand, pos), constant)
			})...)
		}
	}
	args = mapExprs(b.unify(args, "IN", pos), pos, b.compared)
	for i, arg := range args[1:] {
		args[i+1] = plan.Literal(b.evaluate(arg, pos))
	}
	return &plan.Apply{Op: plan.OpIn, Args: args, Result: types.Boolean}
}
