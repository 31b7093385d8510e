package protocol

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tarn-sql/tarn/conformance/peers"
)

var literals = map[string][]string{
	"boolean":        {"t", "f"},
	"smallint":       {"-32768"},
	"integer":        {"-2147483648"},
	"bigint":         {"9223372036854775807"},
	"numeric":        {"0", "0.000", "10000", "-0.00001", "1234.5678", "100000000.00000001", "1e37", "1e-300"},
	"numeric(10,2)":  {"-99999999.99", "0"},
	"numeric(38,9)":  {"12345678901234567890123456789.123456789"},
	"real":           {"1.5", "-Infinity"},
	"float8":         {"1e300", "-0", "0.1"},
	"text":           {"", "żółw"},
	"bytea":          {"", `\x00ff`},
	"uuid":           {"00112233-4455-6677-8899-aabbccddeeff"},
	"json":           {`{"a": [1, null]}`},
	"date":           {"1999-12-31", "0044-03-15 BC"},
	"time":           {"13:05:09.25", "24:00"},
	"timestamp":      {"1969-12-31 23:59:59.999999"},
	"timestamptz":    {"2024-07-01 12:00", "2024-01-01 12:00+05:30"},
	"interval":       {"-14 months 3 days -04:05:06.5"},
	"text[]":         {"{}", `{a,NULL,"","b \"c"}`},
	"numeric(4,1)[]": {"{1.5,NULL}"},
}

func TestValuesAreThoseOfPostgreSQL(t *testing.T) {
	const zone = "&TimeZone=Europe/Warsaw"
	postgres := connectPgx(t, peers.Postgres(t)+zone).PgConn()
	tarn := connectPgx(t, startServer(t).url()+zone).PgConn()
	for typeName, texts := range literals {
		for _, text := range texts {
			compareValue(t, tarn, postgres, fmt.Sprintf("'%s'::%s", text, typeName))
			if typeName[len(typeName)-1] != ']' {
				compareValue(t, tarn, postgres, fmt.Sprintf("ARRAY['%s'::%s, NULL]::%[2]s[]", text, typeName))
			}
		}
	}
}

// compareValue has both servers send a value in both formats, and tarn read what PostgreSQL sent.
func compareValue(t *testing.T, tarn, postgres *pgconn.PgConn, expression string) {
	t.Helper()
	ctx, formats, text := t.Context(), []int16{0, 1}, fmt.Sprintf("SELECT %s AS a, %[1]s AS b", expression)
	want := postgres.ExecParams(ctx, text, nil, nil, nil, formats).Read()
	must(t, want.Err)
	got := tarn.ExecParams(ctx, text, nil, nil, nil, formats).Read()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s\n got %+v\nwant %+v", expression, got, want)
	}
	oid, row := want.FieldDescriptions[0].DataTypeOID, want.Rows[0]
	crossed := tarn.ExecParams(ctx, "SELECT $2, $1", row, []uint32{oid, oid}, formats, formats).Read()
	if crossed.Err != nil || !bytes.Equal(crossed.Rows[0][0], row[0]) || !bytes.Equal(crossed.Rows[0][1], row[1]) {
		t.Errorf("%s as parameters: got %q, %v; want %q", expression, crossed.Rows, crossed.Err, row)
	}
}

func TestGoValuesInEveryModeOfPgx(t *testing.T) {
	conn := connectPgx(t, startServer(t).url())
	type values struct {
		N     int64
		F     float64
		S     *string
		At    time.Time
		Bytes []byte
		List  []int32
	}
	want := values{-5, 0.25, nil, time.Unix(1e9, 5000), []byte{0, 255}, []int32{1, 2}}
	for _, mode := range []pgx.QueryExecMode{
		pgx.QueryExecModeCacheStatement, pgx.QueryExecModeCacheDescribe, pgx.QueryExecModeDescribeExec,
		pgx.QueryExecModeExec, pgx.QueryExecModeSimpleProtocol,
	} {
		rows, _ := conn.Query(t.Context(),
			"SELECT $1::bigint, $2::float8, $3::text, $4::timestamptz, $5::bytea, $6::int[]",
			mode, want.N, want.F, want.S, want.At, want.Bytes, want.List)
		got, err := pgx.CollectExactlyOneRow(rows, pgx.RowToStructByPos[values])
		got.At = got.At.Local()
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", mode, got, err)
		}
	}
}

func TestNestedValuesAreJSON(t *testing.T) {
	c := connect(t, startServer(t).url())
	c.expect(`1 2 T[a:114b,m:114b,s:114b] D[[[1,2],[3]],{"k":1},{"x":[1]}] C[SELECT 1] Z[I]`,
		parse("", "SELECT ARRAY[ARRAY[1, 2], ARRAY[3]] a, map('k', 1) m, named_struct('x', ARRAY[1]) s"),
		bindAs("", "", nil, []int{1}), describe('P', ""), execute("", 0), syncFrame)
}

