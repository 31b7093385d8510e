// Package commands drives the tarn binary as its users do: from a shell, and through psql.
package commands

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tarn-sql/tarn/conformance/peers"
	// The binary is built from this package. Importing it makes go test rerun these tests when it changes.
	_ "github.com/tarn-sql/tarn/server/cli"
)

const (
	version = "v0.0.0-test"
	commit  = "0123456789ab"
	anyPort = "--listen=127.0.0.1:0"
	// endless runs until it is canceled.
	endless = "SELECT sum(n % 7) FROM generate_series(1, 9000000000000000) AS t(n)"
)

var binary string

func TestMain(m *testing.M) {
	peers.RunWithTarn(m, &binary, "-ldflags=-X main.version="+version+" -X main.commit="+commit)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shell is a user's working directory and variables. It inherits no setting that could lead to another's server.
type shell struct {
	t     *testing.T
	dir   string
	env   []string
	stdin string
}

func newShell(t *testing.T) shell {
	dir := t.TempDir()
	return shell{t: t, dir: dir, env: []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "PGCLIENTENCODING=UTF8"}}
}

func (s shell) with(variables ...string) shell {
	s.env = slices.Concat(s.env, variables)
	return s
}

func (s shell) reading(stdin string) shell {
	s.stdin = stdin
	return s
}

func (s shell) path(name string) string { return filepath.Join(s.dir, name) }

func (s shell) write(name, contents string) {
	s.t.Helper()
	must(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
	must(s.t, os.WriteFile(s.path(name), []byte(contents), 0o666))
}

func (s shell) read(name string) string {
	s.t.Helper()
	contents, err := os.ReadFile(s.path(name))
	must(s.t, err)
	return string(contents)
}

// command returns a process that is killed, at the latest, when the test ends.
func (s shell) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.dir, s.env, strings.NewReader(s.stdin)
	return cmd
}

func (s shell) tarn(args ...string) outcome {
	s.t.Helper()
	return s.start(s.command(binary, args...)).wait()
}

// query runs SQL with tarn sql, and gives its rows as CSV.
func (s shell) query(sql string) outcome {
	s.t.Helper()
	return s.tarn("sql", "--format=csv", "-c", sql)
}

func (s shell) psqlCommand(url string, args ...string) *exec.Cmd {
	s.t.Helper()
	args = append([]string{"--no-psqlrc", "--set=ON_ERROR_STOP=1", "--dbname=" + url}, args...)
	return s.command(peers.Program(s.t, "psql", "postgresql"), args...)
}

func (s shell) psql(url string, args ...string) outcome {
	s.t.Helper()
	return s.start(s.psqlCommand(url, args...)).wait()
}

// process is a running command, whose standard error can be followed.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	log            *bufio.Reader
	stdout, stderr strings.Builder
}

func (s shell) start(cmd *exec.Cmd) *process {
	s.t.Helper()
	p := &process{t: s.t, cmd: cmd}
	if cmd.Stdout == nil {
		cmd.Stdout = &p.stdout
	}
	stderr, err := cmd.StderrPipe()
	must(s.t, err)
	p.log = bufio.NewReader(io.TeeReader(stderr, &p.stderr))
	must(s.t, cmd.Start())
	s.t.Cleanup(func() { _ = cmd.Wait() })
	return p
}

// await returns the submatches of the next line of standard error that matches a pattern.
func (p *process) await(pattern string) []string {
	p.t.Helper()
	for wanted := regexp.MustCompile(pattern); ; {
		line, err := p.log.ReadString('\n')
		if err != nil {
			p.t.Fatalf("no line matches %q: %s", pattern, p.wait())
		}
		if match := wanted.FindStringSubmatch(line); match != nil {
			return match
		}
	}
}

func (p *process) stop(signal os.Signal) outcome {
	p.t.Helper()
	must(p.t, p.cmd.Process.Signal(signal))
	return p.wait()
}

func (p *process) wait() outcome {
	p.t.Helper()
	_, err := io.Copy(io.Discard, p.log)
	must(p.t, err)
	err = p.cmd.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(p.t, err)
	}
	return outcome{p.t, p.cmd.Args, p.cmd.ProcessState.ExitCode(), p.stdout.String(), p.stderr.String()}
}

type server struct {
	*process
	address, url string
}

// serve starts tarn serve or tarn demo on a free port, and waits until it listens.
func (s shell) serve(args ...string) server {
	s.t.Helper()
	p := s.start(s.command(binary, append(args, anyPort)...))
	address := p.await(`msg=listening address=(\S+)`)[1]
	return server{p, address, "postgresql://" + address + "/lakehouse"}
}

// outcome is what a command left behind.
type outcome struct {
	t              *testing.T
	args           []string
	status         int
	stdout, stderr string
}

func (o outcome) String() string {
	return fmt.Sprintf("%q ended with status %d\nstdout:\n%s\nstderr:\n%s", o.args[1:], o.status, o.stdout, o.stderr)
}

// succeeds expects status 0, and some parts of standard output.
func (o outcome) succeeds(parts ...string) outcome {
	o.t.Helper()
	if o.status != 0 {
		o.t.Fatalf("expected success: %s", o)
	}
	o.mentions(o.stdout, parts...)
	return o
}

// prints expects status 0, and all of standard output.
func (o outcome) prints(stdout string) outcome {
	o.t.Helper()
	if o.succeeds().stdout != stdout {
		o.t.Errorf("expected the output\n%s\nbut %s", stdout, o)
	}
	return o
}

// fails expects status 1, and some parts of standard error.
func (o outcome) fails(parts ...string) outcome {
	o.t.Helper()
	if o.status != 1 {
		o.t.Errorf("expected status 1: %s", o)
	}
	o.mentions(o.stderr, parts...)
	return o
}

func (o outcome) mentions(output string, parts ...string) {
	o.t.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			o.t.Errorf("expected %q: %s", part, o)
		}
	}
}
