package parser

import (
	"strings"

	"github.com/tarn-sql/tarn/sql/internal/lexer"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// expected returns the error for a current token that is not what the grammar needs.
func (p *parser) expected(what string) *sqlerr.Error {
	if p.token.Kind == lexer.Invalid {
		return p.token.Err
	}
	err := sqlerr.New(sqlerr.SyntaxError, "syntax error at end of input")
	if p.token.Kind != lexer.EOF {
		err = lexer.ErrorNear("syntax error", p.text[p.token.Start:p.token.End])
	}
	return err.WithHint("Expected %s.", what).At(p.pos())
}

// malformed returns the error for tokens that are in a legal order but break a rule.
func malformed(pos sqlerr.Pos, format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.SyntaxError, format, args...).At(pos)
}

func (p *parser) unsupported(feature string) *sqlerr.Error {
	return sqlerr.Unsupported("%s", feature).At(p.pos())
}

const (
	noIndexes = "Iceberg tables have no indexes: scans skip files by their statistics and partitions. " +
		"With pandas, pass index=False to to_sql."
	noConstraints = "Iceberg tables enforce only NOT NULL, so leave it out. ASSERT checks a condition, and MERGE writes by a key."
)

// waysOut has hints for the missing features that people and their tools are used to from other databases.
var waysOut = map[string]string{
	"index": noIndexes, "unique index": noIndexes,
	"primary key": noConstraints, "foreign key": noConstraints, "references": noConstraints,
	"unique": noConstraints, "check": noConstraints,
	"analyze":  "There is no need: each write records the statistics by which queries are planned.",
	"optimize": "ALTER TABLE t EXECUTE optimize compacts a table's files.",
	"vacuum":   "CALL system.expire_snapshots('t') deletes old versions, and ALTER TABLE t EXECUTE optimize compacts files.",
}

// refuse fails if one of the phrases comes next, and names it after context as the missing feature.
func (p *parser) refuse(context string, phrases ...string) {
	for _, phrase := range phrases {
		if p.is(phrase) {
			feature := strings.TrimSuffix(phrase, " (")
			err := p.unsupported(context + strings.ToUpper(feature))
			err.Hint = waysOut[feature]
			panic(err)
		}
	}
}

// alternatives words a choice of phrases for a hint: `AS, "," or ")"`.
func alternatives(phrases []string) string {
	shown := make([]string, len(phrases))
	for i, phrase := range phrases {
		if shown[i] = strings.ToUpper(phrase); shown[i] == phrase {
			shown[i] = `"` + phrase + `"`
		}
	}
	last := len(shown) - 1
	if last == 0 {
		return shown[0]
	}
	return strings.Join(shown[:last], ", ") + " or " + shown[last]
}
