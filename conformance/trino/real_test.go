package trino

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tarn-sql/tarn/conformance/peers"
	"github.com/tarn-sql/tarn/conformance/slt"
	"github.com/tarn-sql/tarn/server/engine"
)

// cluster is a Trino with its catalog and bucket, behind a proxy that counts statements.
type cluster struct {
	postgres, s3, url string
	statements        atomic.Int64
}

func TestRealTrino(t *testing.T) {
	c := &cluster{postgres: peers.Postgres(t), s3: peers.MinIO(t)}
	address, err := url.Parse(peers.Trino(t, c.postgres, c.s3, "lakehouse"))
	must(t, err)
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(address) }}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.statements.Add(1) // Trino has the client poll it directly
		forward.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	c.url = proxy.URL

	t.Run("both", func(t *testing.T) { eachFile(t, "testdata/both", ".sql", c.runOnBothEngines) })
	t.Run("course", c.buildSilver)
	t.Run("timeout", c.stopAtTimeout)
	t.Run("slt", func(t *testing.T) {
		before := c.statements.Load()
		eachFile(t, "../slt/testdata", ".slt", c.runQueries)
		sent := c.statements.Load() - before
		t.Logf("%d queries went to Trino", sent)
		if sent == 0 {
			t.Error("no query was compared")
		}
	})
}

// open returns a lake that is empty, and whose sessions start on the local engine.
func (c *cluster) open(t *testing.T) *slt.Lake {
	t.Cleanup(func() {
		conn, err := pgconn.Connect(context.Background(), c.postgres)
		must(t, err)
		must(t, conn.Exec(context.Background(), "TRUNCATE iceberg_tables, iceberg_namespace_properties").Close())
		must(t, conn.Close(context.Background()))
	})
	return slt.Open(t, slt.Configuration{Settings: "SET engine = 'local'", Engine: func(config *engine.Config) {
		config.CatalogURL, config.S3Endpoint, config.Warehouse = c.postgres, c.s3, "s3://"+peers.Bucket+"/warehouse"
		config.Trino.URL, config.TrinoThreshold = c.url, "0"
	}})
}

func eachFile(t *testing.T, folder, extension string, test func(t *testing.T, path string)) {
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(path string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(path, extension); ok {
			t.Run(name, func(t *testing.T) { test(t, filepath.Join(folder, path)) })
		}
		return err
	}))
}

// directive is a comment before a statement: it fails with a SQLSTATE, or it is not for Trino.
var directive = regexp.MustCompile(`(?m)^-- (?:fails (\w{5})|(local))$`)

// runOnBothEngines runs each statement in two schemas, each with its own engine, and requires the same outcome.
func (c *cluster) runOnBothEngines(t *testing.T, path string) {
	script, err := os.ReadFile(path)
	must(t, err)
	lake := c.open(t)
	for _, name := range []string{"local", "trino"} {
		succeed(t, lake.Run(name, fmt.Sprintf("CREATE SCHEMA on_%[1]s; SET search_path = on_%[1]s", name)))
	}
	for statement := range strings.SplitSeq(strings.TrimSuffix(string(script), ";\n"), ";\n") {
		code, local := "", strings.HasPrefix(strings.TrimSpace(statement), "SET ")
		if found := directive.FindStringSubmatch(statement); found != nil {
			code, local = found[1], found[2] != ""
		}
		succeed(t, lake.Run("trino", "SET engine = "+map[bool]string{true: "local", false: "trino"}[local]))
		before := c.statements.Load()
		here, there := lake.Run("local", statement), lake.Run("trino", statement)
		switch ordered := hasOrder(statement); {
		case codeOf(here) != code || codeOf(there) != code:
			t.Errorf("%s\nlocal: %v\ntrino: %v\nwant the SQLSTATE %q", statement, here.Err, there.Err, code)
		case !local && c.statements.Load() == before:
			t.Errorf("%s\ndid not go to Trino", statement)
		default:
			if difference := differ(here, there, ordered); difference != "" {
				t.Errorf("%s\n%s", statement, difference)
			}
		}
	}
}

func codeOf(result slt.Result) string {
	if result.Err == nil {
		return ""
	}
	return string(result.Err.Code)
}

var innermost = regexp.MustCompile(`\([^()]*\)`)

// hasOrder reports whether a query's own rows are ordered.
func hasOrder(sql string) bool {
	for innermost.MatchString(sql) {
		sql = innermost.ReplaceAllString(sql, " ")
	}
	return strings.Contains(strings.ToUpper(sql), "ORDER BY")
}

func differ(here, there slt.Result, ordered bool) (difference string) {
	if !slices.Equal(here.Names, there.Names) || here.Tag != there.Tag {
		return fmt.Sprintf("local: %s %q\ntrino: %s %q", here.Tag, here.Names, there.Tag, there.Names)
	}
	if !ordered {
		slices.SortFunc(here.Rows, slices.Compare)
		slices.SortFunc(there.Rows, slices.Compare)
	}
	for i, row := range here.Rows {
		for j, cell := range row {
			if other := there.Rows[i][j]; cell != other && len(difference) < 1000 {
				difference += fmt.Sprintf("row %d (%s), column %d (%s): local %s, trino %s\n",
					i+1, row[0], j+1, here.Names[j], cell, other)
			}
		}
	}
	return difference
}

// runQueries runs a SQL test file, and sends Trino each of its queries that renders.
func (c *cluster) runQueries(t *testing.T, path string) {
	file, err := slt.Read(path)
	must(t, err)
	lake := c.open(t)
	for _, r := range file.Records {
		if r.Kind == slt.RawFile {
			must(t, lake.WriteFile(r.Text, r.Body+"\n"))
			continue
		}
		if r.Kind != slt.Query || r.Plan || r.Local {
			lake.Run(r.Session, r.Body)
			continue
		}
		lake.Run(r.Session, "SET engine = 'auto'")
		before := c.statements.Load()
		result := lake.Run(r.Session, r.Body)
		lake.Run(r.Session, "SET engine = 'local'")
		r.Unordered = r.Unordered || !hasOrder(r.Body)
		if err := r.Check(result); err != nil && c.statements.Load() > before {
			t.Errorf("%s:%d:\n%s\n%v", path, r.Line, r.Body, err)
		}
	}
}

func (c *cluster) stopAtTimeout(t *testing.T) {
	lake := c.open(t)
	succeed(t, lake.Run("", "CREATE TABLE t AS SELECT n FROM generate_series(1, 5000) AS g(n); SET engine = 'trino'"))
	succeed(t, lake.Run("", "SET statement_timeout = '2s'"))
	fail(t, lake.Run("", "SELECT max(a.n + b.n + c.n) FROM t a, t b, t c"), "57014", "statement timeout")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.url+"/v1/query?state=FAILED", nil)
	must(t, err)
	request.Header.Set("X-Trino-User", "tarn")
	eventually(t, "Trino lists the query as canceled", func() bool {
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		defer func() { _ = response.Body.Close() }()
		failed, err := io.ReadAll(response.Body)
		return err == nil && strings.Contains(string(failed), "USER_CANCELED")
	})
}
