// Package mysql reads a statement with TiDB's parser, whose grammar is MySQL's, and turns its tree into that of
// package ast. What has no counterpart there is refused by name.
//
// Inside the package an error is a panic with a *sqlerr.Error, which Parse recovers.
package mysql

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	tidbparser "github.com/pingcap/tidb/pkg/parser"
	tidb "github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/internal/lexer"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// Limits bound the tree that Parse returns.
type Limits struct{ Depth, UnionArms, Params int }

// Parse reads the one statement that runs from an offset to the end of text. It returns neither a statement nor an
// error if it leaves the statement to tarn's own grammar, and a syntax error if TiDB's cannot read it.
func Parse(text string, offset int, limits Limits) (statement ast.Statement, err error) {
	defer sqlerr.Recover(&err)
	source, ok := scan(text, offset, limits.Depth)
	if !ok {
		return nil, nil
	}
	parser := parsers.Get().(*tidbparser.Parser)
	defer parsers.Put(parser) // not before the tree is translated: its next run writes to nodes left on its stack
	t := &translator{source: source, limits: limits}
	statement = t.statement(source.parse(parser))
	if t.declined {
		return nil, nil
	}
	return statement, nil
}

// parsers are reused because each starts with a large stack.
var parsers = sync.Pool{New: func() any { return tidbparser.New() }}

func (s *source) parse(parser *tidbparser.Parser) tidb.StmtNode {
	statements, warnings, err := parser.ParseSQL(s.respelled())
	switch {
	case err != nil:
		panic(s.syntaxError(err))
	case len(warnings) > 0: // TiDB leaves such a clause out of its tree
		panic(sqlerr.Unsupported("a clause of this statement").WithDetail("%v", warnings[0]).At(s.start()))
	case len(statements) == 0: // two minus signs that end a statement's text are a comment
		panic(s.endedEarly())
	}
	return statements[0]
}

// unreadText finds, in TiDB's message, the text from the offending token on, or its length if it was cut short.
var unreadText = regexp.MustCompile(`(?s)^line \d+ column \d+ near "(.*)"(?:\(total length (\d+)\))? `)

func (s *source) syntaxError(err error) *sqlerr.Error {
	parts := unreadText.FindStringSubmatch(err.Error())
	if parts == nil {
		message := err.Error()
		return sqlerr.New(sqlerr.SyntaxError, "%s", message[strings.Index(message, "]")+1:]).At(s.start())
	}
	unread, cutErr := strconv.Atoi(parts[2])
	if cutErr != nil {
		unread = len(parts[1])
	}
	at := s.indexAt(sqlerr.Pos(len(s.text) - unread + 1))
	if at == len(s.tokens) {
		return s.endedEarly()
	}
	token := s.tokens[at]
	return lexer.ErrorNear("syntax error", s.text[token.Start:token.End]).At(token.Pos())
}

func (s *source) endedEarly() *sqlerr.Error {
	return sqlerr.New(sqlerr.SyntaxError, "syntax error at end of input").At(sqlerr.Pos(len(s.text) + 1))
}

// translator is the state of one translation.
type translator struct {
	*source
	limits Limits
	depth  int
	// declined says that TiDB read something that only tarn's own grammar reads rightly.
	declined bool
}

// descend counts a level of the tree. The caller defers ascend.
func (t *translator) descend(pos sqlerr.Pos) {
	if t.depth++; t.depth > t.limits.Depth {
		panic(sqlerr.New(sqlerr.StatementTooComplex, "statement is nested more than %d levels deep", t.limits.Depth).
			WithHint("Parentheses, subqueries, joins and chains of operators all count.").At(pos))
	}
}

func (t *translator) ascend() { t.depth-- }

// unsupported refuses a feature, and points at its first word if the statement has that.
func (t *translator) unsupported(feature string) *sqlerr.Error {
	word, _, _ := strings.Cut(feature, " ")
	return sqlerr.Unsupported("%s", feature).At(t.keyword(strings.ToLower(word)))
}

func (t *translator) refuseIf(present bool, feature string) {
	if present {
		panic(t.unsupported(feature))
	}
}

func each[From, To any](list []From, translate func(From) To) []To {
	var translated []To
	for _, item := range list {
		translated = append(translated, translate(item))
	}
	return translated
}
