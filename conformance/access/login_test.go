package access

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/tarn-sql/tarn/conformance/peers"
)

func TestTheUserCommands(t *testing.T) {
	s := newSite(t)
	s.succeeds("", "user", "remove", "bob")
	if got := s.succeeds("", "user", "list"); got != "ann     read-write\nroot    admin\nviewer  read-only\n" {
		t.Errorf("got %q", got)
	}
	if content, err := os.ReadFile(s.path("users.json")); err != nil || strings.Contains(string(content), "same") {
		t.Errorf("the file has a password, or %v", err)
	}
	s.fails("already exists", "x", "user", "add", "ann")
	s.fails("must not be empty", "\n", "user", "add", "new")
	s.fails("read-only, read-write or admin", "x", "user", "add", "new", "--role=owner")
	s.fails("does not exist", "", "user", "remove", "bob")
	must(t, os.Chmod(s.path("users.json"), 0o644))
	s.fails("0600", "", "serve", "--listen=127.0.0.1:0")
}

func TestUnsafeFlagsAreRefused(t *testing.T) {
	s := newSite(t)
	s.fails("Without TLS", "", "serve", "--listen=0.0.0.0:0")
	s.fails("together", "", "serve", "--listen=127.0.0.1:0", "--tls-cert=cert.pem")
	s.fails("any user's SQL could read it", "", "serve", "--listen=127.0.0.1:0", "--files=.")
	s.fails("tarn user add", "", "serve", "--listen=127.0.0.1:0", "--users=missing.json")
}

// challenge returns what the server answers to the first message of SCRAM, without the nonce.
func (s *site) challenge(user string) (frontend *pgproto3.Frontend, saltAndRounds string) {
	socket, err := net.Dial("tcp", s.address)
	must(s.t, err)
	s.t.Cleanup(func() { _ = socket.Close() })
	frontend = pgproto3.NewFrontend(socket, socket)
	frontend.Send(&pgproto3.StartupMessage{ProtocolVersion: 3 << 16, Parameters: map[string]string{"user": user}})
	frontend.Send(&pgproto3.SASLInitialResponse{AuthMechanism: "SCRAM-SHA-256", Data: []byte("n,,n=,r=abc")})
	must(s.t, frontend.Flush())
	_, err = frontend.Receive()
	must(s.t, err)
	answer, err := frontend.Receive()
	must(s.t, err)
	_, saltAndRounds, _ = strings.Cut(string(answer.(*pgproto3.AuthenticationSASLContinue).Data), ",")
	return frontend, saltAndRounds
}

func TestAnUnknownUserLooksLikeAWrongPassword(t *testing.T) {
	s := newSite(t).serve()
	s.connect("ann").expect("SELECT current_user", "ann")
	_, err := s.try("ann", passwordOf("bob"), plain)
	expectCode(t, err, "28P01")
	wrong, _ := errors.AsType[*pgconn.PgError](err)
	_, err = s.try("amy", passwordOf("amy"), plain)
	expectCode(t, err, "28P01")
	unknown, _ := errors.AsType[*pgconn.PgError](err)
	unknown.Message = strings.ReplaceAll(unknown.Message, "amy", "ann")
	if !reflect.DeepEqual(wrong, unknown) {
		t.Errorf("%+v differs from %+v", wrong, unknown)
	}
	_, known := s.challenge("ann")
	_, first := s.challenge("amy")
	if _, second := s.challenge("amy"); first != second || len(first) != len(known) {
		t.Errorf("an unknown user gets %q and then %q, and a known one %q", first, second, known)
	}
}

func TestNothingElseIsTakenBeforeTheLogin(t *testing.T) {
	s := newSite(t).serve()
	for code, message := range map[string]pgproto3.FrontendMessage{
		"08P01": &pgproto3.Query{String: "SELECT 1"}, "54000": &pgproto3.SASLResponse{Data: make([]byte, 20_000)},
	} {
		frontend, _ := s.challenge("ann")
		frontend.Send(message)
		must(t, frontend.Flush())
		answer, err := frontend.Receive()
		if refusal, ok := answer.(*pgproto3.ErrorResponse); !ok || refusal.Code != code || refusal.Severity != "FATAL" {
			t.Errorf("got %+v, %v; want %s", answer, err, code)
		}
	}
}

func TestChangesToUsersNeedNoRestart(t *testing.T) {
	s := newSite(t).serve()
	root, ann, bob := s.connect("root"), s.connect("ann"), s.connect("bob")
	s.addUser("new")
	s.addUser("ann", "--replace", "--role=read-only")
	s.succeeds("", "user", "remove", "bob")
	root.await("SELECT count(*) = 1 FROM pg_stat_activity")
	if ann.run("SELECT 1") == nil || bob.run("SELECT 1") == nil {
		t.Error("a session outlived its user")
	}
	s.connect("new").expect("SELECT current_user", "new")
	expectCode(t, s.connect("ann").run("CREATE TABLE t (n int)"), "42501")
	_, err := s.try("bob", passwordOf("bob"), plain)
	expectCode(t, err, "28P01")

	must(t, os.WriteFile(s.path("users.json"), []byte("{"), 0o600))
	_, err = s.try("root", passwordOf("root"), plain)
	expectCode(t, err, "F0000")
}

func TestTheConnectionCap(t *testing.T) {
	s := newSite(t).serve("--max-connections=1")
	s.challenge("ann") // one who has not logged in takes no place
	s.connect("ann")
	_, err := s.try("bob", passwordOf("bob"), plain)
	expectCode(t, err, "53300")
}

func TestTLS(t *testing.T) {
	s := newSite(t)
	s.serve(s.tlsFlags()...)
	_, err := s.try("ann", passwordOf("ann"), plain)
	expectCode(t, err, "28000")

	psql := exec.CommandContext(t.Context(), peers.Program(t, "psql", "postgresql"), "-XAtc", "SELECT current_user",
		s.url("ann", passwordOf("ann"), s.verified()+"&channel_binding=require"))
	if output, err := psql.CombinedOutput(); string(output) != "ann\n" {
		t.Errorf("psql: %v\n%s", err, output)
	}

	// A cancel interrupts a write that the client is not reading, and the connection stays sound.
	conn, err := s.try("ann", passwordOf("ann"), s.verified())
	must(t, err)
	watcher, err := s.try("ann", passwordOf("ann"), s.verified())
	must(t, err)
	unread := conn.PgConn().Exec(t.Context(), "SELECT repeat('x', 100000) FROM generate_series(1, 9000000000000000)")
	client{t, watcher}.await("SELECT count(*) = 1 FROM pg_stat_activity WHERE state = 'active' AND now() - query_start > '0.5s'")
	must(t, conn.PgConn().CancelRequest(t.Context()))
	expectCode(t, unread.Close(), "57014")
	client{t, conn}.expect("SELECT 1", "1")
}

func TestTLSCanBeOptional(t *testing.T) {
	s := newSite(t)
	s.serve(append(s.tlsFlags(), "--allow-unencrypted")...).connect("ann")
	_, err := s.try("ann", passwordOf("ann"), s.verified())
	must(t, err)
}
