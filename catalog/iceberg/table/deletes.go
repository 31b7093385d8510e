package table

import (
	"context"
	"sync"

	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/parallel"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/vector"
)

// deleteLoader reads each delete file once for a statement, however many data files and scans it applies to.
// What it loads stays reserved until the statement's account is closed.
type deleteLoader struct {
	version *Version
	memory  *mem.Account

	positions registry[blobKey, lazy[Positions]]
	equality  registry[blobKey, lazy[struct{}]]
	keySets   registry[keySetKey, keySet]
}

// blobKey names a delete file, or one of the vectors in a Puffin file.
type blobKey struct {
	path           string
	offset         int64
	sequenceNumber int64
}

func keyOf(entry *Entry) blobKey {
	key := blobKey{path: entry.File.FilePath(), sequenceNumber: entry.SequenceNumber}
	if offset := entry.File.ContentOffset(); offset != nil {
		key.offset = *offset
	}
	return key
}

// registry makes a zero value for each key that it is asked for. It is safe for concurrent use.
type registry[K comparable, V any] struct {
	mutex  sync.Mutex
	values map[K]*V
}

func (r *registry[K, V]) at(key K) *V {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.values == nil {
		r.values = map[K]*V{}
	}
	if r.values[key] == nil {
		r.values[key] = new(V)
	}
	return r.values[key]
}

// deletesFor returns the delete files of the statement that owns an account.
func (v *Version) deletesFor(memory *mem.Account) *deleteLoader {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.deletes == nil || v.deletes.memory != memory {
		v.deletes = &deleteLoader{version: v, memory: memory}
	}
	return v.deletes
}

// readAll hands each batch of some columns of a delete file to consume.
func (d *deleteLoader) readAll(
	ctx context.Context, deletes iceberg.DataFile, columns []reader.Column, consume func([]*vector.Vector) error,
) error {
	file, err := d.version.Table.loader.openParquet(ctx, deletes)
	if err != nil {
		return err
	}
	for _, column := range columns {
		if _, present := file.Metrics(column.Field, true); !present {
			return sqlerr.New(sqlerr.DataCorrupted,
				"delete file %q lacks column %q", deletes.FilePath(), column.Field.Name)
		}
	}
	request := scan.Request{BatchRows: vector.BatchRows, Workers: parallel.Requests, Memory: d.memory}
	splits, err := file.Splits(reader.Read{Columns: columns, ByID: true}, request)
	if err != nil {
		return err
	}
	cursor := &chainCursor{ctx: ctx, unopened: splits}
	defer cursor.Close()
	batch := make([]*vector.Vector, len(columns))
	for ctx.Err() == nil {
		rows, all, err := cursor.Next()
		if rows == 0 || err != nil {
			return err
		}
		for i := range batch {
			if batch[i], err = cursor.Column(i, all); err != nil {
				return err
			}
		}
		if err := consume(batch); err != nil {
			return err
		}
	}
	return ctx.Err()
}
