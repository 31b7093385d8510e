package catalogs

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// lakeOf returns a folder with a lake of tables s0.t0, s0.t1 and so on, ten to a schema. They share one metadata file.
func lakeOf(t *testing.T, tables int) (folder string) {
	t.Helper()
	folder = t.TempDir()
	c := connect(t, serve(t, folder))
	c.result(`CREATE TABLE model (id bigint NOT NULL COMMENT 'key', name text) COMMENT 'a table'`)
	file, script := metadataFiles(t, folder, "model")[0], []string{"DROP TABLE model"}
	for i := range tables {
		if i%10 == 0 {
			script = append(script, fmt.Sprint("CREATE SCHEMA s", i/10))
		}
		script = append(script, fmt.Sprintf("CALL system.register_table('s%d.t%d', '%s')", i/10, i%10, file))
	}
	c.result(strings.Join(script, ";"))
	return folder
}

// unreadable returns how many relations the last query warned of.
func (c *client) unreadable() (count int) {
	for _, notice := range c.notices {
		if more, err := strconv.Atoi(strings.Fields(notice)[3]); err == nil {
			count += more - 1
		}
		count++
	}
	return count
}

// TestTablesRead damages every table, so that each one that a query reads gives a warning.
func TestTablesRead(t *testing.T) {
	const tables = 50
	folder := lakeOf(t, tables)
	damage(t, folder, "")
	url := serve(t, folder)
	c := connect(t, url)
	const classes = ` pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace `
	for sql, want := range map[string]int{
		`SELECT relname, relkind, pg_table_is_visible(c.oid), has_table_privilege(c.oid, 'SELECT') FROM` + classes: 0,
		`SELECT * FROM information_schema.tables`:                                                                       0,
		`SELECT * FROM pg_tables, pg_views`:                                                                             0,
		`SELECT * FROM pg_type t LEFT JOIN pg_class c ON c.oid = typrelid WHERE c.relkind = 'c'`:                        0,
		`SELECT * FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid WHERE contype = 'f'`:                      0,
		`SELECT * FROM pg_index JOIN pg_attribute ON attrelid = indrelid`:                                               0,
		`SELECT i.reltuples FROM` + classes + `JOIN pg_index ON indrelid = c.oid JOIN pg_class i ON i.oid = indexrelid`: 0,
		`SELECT * FROM pg_namespace n LEFT JOIN pg_description ON objoid = n.oid`:                                       0,

		`SELECT * FROM pg_attribute WHERE attrelid = 's1.t1'::regclass`:                                             1,
		`SELECT * FROM pg_attribute WHERE attrelid = (SELECT oid FROM pg_class WHERE oid = 's1.t1'::regclass)`:      1,
		`SELECT * FROM information_schema.columns WHERE table_schema = 's1' AND table_name = 't1'`:                  1,
		`SELECT * FROM information_schema.columns WHERE upper(table_schema || table_name) LIKE 'S1T1'`:              1,
		`SELECT * FROM information_schema.table_constraints WHERE table_schema = 's1' AND table_name = 't1'`:        1,
		`SELECT * FROM pg_attribute WHERE attrelid IN ('s1.t1'::regclass, 's2.t2'::regclass)`:                       2,
		`SELECT * FROM information_schema.columns WHERE table_name = 't3'`:                                          5,
		`SELECT c.* FROM` + classes + `WHERE nspname = 's2'`:                                                        10,
		`SELECT pg_table_size(c.oid), obj_description(c.oid) FROM` + classes + `WHERE nspname = 's2'`:               10,
		`SELECT description FROM` + classes + `LEFT JOIN pg_description ON objoid = c.oid WHERE nspname = 's2'`:     10,
		`SELECT (SELECT count(*) FROM pg_attribute WHERE attrelid = c.oid) FROM` + classes + `WHERE nspname = 's2'`: 10,
		`SELECT * FROM pg_constraint WHERE connamespace = 's2'::regnamespace`:                                       10,
		`SELECT * FROM information_schema.columns`:                                                                  tables,
	} {
		c.result(sql)
		if c.unreadable() != want {
			t.Errorf("%s\nread %d tables, want %d", sql, c.unreadable(), want)
		}
	}
	if output := psql(t, url, "\\dt *.*\n\\dv *.*\n\\dn+\n\\d\n"); strings.Contains(output, "WARNING") {
		t.Errorf("a listing read a table:\n%s", output)
	}
	for line := range strings.Lines(psql(t, url, `\d+ s1.t1`)) {
		if strings.Contains(line, "WARNING") && !strings.Contains(line, `"s1.t1"`) {
			t.Errorf("describing one table read another: %s", line)
		}
	}
}

