package reader_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/vector"
)

func TestBadFilesAreNamed(t *testing.T) {
	record := columnOf(t, primitive.Int32, "1 2 3")
	good := write(t, record)
	for name, store := range map[string]*oneFile{
		"empty":       {},
		"cut off":     {data: good.data[:len(good.data)-9]},
		"headless":    {data: good.data[len(good.data)-20:]},
		"huge footer": {data: []byte("PAR1....\xff\xff\xff\x7fPAR1")},
		"huge schema": good.withFooter(t, func(meta *metadata.FileMetaData) {
			*meta.FileMetaData.Schema[0].NumChildren = math.MaxInt32
		}),
		"huge chunk": good.withFooter(t, func(meta *metadata.FileMetaData) {
			meta.RowGroups[0].Columns[0].MetaData.TotalCompressedSize = math.MaxInt64
		}),
		"missing rows": good.withFooter(t, func(meta *metadata.FileMetaData) {
			meta.RowGroups[0].NumRows, meta.RowGroups[0].Columns[0].MetaData.NumValues = 4, 4
		}),
	} {
		t.Run(name, func(t *testing.T) { wantError(t, query{}.run(t, store), sqlerr.DataCorrupted, testPath) })
	}
	for _, options := range [][]parquet.EncryptOption{nil, {parquet.WithPlaintextFooter()}} {
		key := parquet.NewFileEncryptionProperties(strings.Repeat("k", 16), options...)
		err := query{}.run(t, write(t, record, parquet.WithEncryptionProperties(key)))
		wantError(t, err, sqlerr.FeatureNotSupported, testPath, "encryption")
	}
	missing := filepath.Join(t.TempDir(), "missing.parquet")
	_, err := reader.NewFooters(0).Open(t.Context(), objstore.NewLocal(), objstore.Info{Path: missing})
	wantError(t, err, sqlerr.UndefinedFile, missing)
}

func TestFailedReadsKeepTheirCause(t *testing.T) {
	store := write(t, columnOf(t, primitive.Int32, "1 2 3"))
	store.failure = sqlerr.New(sqlerr.IOError, "the disk is on fire")
	for _, store.remote = range []bool{false, true} {
		wantError(t, query{}.run(t, store), sqlerr.IOError, testPath, "on fire")
	}
}

// readDamaged may succeed or fail, but must not panic or yield a vector that is unsafe to use.
func readDamaged(t *testing.T, data []byte) {
	q := query{batchRows: 40, filter: prune.Predicate{Op: prune.IsNotNull}}
	q.choose = func(column int, live vector.Selection) vector.Selection { return live[column%3*len(live)/3:] }
	q.visit = func(_ int, positions []int64, values *vector.Vector) {
		for row := range positions {
			values.Value(row)
		}
	}
	q.pieces = 2
	store := &oneFile{data: data}
	if file, err := store.parquet(); err == nil && (file.Rows() > 1<<16 || len(file.Fields()) == 0) {
		return // rows that no page has to bear out
	}
	if err := q.run(t, store); err != nil {
		described := sqlerr.From(err)
		if described.Code == sqlerr.InternalError || !strings.Contains(err.Error(), testPath) {
			t.Fatal(err, described.Detail)
		}
	}
}

func damageSeeds(t testing.TB) (files [][]byte) {
	record, _ := sample(100, sampleFields...)
	for _, layout := range []string{"dictionary", "plain", "version 2", "delta", "streams"} {
		files = append(files, writeLayout(t, record, layout).data)
	}
	return append(files, write(t, record, uncompressed, parquet.WithPageIndexEnabled(true)).data)
}

func TestDamageNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, intact := range damageSeeds(t) {
		for range 250 {
			data := bytes.Clone(intact)
			for range 1 + random.IntN(3) {
				data[random.IntN(len(data))] = byte(random.Uint32())
			}
			readDamaged(t, data)
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, data := range damageSeeds(f) {
		f.Add(data)
	}
	f.Fuzz(readDamaged)
}
