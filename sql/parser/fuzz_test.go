package parser_test

import (
	"strings"
	"testing"

	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/parser"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

func seeds() []string {
	texts := []string{
		`SELECT E'\x41\u00e9', U&'\0041', $a$b$a$, x'00', 1.5e3BD, "a""b", 'c\'' FROM t; SELECT $1`,
		"SELECT f(a, x -> x[1:2].y) OVER (ROWS 1 PRECEDING), INTERVAL '1-2' YEAR TO MONTH, a::map<int,array<int>>",
		"WITH c AS (VALUES 1) (TABLE c) UNION SELECT * FROM (a JOIN b USING (k)) j, 'p' GROUP BY CUBE (a) LIMIT 1",
		"--;", "----\x16e",
	}
	for _, all := range []cases{definitions, changes, utilities} {
		for text := range all {
			texts = append(texts, text)
		}
	}
	for text := range mysqlStatements {
		texts = append(texts, text)
	}
	for clause := range alterations {
		texts = append(texts, "ALTER TABLE t "+clause)
	}
	for marked := range refusals[sqlerr.SyntaxError] {
		texts = append(texts, strings.Replace(marked, "‸", "", 1))
	}
	return texts
}

// checkAnyText checks that text is refused as a user's mistake, or else parses alike whole and in pieces.
func checkAnyText(t *testing.T, text string) {
	for _, d := range []dialect.Dialect{dialect.Postgres, dialect.Spark, dialect.MySQL} {
		whole, err := parser.Parse(text, d)
		pieces := parser.Split(text, d)
		if err != nil {
			if got := sqlerr.From(err); got.Code == sqlerr.InternalError || int(got.Pos) > len(text)+1 {
				t.Fatalf("%q in %s: %s at %d: %v\n%s", text, d, got.Code, got.Pos, got, got.Detail)
			}
			continue
		}
		if len(pieces) != len(whole) {
			t.Fatalf("%q in %s: %d statements but %d pieces", text, d, len(whole), len(pieces))
		}
		for i, piece := range pieces {
			checkShapes(t, parseOne, d, cases{piece.Text: show(whole[i])})
		}
	}
}

func TestCutOffStatements(t *testing.T) {
	for _, text := range seeds() {
		for end := range len(text) {
			checkAnyText(t, text[:end])
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range seeds() {
		f.Add(text)
	}
	f.Fuzz(checkAnyText)
}
