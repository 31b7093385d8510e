package binder

import (
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/parser"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// The hidden columns by which a table tells where a row is.
const (
	fileColumn     = "_file"
	positionColumn = "_pos"
	// trinoFileColumn is another name for fileColumn.
	trinoFileColumn = "$path"
)

// specialForms are the functions that no kernel can be, because they skip arguments or look at more than values.
// One that returns nil leaves the call to the overloads of its name.
var specialForms map[string]func(*Binder, *ast.Call, *scope) plan.Expr

// init fills specialForms, which its own entries reach.
func init() {
	specialForms = map[string]func(*Binder, *ast.Call, *scope) plan.Expr{
		"coalesce": (*Binder).coalesce, "ifnull": (*Binder).coalesce, "nvl": (*Binder).coalesce,
		"if": (*Binder).ifCall, "iff": (*Binder).ifCall, "nvl2": (*Binder).nvl2, "try": (*Binder).try,
		"isnull": (*Binder).nullTest, "isnotnull": (*Binder).nullTest,
		"grouping": (*Binder).grouping, "grouping_id": (*Binder).grouping,
		"pg_typeof": (*Binder).typeOfCall, "typeof": (*Binder).typeOfCall,
		"input_file_name": (*Binder).inputFileName, "struct": (*Binder).structCall,
		"decode": (*Binder).decode, "from_json": (*Binder).fromJSON, "arrays_zip": (*Binder).arraysZip,
		"monotonically_increasing_id": (*Binder).rowIndex,
		"rand":                        (*Binder).seededRandom, "random": (*Binder).seededRandom,
	}
	for _, name := range []string{
		"boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "text", "binary",
		"timestamp", "int2", "int4", "int8", "float4", "float8",
	} {
		specialForms[name] = (*Binder).castCall
	}
}

func checkArity(call *ast.Call, least, most int) {
	if len(call.Args) < least || len(call.Args) > most {
		fail(call.Pos, sqlerr.UndefinedFunction, "function %s does not take %d arguments", call.Name, len(call.Args))
	}
}

func (b *Binder) coalesce(call *ast.Call, s *scope) plan.Expr {
	checkArity(call, 1, len(call.Args))
	return plan.Coalesce(b.unify(b.arguments(call, s), "COALESCE", call.Pos)...)
}

func (b *Binder) ifCall(call *ast.Call, s *scope) plan.Expr {
	checkArity(call, 2, 3)
	choice := &ast.Case{Whens: []ast.When{{Cond: call.Args[0], Result: call.Args[1]}}, Pos: call.Pos}
	if len(call.Args) == 3 {
		choice.Else = call.Args[2]
	}
	return b.expr(choice, s)
}

func (b *Binder) nvl2(call *ast.Call, s *scope) plan.Expr {
	checkArity(call, 3, 3)
	absent := &ast.Is{Operand: call.Args[0], Test: ast.IsNull, Pos: call.Pos}
	return b.expr(&ast.Case{Whens: []ast.When{{Cond: absent, Result: call.Args[2]}}, Else: call.Args[1], Pos: call.Pos}, s)
}

func (b *Binder) nullTest(call *ast.Call, s *scope) plan.Expr {
	checkArity(call, 1, 1)
	return b.is(&ast.Is{Operand: call.Args[0], Test: ast.IsNull, Negated: functionName(call) == "isnotnull"}, s)
}

func (b *Binder) try(call *ast.Call, s *scope) plan.Expr {
	checkArity(call, 1, 1)
	if cast, ok := call.Args[0].(*ast.Cast); ok {
		return plan.Try(b.cast(&ast.Cast{Operand: cast.Operand, Type: cast.Type, Try: true, Pos: cast.Pos}, s))
	}
	return plan.Try(b.known(b.expr(call.Args[0], s)))
}

func (b *Binder) typeOfCall(call *ast.Call, s *scope) plan.Expr {
	checkArity(call, 1, 1)
	operand := b.expr(call.Args[0], s)
	t := operand.Type()
	if spelling, ok := typeSpellings[b.Dialect]; ok && functionName(call) == "typeof" {
		if value, _ := plan.ValueOf(operand); !value.IsNull() {
			t = t.Known()
		}
		return plan.Literal(types.NewText(spelling.of(t)))
	}
	if t.Kind == types.KindDecimal && functionName(call) == "pg_typeof" {
		t = types.Numeric // PostgreSQL leaves out the precision
	}
	return plan.Literal(types.NewText(t.String()))
}

func (b *Binder) inputFileName(call *ast.Call, s *scope) plan.Expr {
	checkArity(call, 0, 0)
	file, ok := find(s.columns, nil, ast.Ident{Name: fileColumn, Pos: call.Pos})
	if !ok {
		fail(call.Pos, sqlerr.UndefinedColumn, "input_file_name() needs a table or files directly in FROM")
	}
	s.noteUse(file.expr, call.Pos)
	return file.expr
}

// rowIndex numbers the rows from 0, as Spark does within one partition.
func (b *Binder) rowIndex(call *ast.Call, s *scope) plan.Expr {
	checkArity(call, 0, 0)
	number := &ast.Call{Name: ast.Name{{Name: "row_number"}}, Over: &ast.Window{Pos: call.Pos}, Pos: call.Pos}
	return b.call("-", call.Pos, b.windowCall(number, s), plan.BigInt(1))
}

// decode binds decode(x, search, result, ... [, otherwise]), in which NULL matches NULL.
func (b *Binder) decode(call *ast.Call, s *scope) plan.Expr {
	if len(call.Args) < 3 {
		return nil
	}
	choice, rest := &ast.Case{Pos: call.Pos}, call.Args[1:]
	for ; len(rest) > 1; rest = rest[2:] {
		choice.Whens = append(choice.Whens, ast.When{Cond: rest[0], Result: rest[1]})
	}
	if len(rest) == 1 {
		choice.Else = rest[0]
	}
	return let(b.expr(call.Args[0], s), func(operand plan.Expr) plan.Expr {
		return b.caseArms(choice, s, func(search ast.Expr) plan.Expr {
			return b.call(ast.OpNotDistinct, ast.Position(search), operand, b.expr(search, s))
		})
	})
}

// fromJSON hands the function a NULL of the type that its schema spells.
func (b *Binder) fromJSON(call *ast.Call, s *scope) plan.Expr {
	checkArity(call, 2, 3)
	if len(call.Args) == 3 {
		panic(sqlerr.Unsupported("from_json with options").At(call.Pos))
	}
	text, pos := b.constant(call.Args[1], types.Text, "the schema of from_json").Text(), ast.Position(call.Args[1])
	t, err := b.schemaType(text)
	if err != nil {
		inSchema := sqlerr.From(err).WithDetail("In the schema of from_json.")
		inSchema.Pos = pos // its own position is in another text
		panic(inSchema)
	}
	return b.call("from_json", call.Pos, b.expr(call.Args[0], s), plan.Null(t))
}

// schemaType reads a type, or the fields of a struct.
func (b *Binder) schemaType(text string) (types.Type, error) {
	name, err := parser.ParseType(text, dialect.Spark)
	if err != nil {
		name, err = parser.ParseType("struct<"+text+">", dialect.Spark)
	}
	if err != nil {
		return types.Type{}, err
	}
	return b.Type(name)
}

// castCall binds a type's name used as a function.
func (b *Binder) castCall(call *ast.Call, s *scope) plan.Expr {
	if len(b.Functions.Lookup(functionName(call), b.Dialect)) > 0 {
		return nil
	}
	checkArity(call, 1, 1)
	return b.cast(&ast.Cast{Operand: call.Args[0], Type: &ast.TypeName{Name: functionName(call)}, Pos: call.Pos}, s)
}
