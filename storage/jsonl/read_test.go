package jsonl_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/internal/textfile"
	"github.com/tarn-sql/tarn/storage/jsonl"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/textual"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func gzipped(t *testing.T, text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write([]byte(text))
	check(t, err)
	check(t, w.Close())
	return out.String()
}

// read returns a file's columns and then its rows, under settings such as "sample_size=2".
func read(t *testing.T, contents string, settings ...string) ([]string, error) {
	t.Helper()
	var options jsonl.Options
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		check(t, options.Set(name, types.NewText(value)))
	}
	path := filepath.Join(t.TempDir(), "data.jsonl")
	check(t, os.WriteFile(path, []byte(contents), 0o600))
	file, err := jsonl.Sniff(t.Context(), objstore.NewLocal(), objstore.Info{Path: path, Size: int64(len(contents))}, options)
	if err != nil {
		return nil, err
	}
	wanted, budget := types.Struct(file.Fields()...).Known().Fields, mem.NewBudget(64<<20)
	var columns []string
	for _, field := range wanted {
		columns = append(columns, field.Name+" "+field.Type.String())
	}
	splits := file.Splits(wanted, scan.Request{BatchRows: 500, Workers: 8, Memory: budget.NewAccount()})
	rows := make([][]string, len(splits))
	var workers errgroup.Group
	workers.SetLimit(3)
	for i, split := range slices.Backward(splits) {
		workers.Go(func() (err error) {
			rows[i], err = readSplit(t, split, wanted)
			return err
		})
	}
	err = workers.Wait()
	if budget.Used() != 0 {
		t.Errorf("%d bytes are still reserved", budget.Used())
	}
	return slices.Insert(slices.Concat(rows...), 0, strings.Join(columns, "|")), err
}

func readSplit(t *testing.T, split scan.Split, wanted []types.Field) (rows []string, _ error) {
	cursor, err := split.Open(t.Context())
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	for {
		count, live, err := cursor.Next()
		if count == 0 || err != nil {
			return rows, err
		}
		cells := make([][]string, count)
		for i, field := range wanted {
			column, err := cursor.Column(i, live)
			if err != nil {
				return nil, err
			}
			format := textual.Formatter(field.Type, nil)
			for row := range cells {
				cells[row] = append(cells[row], "NULL")
				if !column.IsNull(row) {
					cells[row][i] = string(format(nil, column, row))
				}
			}
		}
		for _, row := range cells {
			rows = append(rows, strings.Join(row, "|"))
		}
	}
}

const clean = `{"id":1,"name":"Zoë"}` + "\n" + `{"id":2,"name":"a\nb"}` + "\n"

