package monitor

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"
)

const usersVariable = "TARN_USERS=users.json"

var privatePaths = []string{"/", "/statements/1", "/tables", "/table?schema=default&name=t", "/metrics"}

func (s *site) refuses(message string, args ...string) {
	s.t.Helper()
	output, err := s.command(append(args, "--listen=127.0.0.1:0")...).CombinedOutput()
	if err == nil {
		s.t.Errorf("%q succeeded", args)
	}
	text(output).shows(s.t, message)
}

func (s *site) addUser(name string, flags ...string) {
	s.t.Helper()
	cmd := s.command(append([]string{"user", "add", name}, flags...)...)
	cmd.Stdin = strings.NewReader("sésame:" + name + "\n")
	must(s.t, cmd.Run())
}

func (s *site) loggedIn(name string) *site { return s.as(name, "sésame:"+name) }

func TestWrongFlagsAreRefused(t *testing.T) {
	s := newSite(t)
	s.refuses("HOST:PORT", "serve", "--http=8433")
	s.refuses("Without users", "serve", "--http=0.0.0.0:0")
	s.refuses("Without users", "demo", "--http=:0")
	s.refuses("such as 0, 30s", "serve", "--slow-statement=5")
	s.refuses("text or json", "serve", "--log-format=xml")
	s.addUser("ann", "--users=users.json")
	s.refuses("Without TLS", "serve", "--http=0.0.0.0:0", "--users=users.json")
}

func TestWithoutUsersAForeignHostIsRefused(t *testing.T) {
	s := newSite(t).serve()
	for host, want := range map[string]int{
		"localhost": 200, "LOCALHOST:9000": 200, "127.0.0.1:1": 200, "[::1]:8433": 200,
		"lake.example": 403, "localhost.example:8433": 403, "127.0.0.1.example": 403, "0.0.0.0": 403,
	} {
		for _, path := range []string{"/", "/metrics", "/healthz"} {
			if response, _ := s.request(http.MethodGet, path, host); response.StatusCode != want {
				t.Errorf("%s with the Host %s: got %s, want %d", path, host, response.Status, want)
			}
		}
	}
}

func TestOnlyReadingIsServed(t *testing.T) {
	s := newSite(t).serve()
	if response, _ := s.request(http.MethodPost, "/", ""); response.StatusCode != http.StatusMethodNotAllowed {
		t.Errorf("POST got %s", response.Status)
	}
	for _, path := range []string{"/absent", "/layout.html", "/statements/x", "/statements/7", "/table", "/table?schema=default&name=t"} {
		s.answers(http.StatusNotFound, path)
	}
	long, err := s.browser.Get(s.base + "/?" + strings.Repeat("x", 40<<10))
	must(t, err)
	_ = long.Body.Close()
	if long.StatusCode != http.StatusRequestHeaderFieldsTooLarge {
		t.Errorf("a long address got %s", long.Status)
	}
	response, _ := s.request(http.MethodGet, "/", "")
	text(response.Header.Get("Content-Security-Policy")).shows(t, "default-src 'none'").hides(t, "unsafe", "script-src")
}

func TestUsersLogInAndSeeTheirOwnStatements(t *testing.T) {
	s := newSite(t, usersVariable)
	s.addUser("root", "--role=admin")
	s.addUser("ann")
	s.addUser("bob", "--role=read-only")
	s.serve()
	root, ann, bob := s.loggedIn("root"), s.loggedIn("ann"), s.loggedIn("bob")
	ann.run("CREATE TABLE t AS SELECT 1 AS of_ann")
	bob.run("SELECT 1 AS of_bob")
	ann.runForever()

	s.get("/healthz")
	s.get("/readyz")
	for _, path := range privatePaths {
		for _, stranger := range []*site{s, s.as("ann", "a wrong guess"), s.as("ann", ""), s.loggedIn("misplaced")} {
			stranger.answers(http.StatusUnauthorized, path)
		}
		ann.get(path)
	}
	s.log().matches(t, `HTTP login failed.* user=ann`).hides(t, "wrong guess", "sésame", "misplaced")

	root.get("/").shows(t, "of_ann", "of_bob", "generate_series")
	ann.get("/").shows(t, "of_ann", "generate_series").hides(t, "of_bob")
	bob.get("/").shows(t, "of_bob").hides(t, "of_ann", "generate_series")
	for _, words := range []string{"of_ann", "generate_series"} {
		root.get(ann.link("/", words)).shows(t, words)
		bob.answers(http.StatusNotFound, ann.link("/", words))
	}
	if response, _ := ann.request(http.MethodGet, "/", "lake.example"); response.StatusCode != http.StatusOK {
		t.Errorf("a server with users refuses its name: %s", response.Status)
	}

	must(t, s.command("user", "remove", "bob").Run())
	bob.answers(http.StatusUnauthorized, "/")
	must(t, os.Remove(s.path("users.json")))
	root.answers(http.StatusServiceUnavailable, "/")
}

func TestTheCertificateOfTheSQLPortServesHTTPS(t *testing.T) {
	s := newSite(t, usersVariable)
	s.addUser("ann")
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	chain, roots := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), x509.NewCertPool()
	must(t, os.WriteFile(s.path("cert.pem"), chain, 0o600))
	must(t, os.WriteFile(s.path("key.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))
	roots.AppendCertsFromPEM(chain)
	s.browser.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}

	ann := s.serve("--tls-cert=cert.pem", "--tls-key=key.pem").loggedIn("ann")
	text(ann.base).shows(t, "https://")
	ann.get("/").shows(t, "Statements")
	ann.base = strings.Replace(ann.base, "https", "http", 1)
	ann.answers(http.StatusBadRequest, "/")
}
