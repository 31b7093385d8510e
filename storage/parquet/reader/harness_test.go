package reader_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/vector"
)

const testPath = "lake/test.parquet"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, code sqlerr.Code, words ...string) {
	t.Helper()
	if !sqlerr.Is(err, code) {
		t.Fatalf("got %v, want SQLSTATE %s", err, code)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q does not mention %q", err, word)
		}
	}
}

// oneFile is a store of one file in memory, which counts what is read of it.
type oneFile struct {
	objstore.Store
	data               []byte
	remote             bool
	failure            error
	open, reads, bytes atomic.Int64
}

func (s *oneFile) Open(context.Context, string) (objstore.File, error) {
	s.open.Add(1)
	return s, nil
}

func (s *oneFile) Close() error {
	s.open.Add(-1)
	return nil
}

func (s *oneFile) Remote() bool { return s.remote }

func (s *oneFile) Tail(_ context.Context, n int) ([]byte, int64, error) {
	s.reads.Add(1)
	return s.data[max(len(s.data)-n, 0):], int64(len(s.data)), nil
}

func (s *oneFile) ReadAt(_ context.Context, p []byte, offset int64) error {
	s.reads.Add(1)
	s.bytes.Add(int64(len(p)))
	if offset > int64(len(s.data)) || copy(p, s.data[offset:]) < len(p) {
		return io.ErrUnexpectedEOF
	}
	return s.failure
}

func (s *oneFile) parquet() (*reader.File, error) {
	return reader.NewFooters(1<<20).Open(context.Background(), s, objstore.Info{Path: testPath})
}

func optional(name string, t arrow.DataType) arrow.Field {
	return arrow.Field{Name: name, Type: t, Nullable: true}
}

func fromJSON(t testing.TB, rows string, fields ...arrow.Field) arrow.RecordBatch {
	t.Helper()
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, arrow.NewSchema(fields, nil), strings.NewReader(rows))
	check(t, err)
	return record
}

func write(t testing.TB, record arrow.RecordBatch, options ...parquet.WriterProperty) *oneFile {
	t.Helper()
	return writeWith(t, record, pqarrow.DefaultWriterProps(), options...)
}

func writeWith(
	t testing.TB, record arrow.RecordBatch, arrowOptions pqarrow.ArrowWriterProperties, options ...parquet.WriterProperty,
) *oneFile {
	t.Helper()
	// The writer gives up dictionaries that gain little unless it also compresses.
	options = append([]parquet.WriterProperty{parquet.WithCompression(compress.Codecs.Snappy)}, options...)
	var out bytes.Buffer
	writer, err := pqarrow.NewFileWriter(record.Schema(), &out, parquet.NewWriterProperties(options...), arrowOptions)
	check(t, err)
	check(t, writer.Write(record))
	check(t, writer.Close())
	return &oneFile{data: out.Bytes()}
}

// withFooter returns the file with its footer edited, as another writer might have made it.
func (s *oneFile) withFooter(t *testing.T, edit func(*metadata.FileMetaData)) *oneFile {
	t.Helper()
	end := len(s.data) - 8
	start := end - int(binary.LittleEndian.Uint32(s.data[end:]))
	meta, err := metadata.NewFileMetaData(s.data[start:end], nil)
	check(t, err)
	edit(meta)
	encoded, err := meta.Serialize(t.Context())
	check(t, err)
	data := binary.LittleEndian.AppendUint32(append(bytes.Clone(s.data[:start]), encoded...), uint32(len(encoded)))
	return &oneFile{data: append(data, "PAR1"...)}
}

// query is a scan of a file. Its zero value reads everything.
type query struct {
	reader.Read
	pieces    int // of each row group
	filter    prune.Predicate
	batchRows int
	memory    int64
	choose    func(column int, live vector.Selection) vector.Selection
	visit     func(column int, positions []int64, values *vector.Vector)
}

func wanting(fields ...types.Field) query {
	var q query
	for _, field := range fields {
		q.Columns = append(q.Columns, reader.Column{Field: field})
	}
	return q
}

// splits plans the query, with each row's position as a last column.
func (q query) splits(store *oneFile) ([]scan.Split, *mem.Budget, int, error) {
	file, err := store.parquet()
	if err != nil {
		return nil, nil, 0, err
	}
	if q.Columns == nil {
		q.Columns = wanting(file.Fields()...).Columns
	}
	count := len(q.Columns)
	q.Columns = append(q.Columns[:count:count], reader.Column{Field: types.Field{Type: types.BigInt}, Position: true})
	if q.memory == 0 {
		q.memory = 64 << 20
	}
	if q.batchRows == 0 {
		q.batchRows = vector.BatchRows
	}
	budget := mem.NewBudget(q.memory)
	groups, err := file.Splits(q.Read, scan.Request{
		Columns: make([]int, count+1), Filter: q.filter, BatchRows: q.batchRows, Workers: 1, Memory: budget.NewAccount(),
	})
	var splits []scan.Split
	for _, group := range groups {
		splits = append(splits, scan.Divide(group, q.pieces)...)
	}
	return splits, budget, count, err
}

func (q query) run(t testing.TB, store *oneFile) error {
	t.Helper()
	splits, budget, columns, err := q.splits(store)
	if err != nil {
		return err
	}
	for _, split := range splits {
		if err := q.drain(t, split, columns); err != nil {
			return err
		}
	}
	if budget.Used() != 0 || store.open.Load() != 0 {
		t.Errorf("%d bytes and %d files are still held", budget.Used(), store.open.Load())
	}
	return nil
}

func (q query) drain(t testing.TB, split scan.Split, columns int) error {
	cursor, err := split.Open(t.Context())
	if err != nil {
		return err
	}
	defer cursor.Close()
	for {
		rows, live, err := cursor.Next()
		if err != nil || rows == 0 {
			return err
		}
		if len(live) > 0 {
			if err := q.readBatch(cursor, live, columns); err != nil {
				return err
			}
		}
	}
}

func (q query) readBatch(cursor scan.Cursor, live vector.Selection, columns int) error {
	positionColumn, err := cursor.Column(columns, live)
	if err != nil {
		return err
	}
	start := vector.Values[int64](positionColumn)[0] - int64(live[0])
	for i := range columns {
		selected := live
		if q.choose != nil {
			selected = q.choose(i, live)
		}
		if len(selected) == 0 {
			continue
		}
		values, err := cursor.Column(i, selected)
		if err != nil {
			return err
		}
		if q.visit != nil {
			positions := make([]int64, len(selected))
			for j, row := range selected {
				positions[j] = start + int64(row)
			}
			q.visit(i, positions, values)
		}
	}
	return nil
}

// show runs the query, and spells its columns apart by " | ".
func (q query) show(t *testing.T, store *oneFile) string {
	t.Helper()
	var columns []string
	q.visit = func(column int, _ []int64, values *vector.Vector) {
		if column == len(columns) {
			columns = append(columns, "")
		}
		for row := range values.Len() {
			columns[column] = strings.TrimSpace(columns[column] + " " + spell(values.Value(row)))
		}
	}
	check(t, q.run(t, store))
	return strings.Join(columns, " | ")
}
