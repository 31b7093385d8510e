package binder

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

func functionName(call *ast.Call) string {
	name := call.Name
	if len(name) == 2 && matches(name[0], "pg_catalog") {
		name = name[1:]
	}
	return strings.ToLower(name.String())
}

func (b *Binder) functionCall(call *ast.Call, s *scope) plan.Expr {
	call = b.plainSpelling(call)
	name := functionName(call)
	if g, ok := b.generator(name); ok {
		return b.generatedValue(g, call, s)
	}
	if slices.ContainsFunc(call.Args, isLambda) {
		return b.lambdaCall(call, s)
	}
	if bind, ok := specialForms[name]; ok {
		checkPlainCall(call)
		if bound := bind(b, call, s); bound != nil {
			return bound
		}
	}
	classes := map[overload.Class]bool{}
	for _, candidate := range b.Functions.Lookup(name, b.Dialect) {
		classes[candidate.Declared().Class] = true
	}
	switch {
	case len(classes) == 0:
		panic(b.undefinedFunction(name, b.arguments(call, s)).At(call.Pos))
	case call.Over != nil && (classes[overload.Aggregate] || classes[overload.Window]):
		return b.windowCall(call, s)
	case classes[overload.Aggregate]:
		return b.aggregate(call, s)
	case classes[overload.Window] && len(call.WithinGroup) > 0:
		return b.hypotheticalRank(call, s)
	case classes[overload.Window]:
		fail(call.Pos, sqlerr.WrongObjectType, "window function %s requires an OVER clause", name)
	}
	checkPlainCall(call)
	return b.withPostgresType(name, b.call(name, call.Pos, b.arguments(call, s)...), call.Pos)
}

// withPostgresType gives a field of a date the type that it has in PostgreSQL, where it never divides as an integer.
// The definitions of other functions keep the integer.
func (b *Binder) withPostgresType(name string, result plan.Expr, pos sqlerr.Pos) plan.Expr {
	switch {
	case b.Dialect != dialect.Postgres || b.macroArgs != nil:
	case name == "extract" && result.Type().IsInteger():
		return b.convert(result, result.Type().AsDecimal(), pos)
	case name == "date_part":
		return b.convert(result, types.Double, pos)
	}
	return result
}

// unitFirst lists the functions whose first argument Spark spells as a bare word.
var unitFirst = []string{"timestampdiff", "timestampadd", "datediff", "date_diff", "dateadd", "date_add"}

func (b *Binder) arguments(call *ast.Call, s *scope) []plan.Expr {
	args := call.Args
	if len(args) == 3 && slices.Contains(unitFirst, functionName(call)) {
		if unit, ok := args[0].(*ast.ColumnRef); ok && len(unit.Name) == 1 && !unit.Name[0].Quoted {
			args = []ast.Expr{&ast.Literal{Kind: ast.StringLiteral, Text: unit.Name[0].Name, Pos: unit.Pos}, args[1], args[2]}
		}
	}
	return b.exprs(args, s)
}

// checkPlainCall refuses the clauses that only aggregates take.
func checkPlainCall(call *ast.Call) {
	if len(call.Named) > 0 {
		fail(call.Named[0].Name.Pos, sqlerr.UndefinedFunction, "function %s takes no named arguments", call.Name)
	}
	if call.Star || call.Distinct || call.IgnoreNulls || call.Filter != nil || call.Over != nil ||
		len(call.OrderBy)+len(call.WithinGroup) > 0 {
		fail(call.Pos, sqlerr.WrongObjectType, "%s is not an aggregate or window function", call.Name)
	}
}

// call binds a call of a scalar function or operator.
func (b *Binder) call(name string, pos sqlerr.Pos, args ...plan.Expr) plan.Expr {
	if b.mysql() {
		return b.mysqlCall(name, pos, args)
	}
	return b.apply(name, pos, args...)
}

// apply binds a call to the overload that suits its arguments best.
func (b *Binder) apply(name string, pos sqlerr.Pos, args ...plan.Expr) plan.Expr {
	choice := b.choose(name, args, pos)
	if spelled := b.spellReferences(choice, args); spelled != nil {
		args, choice = spelled, b.choose(name, spelled, pos)
	}
	args = b.convertAll(args, choice.Params, pos)
	if slices.Contains(comparisons, name) {
		args = mapExprs(args, pos, b.compared)
	}
	if macro := choice.Function.Declared().Macro; macro != "" {
		return b.expand(macro, args, pos)
	}
	return &plan.Apply{Op: plan.OpCall, Function: choice.Function, Args: args, Result: choice.Result}
}

