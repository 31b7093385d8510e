package faults

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/vector"
)

// wide is about 50 MB of rows in no order, in which each k occurs twice.
const wide = "(SELECT id, id * 7919 % 200000 AS k, repeat('x', 100) || id AS filler FROM range(400000)) AS wide"

// skewed is as large as wide, and has one k in nine rows of ten.
const skewed = "(SELECT id, CASE WHEN id % 10 = 0 THEN id ELSE 0 END AS k, repeat('x', 100) || id AS filler FROM range(400000)) AS skewed"

// long is 66 MB in values of 100 kB to 1 MB.
const long = "(SELECT id, repeat(chr(97 + (id % 26)::int), 100000 * (id::int % 10 + 1)) || id AS body FROM range(120)) AS long"

// heavy has the answers to queries whose rows do not fit in smallEngine.
var heavy = map[string]string{
	"SELECT sum(k) FROM (SELECT k FROM " + wide + " ORDER BY k DESC, filler OFFSET 399996)":                 "2",
	"SELECT count(*), max(n) FROM (SELECT filler, count(*) AS n FROM " + wide + " GROUP BY filler)":         "400000|1",
	"WITH w AS MATERIALIZED (SELECT * FROM " + wide + ") SELECT count(*) FROM w a JOIN w b USING (filler)":  "400000",
	"SELECT sum(r) FROM (SELECT row_number() OVER (PARTITION BY k ORDER BY filler) AS r FROM " + wide + ")": "600000",
	"SELECT max(r) FROM (SELECT rank() OVER (PARTITION BY id < 10 ORDER BY filler) AS r FROM " + wide + ")": "399990",
	"SELECT count(DISTINCT filler) FROM " + wide:                                                            "400000",

	"SELECT count(*), count(wide.filler || skewed.filler) FROM " + skewed + " FULL JOIN " + wide + " ON skewed.k = wide.id": "760000|400000",
	"SELECT count(*), count(skewed.filler) FROM " + wide + " LEFT JOIN " + skewed + " ON skewed.k = wide.id":                "760000|400000",
	"SELECT max(n) FROM (SELECT count(DISTINCT filler) AS n FROM " + skewed + " GROUP BY k)":                                "360001",
	"SELECT min(k) FROM (SELECT k, filler FROM " + skewed + " ORDER BY k OFFSET 399990) WHERE filler <> ''":                 "399900",
}

const spillingSort = "SELECT * FROM " + wide + " ORDER BY k"

// tooLarge needs more than smallEngine has of memory that cannot spill.
var tooLarge = []string{
	"SELECT cardinality(array_agg(repeat('x', 1000) || id)) FROM range(1000000)",
	"SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY id) FROM range(20000000)",
	"WITH RECURSIVE r(s) AS (SELECT repeat('x', 1000) || id FROM range(1000) UNION SELECT s || 'y' FROM r) SELECT count(*) FROM r",
}

func smallEngine(t *testing.T) (e *embedded, folder string) {
	config := configIn(t.TempDir())
	config.MemoryLimit = 64 << 20
	e = embed(t, config)
	t.Cleanup(e.close)
	return e, config.DataDir
}

func TestHeavyStatementsAtOnceAllFinish(t *testing.T) {
	t.Parallel()
	e, _ := smallEngine(t)
	var running sync.WaitGroup
	for sql, want := range heavy {
		c := e.connect()
		running.Go(func() { c.expect(t, sql, want) })
	}
	running.Wait()
}

func TestWhatCannotFitFailsAlone(t *testing.T) {
	t.Parallel()
	e, _ := smallEngine(t)
	greedy, modest := e.connect(), e.connect()
	var running sync.WaitGroup
	running.Go(func() {
		for _, sql := range tooLarge {
			greedy.refuse(t, sql, sqlerr.OutOfMemory)
		}
		greedy.expect(t, "SELECT 1", "1")
	})
	modest.expect(t, "SELECT count(DISTINCT filler) FROM "+wide, "400000")
	running.Wait()
}

