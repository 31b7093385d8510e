package maintenance

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCopyTellsOfRowsWithoutAnyValue(t *testing.T) {
	l := newLake(t)
	l.create("")
	l.must(os.WriteFile(filepath.Join(l.folder, "rows.csv"), []byte("id,p\n1,a\n,\n\n2,b\n"), 0o600))

	l.run("COPY t FROM '@/rows.csv' (HEADER)")
	l.noticed("skipped: 1")
	l.expect("SELECT count(*) FROM t", "2")

	l.run("TRUNCATE t", "COPY t FROM '@/rows.csv' (HEADER, NULL '')")
	l.noticed("")
	l.expect("SELECT count(*), count(id) FROM t", "3|2")
}
