package jdbc_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/catalog/metastore/jdbc"
	"github.com/tarn-sql/tarn/conformance/peers"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

type swap = metastore.Swap

var (
	a = metastore.Name{Schema: "s", Table: "a"}
	b = metastore.Name{Schema: "s", Table: "b'; --"}
)

// database is an empty database, as tarn and as another engine reach it.
type database struct {
	*testing.T
	connect func(catalog string) (metastore.Store, error)
	other   *sql.DB
}

func (d database) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d database) open(catalog string) metastore.Store {
	store, err := d.connect(catalog)
	d.check(err)
	d.Cleanup(func() { d.check(store.Close()) })
	return store
}

func (d database) withSchema() metastore.Store {
	store := d.open("lake")
	d.check(store.CreateSchema(d.Context(), "s", nil))
	return store
}

func (d database) exec(statements string) {
	d.Helper()
	_, err := d.other.Exec(statements)
	d.check(err)
}

func (d database) value(query string) (value string, err error) {
	err = d.other.QueryRow(query).Scan(&value)
	return value, err
}

// shown prints a result, or the SQLSTATE of its error.
func shown[T any](result T, err error) string {
	if err != nil {
		return string(sqlerr.From(err).Code)
	}
	return fmt.Sprint(result)
}

func (d database) want(got, want string) {
	d.Helper()
	if got != want {
		d.Errorf("got %s, want %s", got, want)
	}
}

func (d database) wantCode(err error, code sqlerr.Code) {
	d.Helper()
	d.want(shown("no error", err), string(code))
}

var tests = map[string]func(database){
	"schemas": testSchemas, "commit": testCommit, "views": testViews, "layouts": testLayouts, "race": testRace,
}

func TestSQLite(t *testing.T) {
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a b#%.db")
			other, err := sql.Open("sqlite", path)
			d := database{T: t, other: other, connect: func(catalog string) (metastore.Store, error) {
				return jdbc.OpenSQLite(t.Context(), path, catalog)
			}}
			d.check(err)
			defer func() { d.check(other.Close()) }()
			test(d)
			d.want(shown(d.value("PRAGMA journal_mode")), "wal")
		})
	}
}

func TestSQLiteRefusesAnotherKindOfFile(t *testing.T) {
	d, path := database{T: t}, filepath.Join(t.TempDir(), "notes")
	d.check(os.WriteFile(path, []byte(strings.Repeat("text ", 100)), 0o600))
	d.want(shown(jdbc.OpenSQLite(t.Context(), path, "lake")), "XX001")
}