func TestSavedFormsGiveTheCleanResult(t *testing.T) {
	want := []string{"id bigint|name text", "1|Zoë", "2|a\nb"}
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	check(t, err)
	for name, form := range map[string][]string{
		"byte-order mark":  {"\ufeff" + clean},
		"UTF-16":           {utf16},
		"Latin-1":          {with("ë", "\xeb"), "encoding=latin1"},
		"escapes":          {with("ë", `\u00eb`, "id", `\u0069d`)},
		"CR LF":            {with("\n", "\r\n")},
		"CR":               {with("\n", "\r")},
		"no last line end": {strings.TrimSpace(clean)},
		"spaces":           {with(",", " ,\t", ":", " : ", "{", " { ", "\n", " \n\n \n")},
		"gzip":             {gzipped(t, "\ufeff"+clean)},
		"zstd":             {string(zstd.EncodeTo(nil, []byte(clean)))},
	} {
		if got, err := read(t, form[0], form[1:]...); !slices.Equal(got, want) || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func manyKeys(n int) string {
	keys := make([]string, n)
	for i := range keys {
		keys[i] = fmt.Sprintf(`"%d":1`, i)
	}
	return "{" + strings.Join(keys, ",") + "}"
}

func TestGuesses(t *testing.T) {
	for _, c := range [][]string{
		{"text / NULL / {}", `null`, `{}`},
		{"boolean / t", `true`},
		{"double precision / 1 / 1500", `1`, `1.5e3`},
		{"numeric(38,0) / 18446744073709551615 / -1", `18446744073709551615`, `-1`},
		{"text / 9007199254740993 / 0.5", `9007199254740993`, `0.5`},
		{"text / 1e999", `1e999`},
		{"text / 1 / 1", `1`, `"1"`},
		{`text / [1, 2] / {"b": 1} / x`, `[1, 2]`, `{"b": 1}`, `"x"`},
		{"text / 2024-02-30", `"2024-02-30"`},
		{"text / 01/02/2024", `"01/02/2024"`},
		{"timestamp with time zone / 2024-01-02 01:04:05+00", `"2024-01-02T03:04:05+02:00"`},
		{"text / 2024-01-02T03:04Z / 2024-01-02T03:04", `"2024-01-02T03:04Z"`, `"2024-01-02T03:04"`},
		{"double precision[] / {} / {1,NULL,2.5}", `[ ]`, `[1, null, 2.5]`},
		{"text / " + manyKeys(1001), manyKeys(1001)},
	} {
		got, err := read(t, `{"a":`+strings.Join(c[1:], "}\n{\"a\":")+"}")
		if joined := strings.Join(got, " / "); joined != "a "+c[0] || err != nil {
			t.Errorf("got %.200q, %v; want %.200q", joined, err, c[0])
		}
	}
}

// late puts a line after 1100 others, which are more than the sample.
func late(value, last string) string {
	return strings.Repeat(`{"a":`+value+`,"pad":"`+strings.Repeat("x", 1000)+"\"}\r\n", 1100) + last
}

func TestAWholeSampleSettlesLateRows(t *testing.T) {
	contents := late("1", `{"a":1.5,"b":true}`)
	for _, contents := range []string{contents, gzipped(t, contents)} {
		got, err := read(t, contents, "sample_size=-1")
		if err != nil || len(got) != 1102 || got[1101] != "1.5|NULL|t" {
			t.Errorf("got %d lines, %v", len(got), err)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		code                    sqlerr.Code
		message, hint, contents string
	}{
		{"22P02", `data.jsonl", line 1101: column "a": 1.5 does not fit`, "types", late("1", `{"a":1.5}`)},
		{"22P02", `line 1101: column "a": "1" does not fit`, "sample_size", gzipped(t, late("1", `{"a":"1"}`))},
		{"22P02", "line 1101", "types", late(`"2024-01-01"`, `{"a":"2024-01-01T10:00"}`)},
		{"22P02", "line 1101", "types", late("[1]", `{"a":1}`)},
		{"22003", "line 1101", "types", late("1", `{"a":9223372036854775808}`)},
		{"22P04", `line 1101: the key "b"`, "sample_size", late("1", `{"b":1}`)},
		{"22P04", `line 1101: column "a": the key "y"`, "sample_size", late(`[{"x":1}]`, `{"a":[{"y":1}]}`)},
		{"22P02", "line 1101: malformed JSON", "whole JSON object", late("1", `{"a":`)},
		{"22021", "line 1101", "encoding", late("1", "{\"pad\":\"\xeb\"}")},
		{"22P02", `line 1: an object has the key "a" twice`, "", `{"a":1,"a":2}`},
		{"22P02", "line 2: 7 is not an object", "", "{}\n7"},
		{"22P02", "line 1: malformed JSON", "", strings.Repeat(`{"a":`, 100_000)},
		{"0A000", "line 1: a JSON array", "Each line", "[\n{}\n]"},
		{"54000", "line 1101", "", late("1", `{"pad":"`+strings.Repeat("x", textfile.MaxLineBytes)+`"}`)},
		{"54011", "line 1", "columns", manyKeys(jsonl.MaxFields + 1)},
		{"53200", "line 1", "memory-limit", `{"a":[` + manyKeys(1000) + strings.Repeat(",{}", 100_000) + "]}"},
		{"XX001", "data.jsonl", "", gzipped(t, clean)[:30]},
	} {
		_, err := read(t, c.contents)
		if err == nil || !sqlerr.Is(err, c.code) || !strings.Contains(err.Error(), c.message) ||
			!strings.Contains(sqlerr.From(err).Hint, c.hint) {
			t.Errorf("got %#v; want %s with %q and a hint of %q", err, c.code, c.message, c.hint)
		}
	}
}

// FuzzRead also checks that the rows of a sample never contradict the types that were guessed from them.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{clean, `{"a":[{"b":1.5,"B":null},{}],"t":"2024-01-02T03:04Z"}` + "\r" + `{"a":[[]],"c":-0}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, contents string) {
		_, err := read(t, contents, "sample_size=-1")
		if err == nil {
			return
		}
		if err := sqlerr.From(err); err.Code == sqlerr.InternalError || strings.Contains(err.Hint, "sample_size") {
			t.Error(err)
		}
	})
}
