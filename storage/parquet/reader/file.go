// Package reader scans Parquet files. It decodes pages straight into vectors, keeps their dictionaries, and reads
// only the pages that hold a row which someone asks for.
package reader

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/prune"
)

// File is a Parquet file whose footer has been read. It holds nothing open, and is safe for concurrent use.
type File struct {
	*footer
	store objstore.Store
	path  string
}

// Fields returns the file's columns, which the caller must not change. Parquet's null type is types.Unknown.
func (f *File) Fields() []types.Field { return f.root.field.Type.Fields }

// Rows returns the number of rows.
func (f *File) Rows() int64 { return f.rows }

// Size returns the file's true size in bytes.
func (f *File) Size() int64 { return f.size }

// Bounds returns what statistics say of a column, in field's type. One that the file lacks is all NULL.
func (f *File) Bounds(field types.Field, byID bool) prune.Bounds {
	column, err := f.planColumn(Column{Field: field}, f.matcher(byID), nil)
	if err != nil {
		return prune.Bounds{}
	}
	whole := prune.Bounds{AllNulls: true, NoNulls: true, NoNaNs: true}
	for i := range f.groups {
		whole = unite(whole, column.bounds(&f.groups[i]))
	}
	return whole
}

// Metrics measure one column of a whole file.
type Metrics struct {
	Values int64 // NULLs included
	Nulls  int64 // or -1 if unknown, as it is for a nested column
	Bytes  int64 // as stored
}

// Metrics measures a column, and reports whether the file has it.
func (f *File) Metrics(field types.Field, byID bool) (Metrics, bool) {
	found := f.matcher(byID).find(f.root, field, nil)
	if found == nil {
		return Metrics{}, false
	}
	metrics := Metrics{Values: f.rows}
	for _, group := range f.groups {
		for _, chunk := range group.chunks[found.firstLeaf:found.endLeaf] {
			metrics.Bytes += chunk.end - chunk.start
			if nulls := chunk.statistics.Nulls; found.leaf == nil || nulls < 0 || metrics.Nulls < 0 {
				metrics.Nulls = -1
			} else {
				metrics.Nulls += nulls
			}
		}
	}
	return metrics, true
}

// describe says where an error arose. One without a SQLSTATE comes from a decoder, and so means corruption.
func describe(err error, path, column string) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	place := fmt.Sprintf(`Parquet file "%s"`, path)
	if column != "" {
		place = fmt.Sprintf(`column "%s" of %s`, column, place)
	}
	if _, known := errors.AsType[*sqlerr.Error](err); !known || errors.Is(err, io.ErrUnexpectedEOF) {
		return sqlerr.New(sqlerr.DataCorrupted, "%s is corrupt: %w", place, err)
	}
	return sqlerr.From(fmt.Errorf("cannot read %s: %w", place, err))
}
