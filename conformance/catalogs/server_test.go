package catalogs

import (
	"context"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tarn-sql/tarn/server/engine"
	"github.com/tarn-sql/tarn/server/pgwire"
)

// serve starts a server, with nothing cached, on the lake in a folder.
func serve(t *testing.T, folder string) (url string) {
	t.Helper()
	e, err := engine.Open(t.Context(), engine.Config{DataDir: folder, MemoryLimit: 1 << 30, Threads: 2})
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	wire := pgwire.NewServer(e, slog.New(slog.DiscardHandler))
	wire.Limits.DrainTime = 0
	served := make(chan error)
	go func() { served <- wire.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		must(t, <-served)
		must(t, e.Close())
	})
	return "postgres://ann@" + listener.Addr().String() + "/lakehouse?sslmode=disable"
}

type client struct {
	t    *testing.T
	conn *pgconn.PgConn

	notices []string // of the last query
}

func connect(t *testing.T, url string) *client {
	t.Helper()
	c := &client{t: t}
	config, err := pgconn.ParseConfig(url)
	must(t, err)
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) {
		c.notices = append(c.notices, notice.Message)
	}
	c.conn, err = pgconn.ConnectConfig(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { _ = c.conn.Close(context.Background()) })
	return c
}

// result runs statements, and returns what the last one gave.
func (c *client) result(sql string) *pgconn.Result {
	c.t.Helper()
	c.notices = nil
	results, err := c.conn.Exec(c.t.Context(), sql).ReadAll()
	if err != nil {
		c.t.Fatalf("%.300s: %v", sql, err)
	}
	return results[len(results)-1]
}

// rows returns a line for each row.
func (c *client) rows(sql string) (lines []string) {
	c.t.Helper()
	for _, row := range c.result(sql).Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = string(cell)
			if cell == nil {
				cells[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return lines
}

func (c *client) text(sql string) string {
	c.t.Helper()
	return strings.Join(c.rows(sql), " ")
}

func (c *client) want(sql, want string) {
	c.t.Helper()
	if got := c.text(sql); got != want {
		c.t.Errorf("%s\ngot  %s\nwant %s", sql, got, want)
	}
}

// metadataFiles returns the metadata files in the folders whose names start with a prefix.
func metadataFiles(t *testing.T, folder, prefix string) (paths []string) {
	t.Helper()
	must(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".metadata.json") && strings.HasPrefix(filepath.Base(filepath.Dir(filepath.Dir(path))), prefix) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func damage(t *testing.T, folder, prefix string) {
	t.Helper()
	for _, path := range metadataFiles(t, folder, prefix) {
		must(t, os.Truncate(path, 1))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
