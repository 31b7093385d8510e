package commands

import (
	"os"
	"syscall"
	"testing"

	"github.com/tarn-sql/tarn/conformance/peers"
)

func TestASignalStopsTheServerCleanly(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		sh := newShell(t)
		tarn := sh.serve("serve", "--shutdown-timeout=10ms")
		client := sh.start(sh.psqlCommand(tarn.url, "-c", "CREATE TABLE t AS SELECT 1 AS n", "-c", "BEGIN",
			"-c", "INSERT INTO t VALUES (2)", "-c", `\warn inserted`, "-c", endless))
		client.await("inserted")
		stopped := tarn.stop(signal).prints("")
		stopped.mentions(stopped.stderr, "level=INFO msg=stopped")
		if cutOff := client.wait(); cutOff.status == 0 {
			t.Errorf("expected the client to fail: %s", cutOff)
		}
		sh.query("SELECT n FROM t").prints("n\n1\n")
	}
}

func TestABusyPortIsNamed(t *testing.T) {
	sh := newShell(t)
	tarn := sh.serve("serve")
	sh.tarn("serve", "--data=other", "--listen="+tarn.address).fails(tarn.address, "in use", "--listen")
}

func TestAWarehouseOutOfReachIsLoggedAtTheStart(t *testing.T) {
	sh := newShell(t).with("TARN_S3_ENDPOINT="+peers.MinIO(t), "AWS_ACCESS_KEY_ID="+peers.AccessKey, "AWS_REGION="+peers.Region)
	sh.with("AWS_SECRET_ACCESS_KEY="+peers.SecretKey).serve("serve", "--warehouse=s3://absent/lake").
		await("warehouse cannot be listed.*absent.* does not exist")
	sh.with("AWS_SECRET_ACCESS_KEY=wrong").serve("serve", "--warehouse=s3://"+peers.Bucket).
		await("warehouse cannot be listed.*secret")
}

func TestAJDBCURLIsToldItsForm(t *testing.T) {
	newShell(t).with("TARN_CATALOG=jdbc:postgresql://localhost/iceberg").query("SELECT 1").fails("leave out jdbc:")
}

func TestTheServerReadsOnlyItsFolders(t *testing.T) {
	sh := newShell(t)
	sh.write("raw/n.csv", "n\n1\n")
	const sql = "SELECT n FROM 'n.csv'"
	inRaw := sh.with("PGOPTIONS=-c file_search_path=raw")
	inRaw.psql(sh.serve("serve").url, "--set=VERBOSITY=verbose", "-c", sql).fails("42501")
	sh.psql(sh.serve("serve", "--files=raw").url, "-Atc", sql).prints("1\n")
	inRaw.psql(sh.serve("serve", "--files=.").url, "-Atc", sql).prints("1\n")
}

func TestPsqlShowsWhereAnErrorIs(t *testing.T) {
	sh := newShell(t)
	sh.psql(sh.serve("serve").url, "-c", "SELECT 1;\nSELECT '日本', fair FROM (SELECT 1 AS fare) t").
		fails("ERROR:  column", "\nLINE 2: SELECT '日本', fair FROM", "\n                       ^\nHINT:  ", "fare")
}

func TestStatementsOfOneMessageAreOneTransaction(t *testing.T) {
	sh := newShell(t)
	url := sh.serve("serve").url
	sh.psql(url, "-Atc", "CREATE TABLE t (n int); INSERT INTO t VALUES (1); SELECT n FROM t").succeeds("1\n")
	sh.psql(url, "-c", "INSERT INTO t VALUES (2); SELECT 1 / 0").fails("division by zero")
	sh.psql(url, "-Atc", "SELECT n FROM t").prints("1\n")
}

func TestCtrlCInPsqlCancels(t *testing.T) {
	sh := newShell(t)
	url := sh.serve("serve").url
	client := sh.start(sh.psqlCommand(url, "-c", "DROP TABLE IF EXISTS absent; "+endless))
	client.await(`NOTICE:  .*absent`)
	// psql ends only once the server has answered, which it would never do without the cancel.
	client.stop(os.Interrupt).fails("Cancel request sent")
	sh.psql(url, "-Atc", "SELECT 1").prints("1\n")
}

func TestStatementTimeoutEndsOnlyTheStatement(t *testing.T) {
	sh := newShell(t)
	session := sh.psql(sh.serve("serve").url, "--set=ON_ERROR_STOP=0", "-qAt",
		"-c", "SET statement_timeout = 200", "-c", endless, "-c", "RESET statement_timeout", "-c", "SELECT 'still here'").succeeds("still here")
	session.mentions(session.stderr, "canceling statement due to statement timeout")
}
