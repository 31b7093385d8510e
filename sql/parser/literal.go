package parser

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/internal/lexer"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

var numberKinds = [...]ast.LiteralKind{
	lexer.Integer: ast.IntegerLiteral, lexer.Decimal: ast.DecimalLiteral, lexer.Float: ast.FloatLiteral,
}

// suffixTypes are the types of Spark's 1L and the like.
var suffixTypes = map[string]struct {
	name        string
	integerBits int
}{
	"y": {"tinyint", 8}, "s": {"smallint", 16}, "l": {"bigint", 64},
	"f": {name: "real"}, "d": {name: "double precision"}, "bd": {name: "decimal"},
}

func (p *parser) number(sign string, pos sqlerr.Pos) ast.Expr {
	token := p.next()
	text := sign + token.Text
	if token.Suffix == "" {
		return &ast.Literal{Kind: numberKinds[token.Kind], Text: text, Pos: pos}
	}
	target := suffixTypes[token.Suffix]
	if target.integerBits > 0 {
		// Spark's cast would hide the overflow behind a NULL.
		if _, err := strconv.ParseInt(text, 10, target.integerBits); err != nil {
			panic(sqlerr.New(sqlerr.NumericValueOutOfRange,
				`value "%.60s" is out of range for type %s`, text, target.name).At(pos))
		}
	}
	return castOfText(text, &ast.TypeName{Name: target.name, Pos: pos})
}

// stringLiteral joins adjacent strings: always in Spark and MySQL, and elsewhere across a line break.
func (p *parser) stringLiteral() *ast.Literal {
	pos, parts := p.pos(), []string{p.next().Text}
	for isString(p.token) && (p.spark || p.mysql || strings.Contains(p.text[p.lastEnd:p.token.Start], "\n")) {
		parts = append(parts, p.next().Text)
	}
	return textLiteral(strings.Join(parts, ""), pos)
}

func textLiteral(text string, pos sqlerr.Pos) *ast.Literal {
	return &ast.Literal{Kind: ast.StringLiteral, Text: text, Pos: pos}
}

func trueLiteral(pos sqlerr.Pos) *ast.Literal {
	return &ast.Literal{Kind: ast.BoolLiteral, Text: "true", Pos: pos}
}

func oneLiteral(pos sqlerr.Pos) *ast.Literal {
	return &ast.Literal{Kind: ast.IntegerLiteral, Text: "1", Pos: pos}
}

var (
	// sizedTypes can have a length or precision before the string of a typed literal.
	sizedTypes = wordSet("char character decimal numeric time timestamp timestamptz varchar")
	// sparkLiteralTypes can have a string in double quotes, which after any other word is an alias.
	sparkLiteralTypes = wordSet("date timestamp timestamp_ltz timestamp_ntz")
)

// atTypedLiteral reports whether a type and then a string come next.
func (p *parser) atTypedLiteral() bool {
	n := 1
	switch {
	case p.token.Kind != lexer.Word:
		return false
	case p.is("pg_catalog ."):
		n = 3
	case p.isAny("double precision", "character varying"):
		n = 2
	case sizedTypes[p.token.Key] && p.peek(1).Key == "(" && p.peek(2).Kind == lexer.Integer:
		n = 4
		if p.peek(3).Key == "," {
			n = 6
		}
	}
	next := p.peek(n)
	if next.Key == "with" || next.Key == "without" {
		return p.peek(n+1).Key == "time"
	}
	return next.Kind == lexer.String || next.Kind == lexer.StringOrName && sparkLiteralTypes[p.token.Key]
}

// zoneAfterClock finds the zone of a timestamp literal, which PostgreSQL drops but Spark and Trino keep.
var zoneAfterClock = regexp.MustCompile(`:\d\d(\.\d*)?\s*[-+A-Za-z]`)

func (p *parser) typedLiteral() ast.Expr {
	target, text := p.typeName(), p.stringValue()
	if p.trino && target.Name == "json" {
		return builtinCall("json_parse", target.Pos, textLiteral(text, target.Pos))
	}
	if (p.spark || p.trino) && target.Name == "timestamp" && zoneAfterClock.MatchString(text) {
		target.Name = "timestamptz"
	}
	return castOfText(text, target)
}

func castOfText(text string, target *ast.TypeName) ast.Expr {
	if target.Name == "decimal" && target.Args == nil {
		target.Args = decimalShape(text)
	}
	return &ast.Cast{Operand: textLiteral(text, target.Pos), Type: target, Pos: target.Pos}
}

var decimalParts = regexp.MustCompile(`^\s*[-+]?0*(\d*)\.?(\d*)(?:[eE]([-+]?\d{1,4}))?\s*$`)

// decimalShape returns the precision and scale that hold a number exactly, or nil if text is not one.
func decimalShape(text string) []int {
	parts := decimalParts.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	exponent, _ := strconv.Atoi(parts[3]) // zero if there is none
	scale := max(len(parts[2])-exponent, 0)
	return []int{max(len(parts[1])+exponent+scale, scale, 1), scale}
}
