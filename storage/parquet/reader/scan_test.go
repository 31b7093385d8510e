package reader_test

import (
	"context"
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/vector"
)

func TestDeletedRowsAreNotLive(t *testing.T) {
	store := write(t, columnOf(t, primitive.Int32, "0 1 2 3 4 5 6 7 8"), parquet.WithMaxRowGroupLength(5))
	q := query{batchRows: 2}
	q.Deleted = func(context.Context) (*roaring64.Bitmap, error) { return roaring64.BitmapOf(0, 2, 3, 5, 8, 99), nil }
	for q.pieces = range 7 {
		if got := q.show(t, store); got != "1 4 6 7" {
			t.Errorf("%d pieces hold %s", q.pieces, got)
		}
	}
}

func TestPiecesShareTheirChunksDictionary(t *testing.T) {
	store := write(t, columnOf(t, arrow.BinaryTypes.String, `"a" "a" null "b" null null`))
	var entries []*vector.Vector
	var nullable []bool
	q := query{visit: func(_ int, _ []int64, values *vector.Vector) {
		dictionary, _ := values.Dictionary()
		entries, nullable = append(entries, dictionary), append(nullable, values.MayHaveNulls())
	}}
	q.pieces = 3
	check(t, q.run(t, store))
	if len(slices.Compact(entries)) != 1 || entries[0].Len() != 3 || !entries[0].IsNull(2) ||
		!slices.Equal(nullable, []bool{false, true, true}) {
		t.Errorf("entries are %v, nullable %v", entries, nullable)
	}
}

func TestUnwantedPagesAreNotRead(t *testing.T) {
	for name, field := range map[string]arrow.Field{"flat": sampleFields[0], "repeated": sampleFields[8]} {
		record, want := sample(60_000, field, sampleFields[3])
		store := write(t, record,
			parquet.WithDictionaryDefault(false), parquet.WithDataPageSize(16<<10), parquet.WithPageIndexEnabled(true))
		q := query{visit: matching(t, want), choose: func(column int, live vector.Selection) vector.Selection {
			if column == 1 || len(live) == vector.BatchRows {
				return nil
			}
			return live[:1]
		}}
		check(t, q.run(t, store))
		if read := store.bytes.Load(); read == 0 || read > int64(len(store.data)/8) {
			t.Errorf("one %s row took %d of %d bytes", name, read, len(store.data))
		}
	}
}

func TestRemoteRowGroupIsOneRequest(t *testing.T) {
	record, want := sample(3000, sampleFields...)
	store := write(t, record, parquet.WithMaxRowGroupLength(1500), parquet.WithDataPageSize(1000))
	store.remote = true
	q := query{visit: matching(t, want)}
	q.pieces = 3
	splits, budget, columns, err := q.splits(store)
	check(t, err)
	for _, split := range splits {
		split.(scan.Prefetcher).Prefetch(t.Context())
	}
	for _, split := range splits {
		check(t, q.drain(t, split, columns))
	}
	if store.reads.Load() != 3 || budget.Used() != 0 {
		t.Errorf("a footer and two row groups took %d requests and left %d bytes", store.reads.Load(), budget.Used())
	}
}

func TestLittleMemory(t *testing.T) {
	record, want := sample(100_000, sampleFields[0])
	store := write(t, record, uncompressed,
		parquet.WithDictionaryDefault(false), parquet.WithDataPageSize(16<<10), parquet.WithPageIndexEnabled(true))
	q := query{memory: 400 << 10, visit: matching(t, want)}
	q.pieces, store.remote = 4, true
	check(t, q.run(t, store))
	if requests, read := store.reads.Load(), int(store.bytes.Load()); requests > 20 || read > 2*len(store.data) {
		t.Errorf("a row group too large to hold took %d requests for %d bytes", requests, read)
	}
	wantError(t, query{memory: 10 << 10}.run(t, store), sqlerr.OutOfMemory, testPath)
}

func TestBatchesDoNotAllocate(t *testing.T) {
	record, _ := sample(20_000, sampleFields...)
	splits, _, columns, err := query{batchRows: 100}.splits(write(t, record, parquet.WithDataPageSize(4000)))
	check(t, err)
	cursor, err := splits[0].Open(t.Context())
	check(t, err)
	defer cursor.Close()
	batch := func() {
		_, live, err := cursor.Next()
		for i := 0; i < columns && err == nil; i++ {
			_, err = cursor.Column(i, live)
		}
		check(t, err)
	}
	for range 80 {
		batch()
	}
	if allocations := testing.AllocsPerRun(100, batch); allocations > 0 {
		t.Errorf("%v allocations a batch", allocations)
	}
}

func TestFootersAreCachedWithinTheLimit(t *testing.T) {
	store, footers := write(t, columnOf(t, primitive.Int32, "1")), reader.NewFooters(2500) // room for two
	for i, c := range []struct {
		size  int64
		reads int64
	}{{1, 1}, {1, 1}, {2, 2}, {1, 2}, {3, 3}, {1, 3}, {2, 4}} {
		file, err := footers.Open(t.Context(), store, objstore.Info{Path: testPath, Size: c.size})
		check(t, err)
		if store.reads.Load() != c.reads || file.Size() != int64(len(store.data)) {
			t.Fatalf("step %d: %d reads, want %d", i, store.reads.Load(), c.reads)
		}
	}
}

func TestFooterLargerThanTheTail(t *testing.T) {
	record, want := sample(900, sampleFields[0])
	store := write(t, record, parquet.WithMaxRowGroupLength(1))
	file, err := store.parquet()
	check(t, err)
	if file.Rows() != 900 || store.reads.Load() != 2 {
		t.Errorf("%d rows after %d reads", file.Rows(), store.reads.Load())
	}
	check(t, query{visit: matching(t, want)}.run(t, store))
}
