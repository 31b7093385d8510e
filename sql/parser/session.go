package parser

import (
	"strings"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/internal/lexer"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

func (p *parser) use() ast.Statement {
	pos := p.next().Pos()
	if isName(p.peek(1)) {
		p.refuse("USE ", "catalog")
		p.acceptAny(schemaWords...)
	}
	return &ast.Use{Name: p.name(), Pos: pos}
}

var settingPhrases = map[string]string{
	"time zone":                   "timezone",
	"transaction isolation level": "transaction_isolation",
	"session authorization":       "session_authorization",
}

func (p *parser) settingName() string {
	if name, ok := choose(p, settingPhrases); ok {
		return name
	}
	pos, name := p.pos(), p.propertyKey()
	if name == "" {
		panic(malformed(pos, "a setting's name cannot be empty"))
	}
	return strings.ToLower(name)
}

// settingKeywords are followed by their value without = or TO.
var settingKeywords = map[string]string{"time zone": "timezone", "names": "client_encoding", "schema": "search_path"}

func (p *parser) set() ast.Statement {
	pos := p.next().Pos()
	p.refuse("SET ", "role", "session authorization", "constraints", "transaction snapshot", "time zone interval")
	switch {
	case endsStatement(p.token):
		return &ast.ShowSetting{Pos: pos}
	case p.accept("session characteristics as transaction"):
		return &ast.SetTransaction{Modes: p.requiredTransactionModes(), Session: true, Pos: pos}
	case p.accept("transaction"):
		return &ast.SetTransaction{Modes: p.requiredTransactionModes(), Pos: pos}
	}
	set := &ast.Set{Local: !p.acceptBeforeName("session") && p.acceptBeforeName("local"), Pos: pos}
	var keyword bool
	if set.Name, keyword = choose(p, settingKeywords); keyword {
		p.acceptAny("=", "to")
	} else {
		set.Name = p.settingName()
		if endsStatement(p.token) && p.spark {
			return &ast.ShowSetting{Name: set.Name, Pos: pos}
		}
		p.expectAny("=", "to")
	}
	if !endsStatement(p.peek(1)) || !p.accept("default") && (set.Name != "timezone" || !p.accept("local")) {
		set.Values = list(p, p.settingValue)
	}
	return set
}

// settingValue parses a quoted value, or bare text up to a blank or comma, such as 256MB or America/New_York.
func (p *parser) settingValue() string {
	if isString(p.token) || p.token.Kind == lexer.QuotedName {
		return p.next().Text
	}
	if !p.inBareValue() {
		panic(p.expected("a value"))
	}
	start := p.next().Start
	for p.token.Start == p.lastEnd && p.inBareValue() {
		p.next()
	}
	return p.textFrom(start)
}

func (p *parser) inBareValue() bool {
	if p.token.Kind == lexer.Invalid {
		first := p.text[p.token.Start]
		return '0' <= first && first <= '9' // a number with a unit
	}
	return p.token.Kind == lexer.Word || isNumber(p.token) ||
		p.token.Kind == lexer.Symbol && !p.isAny(",", ";", "(", ")")
}

func (p *parser) reset() ast.Statement {
	reset := &ast.Reset{Pos: p.next().Pos()}
	p.refuse("RESET ", "role", "session authorization")
	if !endsStatement(p.token) && !p.accept("all") {
		p.acceptBeforeName("session")
		reset.Name = p.settingName()
	}
	return reset
}

func (p *parser) begin() ast.Statement {
	verb := p.next()
	if verb.Key == "start" {
		p.expect("transaction")
	} else {
		p.acceptAny("transaction", "work")
	}
	begin := &ast.Begin{Pos: verb.Pos()}
	if !endsStatement(p.token) {
		begin.Modes = p.requiredTransactionModes()
	}
	return begin
}

var (
	isolationLevels = map[string]string{
		"read uncommitted": "read uncommitted", "read committed": "read committed",
		"repeatable read": "repeatable read", "serializable": "serializable",
	}
	accessIsReadOnly = map[string]bool{"only": true, "write": false}
)

func (p *parser) requiredTransactionModes() ast.TransactionModes {
	var modes ast.TransactionModes
	for more := true; more; more = p.accept(",") || !endsStatement(p.token) {
		p.refuse("a transaction that is ", "deferrable")
		switch {
		case modes.Isolation == "" && p.accept("isolation level"):
			modes.Isolation = mustChoose(p, isolationLevels)
		case modes.ReadOnly == nil && p.accept("read"):
			modes.ReadOnly = new(mustChoose(p, accessIsReadOnly))
		case !p.accept("not deferrable"):
			panic(p.expected("ISOLATION LEVEL, READ ONLY or READ WRITE"))
		}
	}
	return modes
}

// endTransaction parses COMMIT or ROLLBACK in any spelling.
func (p *parser) endTransaction(context string) sqlerr.Pos {
	pos := p.next().Pos()
	p.acceptAny("transaction", "work")
	p.refuse(context, "prepared", "and chain")
	p.accept("and no chain")
	return pos
}
