package csv_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/csv"
	"github.com/tarn-sql/tarn/storage/vector"
)

var pair = []types.Field{{Name: "n", Type: types.BigInt}, {Name: "s", Type: types.Text}}

func numbered(texts ...types.Value) *vector.Batch {
	numbers := vector.New(types.BigInt)
	for i := range texts {
		vector.Append(numbers, int64(i))
	}
	return &vector.Batch{Rows: len(texts), Columns: []*vector.Vector{numbers, vector.Of(types.Text, texts...)}}
}

func write(t *testing.T, batch *vector.Batch, settings ...string) (string, error) {
	t.Helper()
	options, err := optionsOf(settings...)
	check(t, err)
	var out strings.Builder
	w := csv.NewWriter(&out, pair, options, nil)
	if err := w.Write(batch); err != nil {
		return "", err
	}
	err = w.Flush()
	return out.String(), err
}

func TestWriter(t *testing.T) {
	batch := numbered(types.Null(types.Text), types.NewText(""), types.NewText(`a,"b`), types.NewText("NA"))
	for _, c := range [][]string{
		{"0,\n1,\"\"\n2,\"a,\"\"b\"\n3,NA\n"},
		{"n;s\n0;NA\n1;\"\"\n2;\"a,\\\"b\"\n3;\"NA\"\n", "header=on", "delimiter=;", "null=NA", `escape=\`},
	} {
		if got, err := write(t, batch, c[1:]...); got != c[0] {
			t.Errorf("got %q, %v; want %q", got, err, c[0])
		}
	}
	if _, err := write(t, batch, "encoding=latin1"); !sqlerr.Is(err, sqlerr.FeatureNotSupported) {
		t.Errorf("got %v", err)
	}
}

// The values look like records themselves, and some are longer than a piece.
func TestQuotedLineBreaksAcrossPieces(t *testing.T) {
	fragments := []string{"\n", "\r\n", "\r", `"`, ",", "7,x\n", `\`, " ", "é", "word"}
	for seed, settings := range [][]string{{"header=true"}, {"header=true", `escape=\`}} {
		random := rand.New(rand.NewPCG(1, uint64(seed)))
		texts := make([]types.Value, 30000)
		for i := range texts {
			var text string
			for range random.IntN(12) {
				text += fragments[random.IntN(len(fragments))]
			}
			texts[i] = types.NewText(text)
			if i%7000 == 300 {
				texts[i] = types.NewText(strings.Repeat(text+"\n", 15000))
			}
		}
		batch := numbered(texts...)
		written, err := write(t, batch, settings...)
		check(t, err)
		for _, contents := range []string{written, gzipped(t, written)} {
			file, err := sniff(t, contents, settings...)
			check(t, err)
			if contents == written && len(splitsOf(t, file, pair)) < 10 {
				t.Error("the file was not divided")
			}
			rows, err := readRows(t, file, pair)
			check(t, err)
			if !slices.Equal(rows, render(batch)) {
				t.Errorf("%v: the %d rows read differ from those written", settings, len(rows))
			}
		}
	}
}
