package trinosql

import (
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
)

func (r *rendering) expr(e plan.Expr, s *scope) term { return r.render(r.simplify(e), s) }

func (r *rendering) exprs(exprs []plan.Expr, s *scope) (terms []term) {
	for _, e := range exprs {
		terms = append(terms, r.expr(e, s))
	}
	return terms
}

func (r *rendering) conditions(exprs []plan.Expr, s *scope) []string { return sqlOf(r.exprs(exprs, s)) }

func sqlOf(terms []term) (sql []string) {
	for _, t := range terms {
		sql = append(sql, t.sql)
	}
	return sql
}

// simplify computes here whatever is the same for every row, so that now(), a setting or any function of constants has
// tarn's value. What fails is left, since no row may reach it.
func (r *rendering) simplify(e plan.Expr) plan.Expr {
	apply, ok := plan.MapArgs(e, r.simplify).(*plan.Apply)
	if !ok {
		return e
	}
	if !slices.ContainsFunc(apply.Args, plan.Varies) || (apply.Bound != nil || apply.Op == plan.OpTry) && isClosed(apply) {
		if !plan.IsVolatile(apply) {
			if value, err := r.Evaluator.Evaluate(apply); err == nil {
				return plan.Literal(value)
			}
		}
	}
	switch apply.Op {
	case plan.OpAnd:
		if plan.IndexOf(apply.Args, plan.Bool(false)) >= 0 {
			return plan.Bool(false)
		}
		return plan.And(apply.Args...)
	case plan.OpCase:
		return plan.SettledCase(apply.Args)
	}
	return apply
}

func isClosed(e plan.Expr) bool { return len(plan.Used(e)) == 0 && !plan.HasSubquery(e) }

// render writes an expression that is already simplified.
func (r *rendering) render(e plan.Expr, s *scope) term {
	switch e := e.(type) {
	case *plan.Column:
		return s.lookup(e)
	case *plan.Constant:
		return literal(e.Value)
	case *plan.Subquery:
		return r.subquery(e, s)
	}
	rendered := r.apply(e.(*plan.Apply), s)
	limited(rendered.formula)
	limited(rendered.sql)
	return rendered
}

func (r *rendering) apply(e *plan.Apply, s *scope) term {
	switch e.Op {
	case plan.OpCall:
		return r.newCall(e.Function, e.Args, e.Result, s).render()
	case plan.OpCast:
		return r.cast(r.render(e.Args[0], s), e.Args[0].Type(), e.Result, e.Rounding)
	case plan.OpLet, plan.OpTransform:
		return r.lambda(e, s)
	case plan.OpCase, plan.OpCoalesce:
		if slices.ContainsFunc(e.Args[1:], func(arg plan.Expr) bool { return plan.Contains(arg, mayGiveSeveralRows) }) {
			panic(Refuse("a subquery in a branch of CASE or coalesce, which may give several rows where it is not needed,"))
		}
	case plan.OpTry:
		if plan.HasSubquery(e) {
			panic(Refuse("a subquery whose errors are ignored"))
		}
	}
	args := make([]term, len(e.Args))
	for i, arg := range e.Args {
		args[i] = r.render(arg, s)
	}
	sql := sqlOf(args)
	switch e.Op {
	case plan.OpTry:
		return args[0].through(func(sql string) string { return "try(" + sql + ")" })
	case plan.OpAnd:
		return term{sql: "(" + strings.Join(sql, " AND ") + ")"}
	case plan.OpOr:
		return term{sql: "(" + strings.Join(sql, " OR ") + ")"}
	case plan.OpNot:
		return term{sql: "(NOT " + sql[0] + ")"}
	case plan.OpIsNull:
		return term{sql: "(" + sql[0] + " IS NULL)"}
	case plan.OpIn:
		if e.Args[0].Type().IsNested() || slices.ContainsFunc(e.Args[1:], mayBeNaN) {
			panic(Refuse("IN with NaN or with values of a nested type"))
		}
		return term{sql: "(" + sql[0] + " IN (" + commas(sql[1:]) + "))"}
	case plan.OpCoalesce:
		if e.Result.Kind != types.KindNumeric {
			return term{sql: "coalesce(" + commas(sql) + ")"}
		}
		var arms []term
		for _, arg := range args[:len(args)-1] {
			arms = append(arms, term{sql: r.repeatable(arg.sql) + " IS NOT NULL"}, arg)
		}
		return caseOf(append(arms, args[len(args)-1]))
	}
	return caseOf(args)
}

func mayGiveSeveralRows(e plan.Expr) bool {
	subquery, ok := e.(*plan.Subquery)
	if !ok || subquery.Kind != plan.ScalarSubquery {
		return false
	}
	for n := subquery.Query; ; n = *plan.Inputs(n)[0] {
		switch n := n.(type) {
		case *plan.Project, *plan.Filter, *plan.Sort:
		case *plan.Aggregate:
			return len(n.Keys) > 0
		case *plan.Limit:
			return n.Count != 1
		default:
			return true
		}
	}
}

// repeatable is for SQL that is about to be written twice.
func (r *rendering) repeatable(sql string) string {
	if r.volatile > 0 {
		panic(Refuse("this use of a numeric beside a value that may vary"))
	}
	return sql
}

// caseOf takes pairs of condition and result, and a last result.
func caseOf(arms []term) term {
	var results []term
	for i := 1; i < len(arms); i += 2 {
		results = append(results, arms[i])
	}
	return choose(append(results, arms[len(arms)-1]), func(parts []string) string {
		var sql strings.Builder
		for i, part := range parts[:len(parts)-1] {
			sql.WriteString(" WHEN " + arms[2*i].sql + " THEN " + part)
		}
		return "CASE" + sql.String() + " ELSE " + parts[len(parts)-1] + " END"
	})
}

// maxLambdaDepth keeps Trino's analysis short, whose time multiplies with each lambda within another.
const maxLambdaDepth = 5

func (r *rendering) lambda(e *plan.Apply, s *scope) term {
	if r.lambdaDepth++; r.lambdaDepth > maxLambdaDepth {
		panic(Refuse("an expression that needs deeply nested lambdas"))
	}
	defer func() { r.lambdaDepth-- }()
	if plan.HasSubquery(e.Args[1]) || e.Bound.Type().Kind == types.KindNumeric || e.Args[1].Type().Kind == types.KindNumeric {
		panic(Refuse("a subquery or a numeric in a lambda"))
	}
	input, inner, parameter := r.render(e.Args[0], s).sql, newScope(s), r.alias("v")
	inner.terms[e.Bound] = term{sql: parameter}
	body := parameter + " -> " + r.render(e.Args[1], inner).sql
	switch {
	case e.Op == plan.OpLet:
		return term{sql: "transform(ARRAY[" + input + "], " + body + ")[1]"}
	case e.Args[0].Type().Kind == types.KindMap:
		input = "map_entries(" + input + ")"
	}
	return term{sql: "transform(" + input + ", " + body + ")"}
}
