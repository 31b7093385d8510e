package faults

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/tarn-sql/tarn/conformance/peers"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// outages has the classes of a lost connection and of an unknown outcome.
var outages = []string{"08", "40"}

func TestKilledUnderLoad(t *testing.T) {
	t.Parallel()
	s := startServer(t, serveCommand(t.TempDir()))
	h := startHistory(t, outages, s.connect(), s.connect(), s.connect())
	for round := range 5 * *rounds {
		h.advance(int64(1+round%3), h.writers)
		h.disturb(s.kill)
		s.start()
	}
	h.finish(s.connect())
}

// A server that is told to stop answers every statement that it has begun. So a client that loses its connection may
// take its last statement for one that never ran.
func TestTerminatedUnderLoad(t *testing.T) {
	t.Parallel()
	s := startServer(t, serveCommand(t.TempDir(), "--shutdown-timeout="+patience.String()))
	connect := func() client {
		c := s.connect()
		return func(ctx context.Context, sql string) (string, error) {
			rows, err := c(ctx, sql)
			if code := codeOf(err); code == sqlerr.StatementCompletionUnknown || code == sqlerr.AdminShutdown {
				err = sqlerr.New(sqlerr.ConnectionFailure, "%s", err.Error())
			}
			return rows, err
		}
	}
	h := startHistory(t, []string{"08"}, connect(), connect(), connect())
	for range 3 * *rounds {
		h.advance(2, h.writers)
		h.disturb(s.terminate)
		s.start()
	}
	h.finish(s.connect())
}

// killInTurn has two servers write to one table, and the one go on while the other is dead.
func killInTurn(t *testing.T, servers [2]*server) {
	h := startHistory(t, outages, servers[0].connect(), servers[0].connect(), servers[1].connect(), servers[1].connect())
	for round := range 2 * *rounds {
		victim, survivor := round%2, 1-round%2
		h.advance(5, h.writers)
		h.disturb(servers[victim].kill)
		h.advance(2, h.writers[2*survivor:][:2])
		servers[victim].start()
	}
	h.advance(1, h.writers)
	h.disturb(servers[0].kill)
	h.finish(servers[1].connect())
}

// takeTurns checks that each of two servers sees at once what the other has done.
func takeTurns(t *testing.T, servers [2]*server) {
	clients := [2]client{servers[0].connect(), servers[1].connect()}
	const oids = `SELECT c.oid, n.oid, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
		WHERE nspname = 'shop' ORDER BY relname`
	clients[0].run(t, "CREATE SCHEMA shop; CREATE TABLE shop.orders (id int)")
	for turn := 1; turn <= 6; turn++ {
		writer, reader := clients[turn%2], clients[1-turn%2]
		writer.run(t, fmt.Sprintf("INSERT INTO shop.orders VALUES (%[1]d); CREATE VIEW shop.v%[1]d AS SELECT %[1]d AS id", 9-turn))
		reader.expect(t, fmt.Sprintf("SELECT count(*), min(id) = (SELECT id FROM shop.v%d) FROM shop.orders", 9-turn),
			fmt.Sprint(turn, "|t"))
		reader.expect(t, oids, writer.run(t, oids))
	}
	before := clients[0].run(t, oids)
	servers[0].kill()
	servers[0].start()
	servers[0].connect().expect(t, oids, before)
	if before == "" {
		t.Error("no relation has an oid")
	}
}

func TestTwoProcessesOnOneFolder(t *testing.T) {
	t.Parallel()
	command := serveCommand(t.TempDir())
	servers := [2]*server{startServer(t, command), startServer(t, command)}
	takeTurns(t, servers)
	killInTurn(t, servers)
}

func TestReplicas(t *testing.T) {
	flags := remoteLake(peers.Postgres(t), peers.MinIO(t))
	servers := [2]*server{startServer(t, serveCommand(t.TempDir(), flags...)), startServer(t, serveCommand(t.TempDir(), flags...))}
	takeTurns(t, servers)
	cancelThroughEach(t, servers)
	killInTurn(t, servers)
}

// cancelThroughEach sends a cancel request to the wrong server, as a balancer may, and then to the right one.
func cancelThroughEach(t *testing.T, servers [2]*server) {
	const running = "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'SELECT sum%'"
	conn, own := servers[0].dial(), servers[0].connect()
	defer func() { _ = conn.Close(t.Context()) }()
	endless := conn.Exec(t.Context(), "SELECT sum(id % 2) FROM range(1000000000000000)")
	await(t, "the statement to start", func() bool { return own.run(t, running) == "1" })
	servers[1].connect().expect(t, running, "0")

	request, err := (&pgproto3.CancelRequest{ProcessID: conn.PID(), SecretKey: conn.SecretKey()}).Encode(nil)
	must(t, err)
	wrong, err := net.Dial("tcp", *servers[1].address.Load())
	must(t, err)
	defer func() { _ = wrong.Close() }()
	_, err = wrong.Write(request)
	must(t, err)
	_, _ = io.Copy(io.Discard, wrong) // the server hangs up once it has dealt with the request
	own.expect(t, running, "1")

	must(t, conn.CancelRequest(t.Context()))
	if err := endless.Close(); err == nil || !strings.Contains(err.Error(), string(sqlerr.QueryCanceled)) {
		t.Errorf("the canceled statement gave %v", err)
	}
}

func remoteLake(catalog, s3 string) []string {
	return []string{"--catalog=" + catalog, "--s3-endpoint=" + s3, "--warehouse=s3://" + peers.Bucket + "/warehouse"}
}
