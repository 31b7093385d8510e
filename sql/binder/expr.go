package binder

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

func (b *Binder) expr(e ast.Expr, s *scope) plan.Expr {
	b.descend(ast.Position(e))
	defer b.ascend()
	switch e := e.(type) {
	case *ast.Literal:
		return b.literal(e)
	case *ast.Param:
		return b.parameter(e)
	case *ast.ColumnRef:
		return b.columnRef(e, s)
	case *ast.Unary:
		return b.call(e.Op, e.Pos, b.expr(e.Operand, s))
	case *ast.Binary:
		return b.binary(e, s)
	case *ast.Logical:
		return b.logical(e, s)
	case *ast.Not:
		return plan.Not(b.boolean(e.Operand, s, "NOT"))
	case *ast.Is:
		return b.is(e, s)
	case *ast.Between:
		return b.between(e, s)
	case *ast.InList:
		return b.inList(e, s)
	case *ast.Case:
		return b.caseExpr(e, s)
	case *ast.Cast:
		return b.cast(e, s)
	case *ast.Call:
		return b.functionCall(e, s)
	case *ast.Subquery:
		return b.scalarSubquery(e, s)
	case *ast.Exists:
		return &plan.Subquery{Kind: plan.ExistsSubquery, Query: b.query(e.Query, s, nil).node}
	case *ast.ArraySubquery:
		return b.arraySubquery(e, s)
	case *ast.Quantified:
		return b.quantified(e, s)
	case *ast.Row:
		return b.call("row", e.Pos, b.exprs(e.Fields, s)...)
	case *ast.Subscript:
		return b.subscript(e, s)
	case *ast.Slice:
		return b.slice(e, s)
	case *ast.FieldAccess:
		return b.fields(b.expr(e.Operand, s), ast.Name{e.Field})
	case *ast.Collate:
		return b.collate(e, s)
	}
	panic(sqlerr.New(sqlerr.SyntaxError, "*, DEFAULT or a lambda is not allowed here").At(ast.Position(e)))
}

// exprs binds a list, in which t.* stands for its columns.
func (b *Binder) exprs(list []ast.Expr, s *scope) []plan.Expr {
	bound := make([]plan.Expr, 0, len(list))
	for _, e := range list {
		if star, ok := e.(*ast.Star); ok {
			bound = append(bound, relation{columns: b.star(star, s)}.exprs()...)
		} else {
			bound = append(bound, b.expr(e, s))
		}
	}
	return bound
}

func (b *Binder) condition(e ast.Expr, s *scope) plan.Expr { return b.boolean(e, s, s.clause) }

func (b *Binder) boolean(e ast.Expr, s *scope, context string) plan.Expr {
	bound := b.expr(e, s)
	if b.mysql() && mysqlConverts(bound.Type(), types.Boolean) {
		return b.mysqlConvert(bound, types.Boolean, ast.Position(e))
	}
	return b.require(bound, types.Boolean, types.Implicit, "argument of "+context, ast.Position(e))
}

func (b *Binder) logical(e *ast.Logical, s *scope) plan.Expr {
	combine, word := plan.And, "AND"
	if e.Op == ast.Or {
		combine, word = plan.Or, "OR"
	}
	operands := make([]plan.Expr, len(e.Operands))
	for i, operand := range e.Operands {
		operands[i] = b.boolean(operand, s, word)
	}
	return combine(operands...)
}

func (b *Binder) is(e *ast.Is, s *scope) plan.Expr {
	var tests []plan.Expr
	switch e.Test {
	case ast.IsNull:
		for _, field := range b.rowOperand(e.Operand, s) {
			tests = append(tests, plan.IsNull(field))
		}
	case ast.IsUnknown:
		tests = append(tests, plan.IsNull(b.boolean(e.Operand, s, "IS UNKNOWN")))
	case ast.IsTrue:
		tests = append(tests, isTrue(b.boolean(e.Operand, s, "IS TRUE")))
	case ast.IsFalse:
		tests = append(tests, isTrue(plan.Not(b.boolean(e.Operand, s, "IS FALSE"))))
	}
	if e.Negated {
		return plan.Not(plan.Or(tests...))
	}
	return plan.And(tests...)
}

func isTrue(condition plan.Expr) plan.Expr { return plan.Coalesce(condition, plan.Bool(false)) }