func TestPostgres(t *testing.T) {
	url := peers.Postgres(t)
	other, err := sql.Open("pgx", url)
	d := database{T: t, other: other, connect: func(catalog string) (metastore.Store, error) {
		return jdbc.OpenPostgres(t.Context(), url, catalog)
	}}
	d.check(err)
	defer func() { d.check(other.Close()) }()
	run := func(name string, test func(database)) {
		d.exec("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
		t.Run(name, func(t *testing.T) { test(database{t, d.connect, other}) })
	}
	for name, test := range tests {
		run(name, test)
	}
	run("lost connection", testLostConnection)
	run("dead pool", testDeadPool)
	run("wrong URL", func(d database) { testWrongURL(d, url) })
}

func testSchemas(d database) {
	store, ctx := d.withSchema(), d.Context()
	d.check(store.CreateSchema(ctx, "%", map[string]string{"location": "s3://x"}))
	d.wantCode(store.CreateSchema(ctx, "s", map[string]string{"k": "v"}), sqlerr.DuplicateSchema)
	d.want(shown(store.ListSchemas(ctx)), "[% s]")
	d.want(shown(d.open("another").ListSchemas(ctx)), "[]")
	d.want(shown(store.SchemaProperties(ctx, "%")), "map[location:s3://x]")
	d.want(shown(store.SchemaProperties(ctx, "gone")), "3F000")
	d.want(shown(store.List(ctx, "gone")), "3F000")
	d.check(store.Commit(ctx, swap{Name: a, To: "1"}))
	d.wantCode(store.DropSchema(ctx, "s"), sqlerr.DependentObjectsStillExist)
	d.check(store.DropSchema(ctx, "%"))
	d.wantCode(store.DropSchema(ctx, "%"), sqlerr.InvalidSchemaName)
	d.wantCode(store.Commit(ctx, swap{Name: metastore.Name{Schema: "%", Table: "t"}, To: "1"}), "3F000")
}

func testCommit(d database) {
	store, ctx := d.withSchema(), d.Context()
	d.check(store.Commit(ctx, swap{Name: a, To: "1"}, swap{Name: b, To: "1"}))
	for _, loser := range []swap{
		{Name: b, To: "2"}, {Name: b, From: "0", To: "2"}, {Name: b, From: "0"}, {Name: b, From: "1", View: true},
	} {
		if err := store.Commit(ctx, swap{Name: a, From: "1", To: "2"}, loser); !errors.Is(err, metastore.ErrStale) {
			d.Errorf("%+v: %v", loser, err)
		}
	}
	canceled, cancel := context.WithCancel(ctx)
	cancel()
	d.wantCode(store.Commit(canceled, swap{Name: a, From: "1", To: "2"}), sqlerr.QueryCanceled)
	d.want(shown(store.Load(ctx, a)), "{1 false}")
	d.check(store.Commit(ctx, swap{Name: a, From: "1", To: "2"}, swap{Name: b, From: "1"}))
	d.want(shown(store.Load(ctx, b)), "42P01")
	d.want(shown(d.value(`SELECT table_name || metadata_location || previous_metadata_location || iceberg_type
		FROM iceberg_tables`)), a.Table+"21TABLE")
}

func testViews(d database) {
	store, second, ctx := d.withSchema(), d.open("lake"), d.Context()
	d.check(store.Commit(ctx, swap{Name: a, To: "v1", View: true}))
	d.want(shown(d.value("SELECT count(*) FROM iceberg_tables")), "0")
	d.wantCode(second.Commit(ctx, swap{Name: a, To: "1"}), sqlerr.SerializationFailure)
	d.wantCode(second.DropSchema(ctx, "s"), sqlerr.DependentObjectsStillExist)
	d.check(second.Commit(ctx, swap{Name: a, From: "v1", To: "v2", View: true}))
	d.check(second.Commit(ctx, swap{Name: a, From: "v2", View: true}, swap{Name: b, To: "v2", View: true}))
	d.check(store.Commit(ctx, swap{Name: a, To: "1"}))
	d.want(shown(store.List(ctx, "s")), "[{s.a false 1} {s.b'; -- true v2}]")
	d.want(shown(store.Load(ctx, b)), "{v2 true}")
	d.exec("DELETE FROM iceberg_tables; INSERT INTO iceberg_tables VALUES ('lake', 's', 'b''; --', '9', NULL, NULL)")
	d.want(shown(store.List(ctx, "s")), "[{s.b'; -- false 9}]")
	d.want(shown(store.Load(ctx, b)), "{9 false}")
}

func testLayouts(d database) {
	d.exec(`CREATE TABLE iceberg_tables (catalog_name text, table_namespace text, table_name text,
		metadata_location text, previous_metadata_location text,
		PRIMARY KEY (catalog_name, table_namespace, table_name));
		INSERT INTO iceberg_tables VALUES ('lake', 's', 'a', '1', NULL)`)
	store, ctx := d.open("lake"), d.Context()
	d.want(shown(store.ListSchemas(ctx)), "[s]")
	d.check(store.Commit(ctx, swap{Name: a, From: "1"}))
	d.check(store.Commit(ctx, swap{Name: a, To: "2"}, swap{Name: b, To: "v", View: true}))
	// This would fail if the layout had been migrated.
	d.exec(`ALTER TABLE iceberg_tables ADD COLUMN iceberg_type varchar(5);
		INSERT INTO iceberg_tables VALUES ('lake', 's', 'spark', 'v1', NULL, 'VIEW')`)
	d.want(shown(store.List(ctx, "s")), "[{s.a false 2} {s.b'; -- true v} {s.spark true v1}]")
	sparkView := metastore.Name{Schema: "s", Table: "spark"}
	d.check(store.Commit(ctx, swap{Name: sparkView, From: "v1", To: "v2", View: true}))
	d.want(shown(d.value("SELECT metadata_location FROM iceberg_tables WHERE iceberg_type = 'VIEW'")), "v2")
}

// testRace has stores that share nothing but the database create it at once, and then count in one pointer.
func testRace(d database) {
	const writers, commits = 4, 5
	var group errgroup.Group
	for i := range writers {
		group.Go(func() error {
			store, err := d.connect("lake")
			if err != nil {
				return err
			}
			defer func() { _ = store.Close() }()
			if err := store.CreateSchema(d.Context(), "s", nil); err != nil && !sqlerr.Is(err, sqlerr.DuplicateSchema) {
				return err
			}
			return count(d.Context(), store, commits, i%2 == 0)
		})
	}
	d.check(group.Wait())
	pointer, err := d.open("lake").Load(d.Context(), a)
	d.want(shown(pointer.Location, err), strconv.Itoa(writers*commits))
}

func count(ctx context.Context, store metastore.Store, commits int, createAsView bool) error {
	for commits > 0 {
		pointer, err := store.Load(ctx, a)
		if sqlerr.Is(err, sqlerr.UndefinedTable) {
			pointer.View = createAsView
		} else if err != nil {
			return err
		}
		n, _ := strconv.Atoi(pointer.Location)
		err = store.Commit(ctx, swap{Name: a, From: pointer.Location, To: strconv.Itoa(n + 1), View: pointer.View})
		if err == nil {
			commits--
		} else if !errors.Is(err, metastore.ErrStale) {
			return err
		}
	}
	return nil
}

func testLostConnection(d database) {
	store := d.withSchema()
	d.exec(`CREATE FUNCTION hang_up() RETURNS trigger LANGUAGE plpgsql
		AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(10); RETURN NULL; END'`)
	for timing, unknown := range map[string]bool{"IMMEDIATE": false, "DEFERRED": true} {
		d.exec(`CREATE CONSTRAINT TRIGGER hang_up AFTER INSERT ON iceberg_tables DEFERRABLE INITIALLY ` + timing +
			` FOR EACH ROW EXECUTE FUNCTION hang_up()`)
		err := store.Commit(d.Context(), swap{Name: a, To: "1"})
		if err == nil || errors.Is(err, metastore.ErrUnknownOutcome) != unknown {
			d.Errorf("%s: %v", timing, err)
		}
		d.exec("DROP TRIGGER hang_up ON iceberg_tables")
	}
	d.check(store.Commit(d.Context(), swap{Name: a, To: "1"}))
}

// The pool does not check a connection that was used within the last second.
func testDeadPool(d database) {
	store := d.withSchema()
	const hangUp = `SELECT count(pg_terminate_backend(pid, 60000)) > 0 FROM pg_stat_activity
		WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`
	d.want(shown(d.value(hangUp)), "true")
	d.check(store.Commit(d.Context(), swap{Name: a, To: "1"}))
	d.want(shown(d.value(hangUp)), "true")
	d.want(shown(store.Load(d.Context(), a)), "{1 false}")
}

func testWrongURL(d database, url string) {
	const secret = peers.PostgresPassword
	closed := "127.0.0.1:" + peers.FreePorts(d, 1)[0]
	for wrong, mentions := range map[string]string{
		strings.Replace(url, secret, secret+"x", 1):    "password authentication failed",
		"postgres://u:" + secret + "@" + closed + "/d": closed,
		url + "&connect_timeout=soon":                  "not a valid",
	} {
		_, err := jdbc.OpenPostgres(d.Context(), wrong, "lake")
		if message := fmt.Sprint(err); !strings.Contains(message, mentions) || strings.Contains(message, secret) {
			d.Errorf("got %v, want a mention of %q and none of the password", err, mentions)
		}
	}
}