func TestLargeWritesFitASmallLimit(t *testing.T) {
	t.Parallel()
	e, _ := smallEngine(t)
	c := e.connect()
	c.run(t, "CREATE TABLE parted PARTITIONED BY (p) AS SELECT *, k % 2000 AS p FROM "+wide)
	c.expect(t, "SELECT count(*), sum(record_count) FROM parted.files", "2000|400000")
	c.expect(t, "SELECT count(DISTINCT id) FROM parted WHERE p = k % 2000", "400000")

	c.run(t, "CREATE TABLE merged AS SELECT * FROM "+wide, "MERGE INTO merged USING "+skewed+` ON merged.id = skewed.id + 100000
		WHEN MATCHED THEN UPDATE SET k = -1 WHEN NOT MATCHED THEN INSERT VALUES (skewed.id + 100000, -2, skewed.filler)`)
	c.expect(t, "SELECT least(k, 0), count(*) FROM merged GROUP BY 1 ORDER BY 1", "-2|100000 -1|300000 0|100000")

	c.run(t, "CREATE TABLE t TBLPROPERTIES ('write.delete.mode' = 'merge-on-read') AS SELECT id FROM range(3000000)",
		"DELETE FROM t WHERE id % 1000 <> 1")
	c.expect(t, "SELECT count(*), max(id % 1000) FROM t", "3000|1")
}

func TestLongValuesFitASmallLimit(t *testing.T) {
	t.Parallel()
	config := configIn(t.TempDir())
	ample := embed(t, config)
	ample.connect().run(t, "CREATE TABLE t AS SELECT * FROM "+long) // in row groups that are larger than the small limit allows
	ample.close()
	config.MemoryLimit = 64 << 20
	small := embed(t, config)
	defer small.close()
	c := small.connect()
	c.run(t, "CREATE TABLE computed AS SELECT * FROM "+long, "CREATE TABLE sorted AS SELECT * FROM t ORDER BY body")
	c.expect(t, "SELECT count(*) FROM computed JOIN sorted USING (body)", "120")
	c.expect(t, "SELECT count(*) FROM (SELECT body FROM t GROUP BY body)", "120")
	c.expect(t, "SELECT id FROM (SELECT id, rank() OVER (ORDER BY body) AS r FROM t) WHERE r % 120 = 1", "0")
}

// Values that only pass between functions are in no reservation, so this watches the process itself. A whole batch
// of them would take 600 MB.
func TestLongValuesWithinExpressions(t *testing.T) {
	t.Parallel()
	s := startServer(t, serveCommand(t.TempDir(), "--memory-limit=64MB"))
	const rows, body = " FROM range(2048) AS a(id)", "(repeat('x', 300000) || a.id)"
	c := s.connect()
	c.expect(t, "SELECT count(*)"+rows+" WHERE right("+body+", 2) = 'x7'", "1")
	c.expect(t, "SELECT max(octet_length("+body+"))"+rows, "300004")
	c.expect(t, "SELECT count(*) FILTER (WHERE right(body, 2) = 'x' || id)"+rows+", unnest(ARRAY["+body+"]) AS u(body)", "10")
	c.expect(t, "SELECT count(b.id)"+rows+" LEFT JOIN (SELECT id, repeat('x', 300000) || id AS body FROM range(2)) AS b"+
		" ON a.id % 2 = b.id AND right(body || a.id, 3) = 'x17'", "1")
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	if err != nil {
		t.Skip("this system does not give a process's peak memory in /proc")
	}
	var peakKiB int
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(peak, &peakKiB); err != nil || peakKiB > 400<<10 {
		t.Errorf("the server's memory peaked at %d KiB: %v", peakKiB, err)
	}
}

func TestAStalledClientHoldsUpNobody(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := startServer(t, serveCommand(folder, "--memory-limit=64MB"))
	stalled := s.dial()
	if sorted := stalled.ExecParams(t.Context(), spillingSort, nil, nil, nil, nil); !sorted.NextRow() {
		t.Fatal(sorted.Close())
	}
	c := s.connect()
	c.run(t, "CREATE TABLE t AS "+spillingSort)
	c.expect(t, "SELECT count(DISTINCT filler) FROM t", "400000")
	if openSpillFiles(t, s.process.Process.Pid, folder) == 0 {
		t.Fatal("the stalled sort holds no file")
	}
	must(t, stalled.Conn().Close())
	await(t, "the session and its file to go", func() bool {
		return openSpillFiles(t, s.process.Process.Pid, folder) == 0 && c.run(t, "SELECT count(*) FROM pg_stat_activity") == "1"
	})
}

