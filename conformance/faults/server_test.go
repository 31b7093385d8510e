package faults

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tarn-sql/tarn/conformance/peers"
	// The binary is built from this package. Importing it makes go test rerun these tests when it changes.
	_ "github.com/tarn-sql/tarn/server/cli"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

var binary string

func TestMain(m *testing.M) {
	peers.RunWithTarn(m, &binary)
}

// server is a tarn process, which can be killed and started again.
type server struct {
	t       *testing.T
	command []string
	process *exec.Cmd
	address atomic.Pointer[string] // nil while it is down, since another program may take its port
}

func serveCommand(folder string, flags ...string) []string {
	return append([]string{binary, "serve", "--listen=127.0.0.1:0", "--data=" + folder}, flags...)
}

func startServer(t *testing.T, command []string) *server {
	s := &server{t: t, command: command}
	t.Cleanup(s.kill)
	s.start()
	return s
}

var listening = regexp.MustCompile(`msg=listening address=(\S+)\s`)

func (s *server) start() {
	s.t.Helper()
	log, err := os.Create(filepath.Join(s.t.TempDir(), "log"))
	must(s.t, err)
	defer func() { _ = log.Close() }()
	s.process = exec.Command(s.command[0], s.command[1:]...)
	s.process.Stderr, s.process.Env = log, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.t.TempDir(),
		"AWS_ACCESS_KEY_ID=" + peers.AccessKey, "AWS_SECRET_ACCESS_KEY=" + peers.SecretKey, "AWS_REGION=" + peers.Region,
	}
	must(s.t, s.process.Start())
	var logged []byte
	defer func() {
		if s.address.Load() == nil {
			s.t.Logf("the server said: %s", logged)
		}
	}()
	await(s.t, "the server to listen", func() bool {
		logged, err = os.ReadFile(log.Name())
		return err == nil && listening.Match(logged)
	})
	s.address.Store(new(string(listening.FindSubmatch(logged)[1])))
}

// terminate sends SIGTERM, and waits for the server to exit by itself.
func (s *server) terminate() {
	s.t.Helper()
	s.address.Store(nil)
	must(s.t, s.process.Process.Signal(syscall.SIGTERM))
	must(s.t, s.process.Wait())
}

// kill sends SIGKILL.
func (s *server) kill() {
	s.address.Store(nil)
	if s.process != nil && s.process.Process != nil {
		_, _ = s.process.Process.Kill(), s.process.Wait()
	}
}

func urlOf(address string) string {
	return "postgres://tester@" + address + "/lakehouse?sslmode=disable"
}

// dial returns one connection, for a test that needs more than a client can do.
func (s *server) dial() *pgconn.PgConn {
	s.t.Helper()
	conn, err := pgconn.Connect(s.t.Context(), urlOf(*s.address.Load()))
	must(s.t, err)
	return conn
}

// connect returns a client that connects again when it must. A broken connection leaves the outcome unknown.
func (s *server) connect() client {
	var conn *pgconn.PgConn
	return func(ctx context.Context, sql string) (_ string, err error) {
		if conn == nil || conn.IsClosed() {
			address := s.address.Load()
			if address == nil {
				return "", sqlerr.New(sqlerr.ConnectionFailure, "the server is down")
			}
			if conn, err = pgconn.Connect(ctx, urlOf(*address)); err != nil {
				return "", sqlerr.New(sqlerr.ConnectionFailure, "%w", err)
			}
		}
		results, err := conn.Exec(ctx, sql).ReadAll()
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
			return "", sqlerr.New(sqlerr.Code(refusal.Code), "%s", refusal.Message)
		} else if err != nil {
			return "", sqlerr.New(sqlerr.StatementCompletionUnknown, "%w", err)
		}
		var lines []string
		for _, result := range results {
			for _, row := range result.Rows {
				lines = append(lines, string(bytes.Join(row, []byte("|"))))
			}
		}
		return strings.Join(lines, " "), nil
	}
}