func (b *Binder) caseExpr(e *ast.Case, s *scope) plan.Expr {
	if e.Operand == nil {
		return b.caseArms(e, s, func(when ast.Expr) plan.Expr { return b.boolean(when, s, "CASE/WHEN") })
	}
	return let(b.known(b.expr(e.Operand, s)), func(operand plan.Expr) plan.Expr {
		return b.caseArms(e, s, func(when ast.Expr) plan.Expr {
			return b.call(plan.Equals, ast.Position(when), operand, b.expr(when, s))
		})
	})
}

func (b *Binder) caseArms(e *ast.Case, s *scope, condition func(ast.Expr) plan.Expr) plan.Expr {
	var conditions, results, args []plan.Expr
	for _, when := range e.Whens {
		conditions, results = append(conditions, condition(when.Cond)), append(results, b.expr(when.Result, s))
	}
	otherwise := plan.Null(types.Unknown)
	if e.Else != nil {
		otherwise = b.expr(e.Else, s)
	}
	results = b.unify(append(results, otherwise), "CASE", e.Pos)
	for i := range conditions {
		args = append(args, conditions[i], results[i])
	}
	return plan.Case(append(args, results[len(conditions)])...)
}

// let lets body use value many times while it is computed once.
func let(value plan.Expr, body func(plan.Expr) plan.Expr) plan.Expr {
	if plan.Size(value) == 1 && !plan.IsVolatile(value) && !plan.HasSubquery(value) {
		return body(value)
	}
	bound := plan.NewColumn("it", value.Type())
	result := body(bound)
	if plan.HasSubquery(result) && !plan.IsVolatile(value) {
		// A subquery becomes a join, which cannot see the bound name.
		return plan.Substitute(result, plan.Mapping{bound: value})
	}
	return &plan.Apply{Op: plan.OpLet, Args: []plan.Expr{value, result}, Bound: bound, Result: result.Type()}
}

func (b *Binder) subscript(e *ast.Subscript, s *scope) plan.Expr {
	operand := b.expr(e.Operand, s)
	if name, ok := e.Index.(*ast.Literal); ok && operand.Type().Kind == types.KindStruct {
		if name.Kind == ast.StringLiteral {
			return b.fields(operand, ast.Name{{Name: name.Text, Pos: name.Pos}})
		}
		fields := b.structFields(operand)
		if index := b.outputIndex(name, fields, "field"); index >= 0 {
			return fields[index].expr
		}
	}
	if operand.Type().IsVector() {
		return b.expand("$1[$2 + 1]", []plan.Expr{plan.Cast(operand, operand.Type().Plain()), b.expr(e.Index, s)}, e.Pos)
	}
	return b.call("[]", e.Pos, operand, b.expr(e.Index, s))
}

func (b *Binder) slice(e *ast.Slice, s *scope) plan.Expr {
	const last = 1<<31 - 1
	args := []plan.Expr{b.expr(e.Operand, s), plan.BigInt(1), plan.BigInt(last)}
	for i, bound := range []ast.Expr{e.Low, e.High} {
		if bound != nil {
			args[i+1] = b.expr(bound, s)
			if args[0].Type().IsVector() {
				args[i+1] = b.call("+", e.Pos, args[i+1], plan.BigInt(1))
			}
		}
	}
	if args[0].Type().IsVector() {
		args[0] = plan.Cast(args[0], args[0].Type().Plain())
	}
	return b.call("[:]", e.Pos, args...)
}

// collate accepts the collations that mean what tarn does anyway: order by bytes.
func (b *Binder) collate(e *ast.Collate, s *scope) plan.Expr {
	if !slices.ContainsFunc([]string{"default", "C", "POSIX", "ucs_basic", "utf8_binary"}, func(name string) bool {
		return matches(e.Collation.Last(), name)
	}) {
		panic(sqlerr.Unsupported("collation %q", e.Collation).WithHint("Text sorts by its bytes.").At(e.Pos))
	}
	return b.expr(e.Operand, s)
}

func mapExprs(exprs []plan.Expr, pos sqlerr.Pos, change func(plan.Expr, sqlerr.Pos) plan.Expr) []plan.Expr {
	changed := make([]plan.Expr, len(exprs))
	for i, e := range exprs {
		changed[i] = change(e, pos)
	}
	return changed
}

func isKind(e plan.Expr, kinds ...types.Kind) bool { return slices.Contains(kinds, e.Type().Kind) }

func textLiteral(text string) plan.Expr { return plan.Literal(types.NewText(text)) }
