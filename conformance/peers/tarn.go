package peers

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
)

// RunWithTarn is a TestMain. It builds tarn with the given flags, sets *program to its path, and runs the tests.
func RunWithTarn(tests interface{ Run() int }, program *string, flags ...string) {
	folder, err := os.MkdirTemp("", "tarn-program")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	*program = filepath.Join(folder, "tarn")
	args := slices.Concat([]string{"build", "-o", *program}, flags, []string{"github.com/tarn-sql/tarn/cmd/tarn"})
	if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		log.Panicf("building tarn: %v\n%s", err, output)
	}
	tests.Run()
}

// Tarn starts a built tarn on an empty data folder. The user's own TARN_* variables do not reach it.
func Tarn(t Owner, program string, flags ...string) *Server {
	t.Helper()
	address := loopback + ":" + FreePorts(t, 1)[0]
	url := "postgres://tarn@" + address + "/lakehouse?sslmode=disable"
	server := exec.Command(program, append([]string{"serve", "--listen", address, "--data", t.TempDir()}, flags...)...)
	server.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "TARN_") })
	started := serve(t, server, syscall.SIGKILL, func(ctx context.Context) error {
		conn, err := pgconn.Connect(ctx, url)
		if err != nil {
			return err
		}
		return conn.Close(ctx)
	})
	started.URL = url
	return started
}