func TestUnreadableTable(t *testing.T) {
	folder := t.TempDir()
	connect(t, serve(t, folder)).result(`CREATE TABLE good (a int); CREATE TABLE bad (b int); CREATE VIEW bad_view AS SELECT 1 AS c`)
	path := metadataFiles(t, folder, "bad-")[0]
	intact, err := os.ReadFile(path)
	must(t, err)
	damage(t, folder, "bad")
	c := connect(t, serve(t, folder))
	const columns = `SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'default' ORDER BY 1`
	c.want(`SELECT table_name FROM information_schema.tables WHERE table_schema = 'default' ORDER BY 1`, "bad bad_view good")
	c.want(columns, "good|a")
	if len(c.notices) != 2 || !strings.Contains(c.notices[0], `"default.bad"`) {
		t.Errorf("the warnings are %q", c.notices)
	}
	must(t, os.WriteFile(path, intact, 0o600))
	c.want(columns, "bad|b good|a")
}

func TestColumnsAreCachedUntilTheyChange(t *testing.T) {
	folder := t.TempDir()
	reader, writer := connect(t, serve(t, folder)), connect(t, serve(t, folder))
	const columns = `SELECT column_name FROM information_schema.columns WHERE table_schema = 'default' ORDER BY 1`
	writer.result(`CREATE TABLE t (a int); CREATE VIEW v AS SELECT 1 AS x`)
	reader.want(columns, "a x")
	byOID := `SELECT attname FROM pg_attribute WHERE attrelid = ` + reader.text(`SELECT 't'::regclass::oid`)
	writer.result(`ALTER TABLE t ADD COLUMN b int`)
	reader.want(byOID, "a b")
	damage(t, folder, "")
	reader.want(columns, "a b x")
	writer.result(`DROP TABLE t`)
	reader.want(byOID, "")
	reader.want(columns, "x")
}

func TestServersAgreeOnOIDs(t *testing.T) {
	folder := lakeOf(t, 20)
	first, second := connect(t, serve(t, folder)), connect(t, serve(t, folder))
	const oids = `SELECT oid, relnamespace, reltype FROM pg_class WHERE relname ~ '^t[0-9]' ORDER BY 1`
	before := first.text(oids)
	second.result(`CREATE SCHEMA a; CREATE TABLE a.more (x int); CREATE TEMPORARY TABLE mine (x int)`)
	second.want(oids, before)
}

// TestWorkOnALargeLake counts allocations, which unlike time do not depend on the machine.
func TestWorkOnALargeLake(t *testing.T) {
	work := func(tables int) (one, all uint64) {
		c := connect(t, serve(t, lakeOf(t, tables)))
		measure := func(sql, want string) uint64 {
			var before, after runtime.MemStats
			c.want(sql, want)
			runtime.ReadMemStats(&before)
			c.want(sql, want)
			runtime.ReadMemStats(&after)
			return after.Mallocs - before.Mallocs
		}
		oid := c.text(`SELECT 's0.t0'::regclass::oid`)
		return measure(`SELECT attname, col_description(attrelid, attnum) FROM pg_attribute WHERE attrelid = `+oid, "id|key name|NULL"),
			measure(`SELECT count(*) FROM information_schema.columns WHERE table_schema ~ '^s'`, strconv.Itoa(2*tables))
	}
	oneOfFew, allOfFew := work(10)
	oneOfMany, allOfMany := work(1000)
	perTable := (allOfMany - allOfFew) / 990
	t.Logf("one table: %d allocations among 10, %d among 1000; all tables: %d each", oneOfFew, oneOfMany, perTable)
	if oneOfMany > 2*oneOfFew || perTable > 100 {
		t.Error("the work grows with more than what is asked")
	}
}