// openSpillFiles counts the files of a data folder's statements that a process holds, with or without a name.
func openSpillFiles(t *testing.T, process int, folder string) (count int) {
	descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", process))
	if err != nil || len(descriptors) == 0 {
		t.Skip("this system does not list a process's files in /proc")
	}
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.Contains(target, filepath.Join(folder, "spill")) {
			count++
		}
	}
	return count
}

// watcher is an engine.Output that does something at each batch.
type watcher struct {
	output
	see func()
}

func (w *watcher) Rows(*vector.Batch) error {
	w.see()
	return nil
}

// It counts goroutines, and so is not parallel.
func TestAStatementLeavesNothingBehind(t *testing.T) {
	e, folder := smallEngine(t)
	session := e.session()
	e.connect().run(t, "SHOW TABLES")
	goroutines := runtime.NumGoroutine()
	for want, sql := range map[sqlerr.Code]string{
		"":                    spillingSort,
		sqlerr.QueryCanceled:  spillingSort,
		sqlerr.DivisionByZero: "SELECT filler, 1 / (row_number() OVER (ORDER BY k) - 300000) FROM " + wide,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		spilled := false
		err := session.Run(ctx, sql, &watcher{see: func() {
			spilled = spilled || openSpillFiles(t, os.Getpid(), folder) > 0
			if want == sqlerr.QueryCanceled {
				cancel()
			}
		}})
		cancel()
		if codeOf(err) != want || !spilled {
			t.Fatalf("got %v, want %q; spilled: %t", err, want, spilled)
		}
		open, named := openSpillFiles(t, os.Getpid(), folder), filesIn(t, filepath.Join(folder, "spill"))
		if open > 0 || len(named) > 0 || e.MemoryInUse() > 0 {
			t.Errorf("%q left %d open files, the files %q and %d bytes", want, open, named, e.MemoryInUse())
		}
		await(t, "the goroutines to end", func() bool { return runtime.NumGoroutine() <= goroutines })
	}
}

func TestACrashLeavesNoSpillFile(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := startServer(t, serveCommand(folder, "--memory-limit=64MB"))
	s.connect().run(t, "BEGIN", "DECLARE sorted CURSOR FOR "+spillingSort, "FETCH 1 FROM sorted")
	if openSpillFiles(t, s.process.Process.Pid, folder) == 0 {
		t.Fatal("the sort has not spilled")
	}
	s.kill()
	if left := filesIn(t, filepath.Join(folder, "spill")); len(left) > 0 {
		t.Errorf("left %q", left)
	}
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	// The mount is the process's own, and goes with it.
	onSmallDisk := []string{"unshare", "--map-root-user", "--mount", "sh", "-c", `mount -t tmpfs -o size=2m tmpfs "$0" && exec "$@"`, folder}
	if output, err := exec.Command(onSmallDisk[0], append(onSmallDisk[1:], "true")...).CombinedOutput(); err != nil {
		t.Skipf("a small file system cannot be mounted here: %v %s", err, output)
	}
	c := startServer(t, append(onSmallDisk, serveCommand(folder, "--memory-limit=64MB")...)).connect()
	c.run(t, "CREATE TABLE t AS SELECT 'first' AS body")
	for _, sql := range []string{
		spillingSort,
		"INSERT INTO t SELECT md5(id::text) FROM range(400000)",
		"CREATE OR REPLACE TABLE t AS SELECT md5(id::text) AS body FROM range(400000)",
	} {
		c.refuse(t, sql, sqlerr.DiskFull)
		c.run(t, "INSERT INTO t VALUES ('more')")
	}
	c.expect(t, "SELECT body FROM t ORDER BY body", "first more more more")
}
