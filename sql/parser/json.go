package parser

import (
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// jsonValue parses json_value(json, path [RETURNING type]).
func (p *parser) jsonValue(call *ast.Call) ast.Expr {
	call.Args = list(p, p.expr)
	var value ast.Expr = call
	if p.accept("returning") {
		value = &ast.Cast{Operand: call, Type: p.typeName(), Try: true, Pos: call.Pos}
	}
	p.refuse("json_value with ", "passing", "default", "null on", "error on")
	p.closeList(")")
	return value
}

// jsonObject parses json_object(key : value, KEY key VALUE value, ...), or a plain call.
func (p *parser) jsonObject(call *ast.Call) ast.Expr {
	pairs := false
	for more := !p.is(")"); more; more = p.accept(",") {
		if p.is("key") && (isString(p.peek(1)) || isName(p.peek(1)) && p.peek(1).Key != "value") {
			p.next()
		}
		call.Args = append(call.Args, p.expr())
		if pairs = pairs || len(call.Args) == 1 && p.isAny(":", "value"); pairs {
			p.expectAny(":", "value")
			call.Args = append(call.Args, p.expr())
		}
	}
	p.refuse("json_object with ", "absent on", "null on", "with", "without", "returning", "format")
	p.closeList(")")
	if pairs && p.trino {
		return builtinCall("json_format", call.Pos, builtinCall("json_build_object", call.Pos, call.Args...))
	}
	if pairs {
		return builtinCall("json_build_object", call.Pos, call.Args...)
	}
	return call
}

// isJSON parses what follows x IS [NOT] JSON.
func (p *parser) isJSON(operand ast.Expr, pos sqlerr.Pos) ast.Expr {
	call := builtinCall("json_valid", pos, &ast.Cast{Operand: operand, Type: &ast.TypeName{Name: "text", Pos: pos}, Pos: pos})
	if !p.accept("value") && p.isAny("array", "object", "scalar") {
		call.Args = append(call.Args, textLiteral(p.next().Key, pos))
	}
	p.refuse("IS JSON ", "with unique", "without unique")
	return call
}

var recordFunctions = wordSet("json_to_record jsonb_to_record json_to_recordset jsonb_to_recordset")

// recordFields parses the alias that gives a record function its columns.
func (p *parser) recordFields(function *ast.TableFunc) {
	p.accept("as")
	if !p.is("(") {
		function.Alias.Name = p.ident()
	}
	function.Fields = parenList(p, func() ast.ColumnDef { return ast.ColumnDef{Name: p.label(), Type: p.typeName()} })
}
