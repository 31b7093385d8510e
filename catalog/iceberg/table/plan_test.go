package table_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/catalog/iceberg/internal/tabletest"
	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/scan"
)

func test(v *table.Version, name string, op prune.Op, values ...string) prune.Predicate {
	p := prune.Predicate{Op: op, Column: types.FindField(v.Columns(), name)}
	for _, value := range values {
		p.Values = append(p.Values, tabletest.Value(v.Columns()[p.Column].Type, value))
	}
	return p
}

// expectFiles checks which data files a filter keeps, by their places among all of them.
func expectFiles(t *testing.T, v *table.Version, filter prune.Predicate, want ...int) {
	t.Helper()
	all := must(v.Files(t.Context(), prune.Predicate{}))
	var got []int
	for _, task := range must(v.Files(t.Context(), filter)) {
		got = append(got, slices.IndexFunc(all, func(o table.Task) bool { return o.File == task.File }))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got files %v, want %v", got, want)
	}
}

func TestFilterOnOnePartitionOpensNoOther(t *testing.T) {
	b := tabletest.New(t, 2, id, column(2, "at", iceberg.TimestampType{}))
	b.PartitionBy(2, "at_day", iceberg.DayTransform{})
	wanted := b.Data(iceberg.Date(1), "2|1970-01-02 10:00:00")
	b.Commit(b.Data(iceberg.Date(0), "1|1970-01-01 10:00:00"), wanted, b.Data(iceberg.Date(2), "3|1970-01-03 00:00:00"),
		b.Data(nil, "4|NULL"))
	for range 2 {
		v := b.Current()
		request := tabletest.Request(v, "at id")
		request.Filter.Operands = []prune.Predicate{
			test(v, "at", prune.GreaterOrEqual, "1970-01-02"), test(v, "at", prune.Less, "1970-01-03"),
		}
		request.Filter.Operands[0].Column, request.Filter.Operands[1].Column = 0, 0
		rows := must(tabletest.Read(t.Context(), v, request))
		if !slices.Equal(rows, []string{"1970-01-02 10:00:00|2"}) {
			t.Errorf("got %q", rows)
		}
	}
	expectReads(t, b, "list.avro", 1)
	expectReads(t, b, "manifest.avro", 1)
	expectReads(t, b, "data.parquet", b.Store.Reads(wanted.Build().FilePath()))
	expectFiles(t, b.Current(), test(b.Current(), "at", prune.IsNull), 3)
}

func TestPruningByColumnBounds(t *testing.T) {
	long := strings.Repeat("z", 20)
	b := tabletest.New(t, 2, id, name, column(3, "score", iceberg.Float32Type{}))
	b.Commit(b.Data(nil, "1|a|1", "2|b|2"), b.Data(nil, "NULL|"+long+"|NaN", "-5|"+long+"|1"),
		b.Data(nil, "NULL|NULL|NULL"),
		b.Data(nil, "9|c|3").NullValueCounts(nil).NaNValueCounts(nil).LowerBoundValues(nil))
	b.Evolve(column(1, "id", iceberg.Int64Type{}), name, column(3, "score", iceberg.Float64Type{}),
		column(4, "added", iceberg.Int32Type{}))
	v := b.Current()
	expectFiles(t, v, test(v, "id", prune.Less, "0"), 1, 3)
	expectFiles(t, v, test(v, "id", prune.Greater, "9"))
	expectFiles(t, v, test(v, "id", prune.IsNull), 1, 2, 3)
	expectFiles(t, v, test(v, "name", prune.In, long), 1)
	expectFiles(t, v, test(v, "name", prune.NotIn, long[:16]), 0, 1, 3)
	expectFiles(t, v, test(v, "score", prune.Greater, "100"), 1, 3)
	expectFiles(t, v, test(v, "score", prune.In, "2"), 0, 3)
	expectFiles(t, v, test(v, "added", prune.IsNull), 0, 1, 2, 3)
}

