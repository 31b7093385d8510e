package monitor

import (
	"context"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/tarn-sql/tarn/server/cli"
)

const (
	// asTarn makes this test's own binary be tarn, which spares linking another.
	asTarn = "RUN_AS_TARN"
	// endless runs until it is canceled, and takes no core while its client reads nothing.
	endless = "SELECT n FROM generate_series(1, 9000000000000000) AS t(n)"
	anyHTTP = "--http=127.0.0.1:0"
)

func TestMain(m *testing.M) {
	if os.Getenv(asTarn) != "" {
		os.Exit(cli.Main("test"))
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// site is a folder, and perhaps a server that runs in it.
type site struct {
	t             *testing.T
	dir           string
	env           []string
	server        *exec.Cmd
	address, base string
	browser       *http.Client
	user          string
	password      string
}

func newSite(t *testing.T, env ...string) *site {
	t.Parallel()
	return another(t, env...)
}

func another(t *testing.T, env ...string) *site {
	dir := t.TempDir()
	return &site{t: t, dir: dir, env: append(env, asTarn+"=1", "HOME="+dir), browser: &http.Client{Transport: &http.Transport{}}}
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(s.t, err)
	cmd := exec.CommandContext(s.t.Context(), self, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

func (s *site) serve(flags ...string) *site {
	s.t.Helper()
	return s.start(append([]string{"serve", anyHTTP}, flags...)...)
}

var listening = regexp.MustCompile(`listening.*address\W+([\d.:]+)(?:.*http\W+(https?://[\d.:]+))?.*\n`)

func (s *site) start(args ...string) *site {
	s.t.Helper()
	log, err := os.Create(s.path("log"))
	must(s.t, err)
	defer func() { _ = log.Close() }()
	s.server = s.command(append(args, "--listen=127.0.0.1:0")...)
	s.server.Stdout, s.server.Stderr = log, log
	must(s.t, s.server.Start())
	s.t.Cleanup(func() { _ = s.server.Wait() })
	eventually(s.t, "the server", func() bool { return listening.MatchString(string(s.log())) || s.log().has("tarn: ") })
	match := listening.FindStringSubmatch(string(s.log()))
	if match == nil {
		s.t.Fatalf("the server said:\n%s", s.log())
	}
	s.address, s.base = match[1], match[2]
	return s
}

func (s *site) log() text {
	log, err := os.ReadFile(s.path("log"))
	must(s.t, err)
	return text(log)
}

// as returns the site as a user sees it.
func (s *site) as(user, password string) *site {
	viewer := *s
	viewer.user, viewer.password = user, password
	return &viewer
}

func (s *site) connect() *pgx.Conn {
	s.t.Helper()
	address := url.URL{Scheme: "postgres", Host: s.address, Path: "lakehouse", User: url.User("ann")}
	if s.user != "" {
		address.User = url.UserPassword(s.user, s.password)
	}
	conn, err := pgx.Connect(s.t.Context(), address.String())
	must(s.t, err)
	s.t.Cleanup(func() { _ = conn.PgConn().Conn().Close() })
	return conn
}

func try(conn *pgx.Conn, sql string) error {
	return conn.PgConn().Exec(context.Background(), sql).Close()
}

// run runs each text in one new session, which it closes.
func (s *site) run(texts ...string) {
	s.t.Helper()
	conn := s.connect()
	for _, sql := range texts {
		must(s.t, try(conn, sql))
	}
	must(s.t, conn.Close(s.t.Context()))
}

func (s *site) fail(sql string) {
	s.t.Helper()
	if try(s.connect(), sql) == nil {
		s.t.Fatalf("%s succeeded", sql)
	}
}

// runForever returns the connection of a statement that has begun to read.
func (s *site) runForever() *pgx.Conn {
	s.t.Helper()
	conn := s.connect()
	conn.PgConn().Frontend().Send(&pgproto3.Query{String: endless})
	must(s.t, conn.PgConn().Frontend().Flush())
	reading := regexp.MustCompile(`<progress value="[1-9]`)
	eventually(s.t, "progress", func() bool { return reading.MatchString(string(s.get("/"))) })
	return conn
}

func (s *site) request(method, path, host string) (*http.Response, text) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.base+path, nil)
	must(s.t, err)
	request.Host = host
	if s.user != "" {
		request.SetBasicAuth(s.user, s.password)
	}
	response, err := s.browser.Do(request)
	must(s.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	must(s.t, err)
	return response, text(body)
}

func (s *site) status(path string) int {
	s.t.Helper()
	response, _ := s.request(http.MethodGet, path, "")
	return response.StatusCode
}

func (s *site) answers(status int, path string) text {
	s.t.Helper()
	response, body := s.request(http.MethodGet, path, "")
	if response.StatusCode != status {
		s.t.Fatalf("%s as %q: got %s, want %d\n%s", path, s.user, response.Status, status, body)
	}
	return body
}

func (s *site) get(path string) text {
	s.t.Helper()
	return s.answers(http.StatusOK, path)
}

// link returns where the first link of a page leads whose words include some.
func (s *site) link(path, words string) string {
	s.t.Helper()
	page := s.get(path)
	for _, a := range regexp.MustCompile(`(?s)<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>`).FindAllStringSubmatch(string(page), -1) {
		if text(a[2]).words().has(words) {
			return html.UnescapeString(a[1])
		}
	}
	s.t.Fatalf("no link says %q:\n%s", words, page)
	return ""
}

// text is a page or a log.
type text string

var tags = regexp.MustCompile(`<[^>]*>`)

// words returns what a reader sees of a page, with single spaces.
func (x text) words() text {
	return text(strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(string(x), ""))), " "))
}

func (x text) has(part string) bool { return strings.Contains(string(x), part) }

func (x text) shows(t *testing.T, parts ...string) text {
	t.Helper()
	for _, part := range parts {
		if !x.has(part) {
			t.Errorf("%q is missing from:\n%s", part, x)
		}
	}
	return x
}

func (x text) hides(t *testing.T, parts ...string) text {
	t.Helper()
	for _, part := range parts {
		if x.has(part) {
			t.Errorf("%q is in:\n%s", part, x)
		}
	}
	return x
}

func (x text) matches(t *testing.T, patterns ...string) text {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(string(x)) {
			t.Errorf("nothing matches %q in:\n%s", pattern, x)
		}
	}
	return x
}
