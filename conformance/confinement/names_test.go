package confinement

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tarn-sql/tarn/conformance/peers"
	"github.com/tarn-sql/tarn/conformance/slt"
	"github.com/tarn-sql/tarn/server/engine"
)

var awkward = []string{
	"..", ".", "../../up", "/root", `..\up`, "%2e%2e%2f", "a=b/c", "*", "a\nb", strings.Repeat("../", 70),
	`x'; delete from iceberg_tables; --`, `x"; drop table iceberg_tables; --`, "? %s",
}

// ownFile matches a file in its table's own folder, under at most one partition.
var ownFile = regexp.MustCompile(`^a/b/warehouse/[^/.]+/[^/.]+/(metadata|data|data/[^/=]+=[^/=]*)/[^/]+$`)

func TestNamesAndValuesStayData(t *testing.T) {
	for name, catalog := range map[string]func(peers.Owner) string{
		"SQLite": func(peers.Owner) string { return "" }, "PostgreSQL": peers.Postgres,
	} {
		t.Run(name, func(t *testing.T) { checkNamesAndValues(t, catalog(t)) })
	}
}

func checkNamesAndValues(t *testing.T, catalog string) {
	root := t.TempDir()
	lake := slt.Open(t, slt.Configuration{Engine: func(c *engine.Config) {
		// Confinement is off, so that it hides no escape.
		c.CatalogURL, c.Warehouse, c.FilesAnywhere = catalog, filepath.Join(root, "a/b/warehouse"), true
	}})
	run(t, lake, "CREATE TABLE bystander AS SELECT 7 AS id")
	for _, text := range awkward {
		spell := strings.NewReplacer(
			"$N", `"`+strings.ReplaceAll(text, `"`, `""`)+`"`, "$V", "'"+strings.ReplaceAll(text, "'", "''")+"'").Replace
		run(t, lake, spell("CREATE SCHEMA $N COMMENT $V"))
		run(t, lake, spell("CREATE TABLE $N.t PARTITIONED BY ($N) AS SELECT $V AS $N, 1 AS id"))
		run(t, lake, spell("ALTER TABLE $N.t RENAME TO $N.$N"))
		run(t, lake, spell("CREATE TABLE default.$N AS SELECT * FROM $N.$N"))
		got := run(t, lake, spell("SELECT a.$N FROM $N.$N a, default.$N b WHERE a.$N = $V AND a.id = b.id"))
		if got != slt.Cell(text) {
			t.Errorf("got %q for %q", got, text)
		}
		run(t, lake, spell("DROP TABLE $N.$N; DROP SCHEMA $N"))
	}
	if got := run(t, lake, "SELECT id FROM bystander"); got != "7" {
		t.Errorf("another table now holds %q", got)
	}
	partitions := 0
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if name := strings.TrimPrefix(path, root+"/"); err == nil && !entry.IsDir() {
			partitions += strings.Count(name, "=")
			if !ownFile.MatchString(name) {
				t.Errorf("%q is outside its table's folder", name)
			}
		}
		return err
	}))
	if partitions != len(awkward) {
		t.Errorf("found %d partitions of %d", partitions, len(awkward))
	}
}