func TestPruningByPartitionValues(t *testing.T) {
	b := tabletest.New(t, 2, column(1, "score", iceberg.Float64Type{}))
	b.PartitionBy(1, "score", iceberg.IdentityTransform{})
	b.Commit(b.Data(1.0, "1"), b.Data(tabletest.Value(types.Double, "NaN").Float(), "NaN"), b.Data(nil, "NULL"))
	v := b.Current()
	expectFiles(t, v, test(v, "score", prune.Greater, "1"), 1)
	expectFiles(t, v, test(v, "score", prune.In, "NaN"), 1)
	expectFiles(t, v, test(v, "score", prune.IsNotNull), 0, 1)
	expectFiles(t, v, test(v, "score", prune.IsNull), 2)
}

func TestStatisticsAndScanShareManifests(t *testing.T) {
	b := tabletest.New(t, 1, id, name)
	b.Commit(b.Data(nil, "3|a", "NULL|b"), b.Data(nil, "NULL|c").LowerBoundValues(nil), b.Data(nil, "-7|d"))
	b.Loader = table.NewLoader(b.Store, reader.NewFooters(0), 0)
	v := b.Current()
	got := must(v.Statistics(t.Context()))
	if !got.Exact || got.Rows != 4 || got.Columns[0].Min.Int() != -7 || got.Columns[0].Max.Int() != 3 ||
		!got.Columns[1].Min.IsNull() {
		t.Errorf("got %+v", got)
	}
	expect(t, v, "name", "a", "b", "c", "d")
	expectReads(t, b, "manifest.avro", 3)
	expect(t, b.Current(), "name", "a", "b", "c", "d")
	expectReads(t, b, "manifest.avro", 6) // a cache of no bytes keeps nothing
}

// meet makes the first count reads of a kind of file wait for each other, so the test times out if they come in turn.
func meet(b *tabletest.Builder, suffix string, count int) (allArrived <-chan struct{}) {
	var mutex sync.Mutex
	arrived := make(chan struct{})
	b.Store.BeforeRead = func(path string) {
		if strings.HasSuffix(path, suffix) {
			mutex.Lock()
			if count--; count == 0 {
				close(arrived)
			}
			mutex.Unlock()
			<-arrived
		}
	}
	return arrived
}

func TestSmallFilesAreOpenedLazilyAndTogether(t *testing.T) {
	b := tabletest.New(t, 2, id)
	var data files
	for n := range 12 {
		data = append(data, b.Data(nil, fmt.Sprint(n)))
	}
	b.Commit(data...)
	meet(b, "manifest.avro", len(data))
	v := b.Current()
	splits := must(v.Splits(t.Context(), tabletest.Request(v, "id")))
	expectReads(t, b, "data.parquet", 0)

	footers := meet(b, "data.parquet", len(data))
	splits[0].(scan.Prefetcher).Prefetch(t.Context())
	<-footers
	for n, split := range splits {
		split.(scan.Prefetcher).Prefetch(t.Context())
		if rows := must(tabletest.ReadSplit(t.Context(), split, 1)); !slices.Equal(rows, []string{fmt.Sprint(n)}) {
			t.Errorf("split %d has %q", n, rows)
		}
	}
	expectReads(t, b, "data.parquet", 2*len(data)) // the footer and the rows of each
}

func TestLargeFilesAreOpenedTogetherAndCut(t *testing.T) {
	b := tabletest.New(t, 2, id)
	large := b.Data(nil, slices.Repeat([]string{"1"}, 140_000)...)
	b.Commit(large, b.Data(nil, slices.Repeat([]string{"2"}, 140_000)...),
		b.PositionDeletes(nil, files{large}, 139_999))
	meet(b, "data.parquet", 2)
	v := b.Current()
	request := tabletest.Request(v, "_pos")
	request.Workers, request.BatchRows = 2, 2048
	splits := scan.Balance(must(v.Splits(t.Context(), request)), request.Workers)
	if len(splits) != 4 {
		t.Fatalf("got %d splits", len(splits))
	}
	rows := must(tabletest.ReadSplit(t.Context(), splits[1], 1))
	if rows[0] != "70000" || rows[len(rows)-1] != "139998" {
		t.Errorf("the second piece has positions %s to %s", rows[0], rows[len(rows)-1])
	}
}
