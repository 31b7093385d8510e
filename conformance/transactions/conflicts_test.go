package transactions

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

var writeModes = []string{"copy-on-write", "merge-on-read"}

// fill gives t the rows 1 to 4 in two files of the partition 'x', and 5 in the partition 'y'.
func (s session) fill(mode string) {
	s.run(fmt.Sprintf(`DROP TABLE IF EXISTS t;
		CREATE TABLE t (id int, n int, p text) PARTITIONED BY (p)
		TBLPROPERTIES ('write.delete.mode' = '%[1]s', 'write.update.mode' = '%[1]s', 'write.merge.mode' = '%[1]s');
		INSERT INTO t VALUES (1, 0, 'x'), (2, 0, 'x')`, mode), "INSERT INTO t VALUES (3, 0, 'x'), (4, 0, 'x'), (5, 0, 'y')")
	s.expect("SELECT count(*) FROM t.files", "3")
}

const (
	contents = "SELECT id, n FROM t ORDER BY id, n"

	deleteRow = "DELETE FROM t WHERE id = 1"
	updateRow = "UPDATE t SET n = n + 1 WHERE id = 1"
	mergeRow  = `MERGE INTO t USING (VALUES (1)) s(id) ON t.id = s.id
		WHEN MATCHED THEN UPDATE SET n = n + 10 WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)`
	compact   = "ALTER TABLE t EXECUTE optimize"
	appendRow = "INSERT INTO t VALUES (6, 0, 'x')"
)

// race commits one change while another is staged, and expects the staged one to fail and leave no trace.
func race(ours, theirs session, mode, staged, committed string) {
	ours.t.Helper()
	ours.fill(mode)
	ours.run("BEGIN", staged)
	want := theirs.run(committed, contents)
	err := ours.try("COMMIT").Err
	if got := ours.run(contents); err == nil || err.Code != sqlerr.SerializationFailure || got != want {
		ours.t.Errorf("%s: %q after %q gave %v and the rows %q, want 40001 and %q", mode, staged, committed, err, got, want)
	}
}

func conflicts(t *testing.T, l lake) {
	ours, theirs := l.start(t).session("ours"), l.start(t).session("theirs")
	changes := []string{deleteRow, updateRow, mergeRow, compact}
	for _, mode := range writeModes {
		for _, staged := range changes {
			for _, committed := range changes {
				race(ours, theirs, mode, staged, committed)
			}
		}
	}
	upsert := strings.Replace(mergeRow, "VALUES (1)", "VALUES (9)", 1)
	for _, pair := range [][2]string{
		{upsert, upsert},
		{"DELETE FROM t WHERE id > 3", appendRow},
		{"INSERT OVERWRITE t VALUES (7, 0, 'x')", appendRow},
		{"CREATE OR REPLACE TABLE t AS SELECT * FROM t", appendRow},
		{"CREATE OR REPLACE TABLE t AS SELECT 1 AS id, 100 AS x, 200 AS n", "ALTER TABLE t RENAME p TO x"},
		{updateRow, "TRUNCATE t"},
		{appendRow, "CREATE OR REPLACE TABLE t AS SELECT 'a' AS id, 'b' AS n"},
		{appendRow, "DROP TABLE t; CREATE TABLE t (id int, n int, p text)"},
	} {
		race(ours, theirs, "merge-on-read", pair[0], pair[1])
	}
}

func compatibleChanges(t *testing.T, l lake) {
	ours, theirs := l.start(t).session("ours"), l.start(t).session("theirs")
	for _, mode := range writeModes {
		for _, c := range []struct{ staged, committed, want string }{
			{appendRow, deleteRow, "2|0 3|0 4|0 5|0 6|0"},
			{appendRow, "ALTER TABLE t ADD COLUMN extra int", "1|0 2|0 3|0 4|0 5|0 6|0"},
			{compact, appendRow, "1|0 2|0 3|0 4|0 5|0 6|0"},
			{updateRow, "DELETE FROM t WHERE p = 'y'", "1|1 2|0 3|0 4|0"},
			{appendRow + "; UPDATE t SET n = 8 WHERE id = 6; " + deleteRow, "UPDATE t SET n = 9 WHERE id = 5", "2|0 3|0 4|0 5|9 6|8"},
		} {
			ours.fill(mode)
			ours.run("BEGIN", c.staged)
			theirs.run(c.committed)
			ours.run("COMMIT")
			theirs.expect(contents, c.want)
		}
	}
}