// A table's repeating columns come as dictionaries, which differ between its files.
func TestDictionaries(t *testing.T) {
	conn := connectPgx(t, startServer(t).url())
	const selection = "SELECT n, nullif(n %% 7, 0) * %d AS d, 'v' || n %% 3 AS s FROM generate_series(%d, %d) g(n)"
	_, err := conn.Exec(t.Context(), "CREATE TABLE t AS "+fmt.Sprintf(selection, 1, 1, 5000)+
		"; INSERT INTO t "+fmt.Sprintf(selection, -1, 5001, 10000))
	must(t, err)
	rows, _ := conn.Query(t.Context(), "SELECT n, d, s FROM t")
	var n int
	var d *int
	var s string
	tag, err := pgx.ForEachRow(rows, []any{&n, &d, &s}, func() error {
		want := n % 7
		if n > 5000 {
			want = -want
		}
		if (d == nil) != (want == 0) || d != nil && *d != want || s != fmt.Sprint("v", n%3) {
			return fmt.Errorf("row %d is wrong", n)
		}
		return nil
	})
	if err != nil || tag.RowsAffected() != 10000 {
		t.Fatal(tag, err)
	}
}

func TestErrorsCarryHintAndDetail(t *testing.T) {
	conn := connectPgx(t, startServer(t).url())
	_, err := conn.Exec(t.Context(), "SELECT amont FROM (SELECT 1 AS amount) t")
	if e, ok := errors.AsType[*pgconn.PgError](err); !ok || !strings.Contains(e.Hint, "amount") {
		t.Errorf("got %#v", err)
	}
	err = conn.PgConn().ExecParams(t.Context(), "SELECT $1::int", [][]byte{[]byte("x")}, nil, nil, nil).Read().Err
	if e, ok := errors.AsType[*pgconn.PgError](err); !ok || e.Detail != "The value is parameter $1." {
		t.Errorf("got %#v", err)
	}
}

func TestAZeroByteCannotCutAnErrorShort(t *testing.T) {
	_, err := connectPgx(t, startServer(t).url()).Exec(t.Context(), `SELECT from_utf8('\x610062'::bytea)::int`)
	if e, ok := errors.AsType[*pgconn.PgError](err); !ok || !strings.Contains(e.Message, "a\uFFFDb") {
		t.Errorf("got %#v", err)
	}
}

func TestAParameterMayDecideTheColumns(t *testing.T) {
	server := startServer(t)
	conn, ctx := connectPgx(t, server.url()).PgConn(), t.Context()
	const text, int8OID = "SELECT * FROM range($1) WHERE id > $2", 20
	got := conn.ExecParams(ctx, text, [][]byte{[]byte("3"), []byte("1")}, []uint32{int8OID}, nil, nil).Read()
	if got.Err != nil || fmt.Sprintf("%s %s", got.FieldDescriptions[0].Name, got.Rows) != "id [[2]]" {
		t.Errorf("got %+v", got)
	}
	var last int
	byDefault := connectPgx(t, server.url())
	for _, end := range []int{3, 5} {
		err := byDefault.QueryRow(ctx, "SELECT max(id) + $2 FROM range($1::int)", end, 10).Scan(&last)
		if err != nil || last != end+9 {
			t.Errorf("pgx got %d up to %d: %v", last, end, err)
		}
	}
}

func TestRowsGoOnlyToAClientThatKnowsTheirColumns(t *testing.T) {
	c := connect(t, startServer(t).url())
	for table, column := range map[string]string{"a": "1 AS n", "b": "'x' AS s"} {
		c.send(query("COPY (SELECT " + column + ") TO '" + table + ".parquet'"))
		c.skip("C")
	}
	c.expect("1 t[25,0] n Z[I]", parse("s", "SELECT * FROM read_parquet($1) LIMIT $2"), describe('S', "s"), syncFrame)
	c.expect("2 E[42P18] Z[I]", bind("", "s", "a.parquet", "9"), execute("", 0), syncFrame)
	c.expect("2 T[n:23] D[1] C[SELECT 1] Z[I]", bind("", "s", "a.parquet", "9"), describe('P', ""), execute("", 0), syncFrame)
	c.expect("2 D[1] C[SELECT 1] Z[I]", bind("", "s", "a.parquet", "9"), execute("", 0), syncFrame)
	c.expect("2 E[0A000] Z[I]", bind("", "s", "b.parquet", "9"), execute("", 0), syncFrame)
	c.expect("1 t[25] n 2 C[SELECT 1] Z[I]", parse("", "CREATE TABLE t AS SELECT * FROM read_parquet($1)"), describe('S', ""),
		bind("", "", "b.parquet"), execute("", 0), syncFrame)
}