func (b *Binder) choose(name string, exprs []plan.Expr, pos sqlerr.Pos) overload.Choice {
	candidates, args := b.Functions.Lookup(name, b.Dialect), b.knownArguments(exprs)
	if slices.ContainsFunc(args, func(arg overload.Argument) bool { return arg.Type.Kind == types.KindDecimal }) &&
		(isOperator(name) || len(args) > 1 && name == "nullif") {
		for i := range args {
			if args[i].Type.Kind == types.KindUnknown && !args[i].Value.IsNull() && name != "||" {
				args[i] = overload.Argument{Type: types.Numeric} // the literal must not be rounded to the other's scale
			}
		}
	}
	choice, ok := overload.Choose(candidates, args, overload.Implicit)
	if !ok {
		choice, ok = b.chooseLoosely(candidates, args)
	}
	if !ok {
		panic(b.undefinedFunction(name, exprs).At(pos))
	}
	if slices.Contains(orderingFunctions, name) {
		checkOrdered(pos, exprs...)
	}
	return choice
}

// chooseLoosely tries the conversions that apply only when no overload fits without them.
func (b *Binder) chooseLoosely(candidates []overload.Function, args []overload.Argument) (overload.Choice, bool) {
	if b.mysql() {
		return chooseAsMySQL(candidates, args)
	}
	choice, ok := overload.Choose(candidates, args, func(from, to types.Type) bool {
		// Spark and Trino take a bigint, or what extract gives, wherever an integer is wanted.
		whole := from.IsInteger() || from.Kind == types.KindDecimal && from.Scale == 0
		return overload.Implicit(from, to) || whole && to.IsInteger() ||
			b.lenient() && to.Kind == types.KindText && !from.IsNested()
	})
	if ok || !b.lenient() {
		return choice, ok
	}
	for _, stand := range []types.Type{types.Double, types.Unknown} {
		replaced := slices.Clone(args)
		for i := range replaced {
			if replaced[i].Type.Kind == types.KindText {
				replaced[i] = overload.Argument{Type: stand}
			}
		}
		if choice, ok = overload.Choose(candidates, replaced, overload.Implicit); ok {
			break
		}
	}
	return choice, ok
}

func isOperator(name string) bool {
	return !unicode.IsLetter(rune(name[0])) || strings.Contains(name, " ")
}

func noSuchFunction(name string, args []plan.Expr) *sqlerr.Error {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.Type().String()
	}
	switch {
	case name == "[]" || name == "[:]":
		return sqlerr.New(sqlerr.DatatypeMismatch, "cannot subscript type %s with type %s", names[0], names[1])
	case name == "array":
		return sqlerr.New(sqlerr.DatatypeMismatch, "ARRAY types %s cannot be matched", strings.Join(slices.Compact(names), ", "))
	case isOperator(name) && len(names) == 2:
		return sqlerr.New(sqlerr.UndefinedFunction, "operator does not exist: %s %s %s", names[0], name, names[1])
	case isOperator(name) && len(names) == 1:
		return sqlerr.New(sqlerr.UndefinedFunction, "operator does not exist: %s %s", name, names[0])
	}
	return sqlerr.New(sqlerr.UndefinedFunction, "function %s(%s) does not exist", name, strings.Join(names, ", "))
}

func (b *Binder) undefinedFunction(name string, args []plan.Expr) *sqlerr.Error {
	err, known := noSuchFunction(name, args), b.Functions.Names()
	switch {
	case len(b.Functions.Lookup(name, b.Dialect)) > 0:
		hint := "You might need to add explicit type casts."
		if !isOperator(name) {
			hint += fmt.Sprintf(" SHOW FUNCTIONS LIKE '%s' shows its use.", name)
		}
		return err.WithHint("%s", hint)
	case slices.Contains(known, name):
		return err.WithHint("It exists in another dialect: see SET dialect.")
	}
	return err.Suggesting(name, slices.AppendSeq(known, maps.Keys(specialForms)))
}
