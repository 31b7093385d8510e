package table

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/catalog/iceberg/schema"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/parallel"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/vector"
)

// keySetKey names the equality deletes that share a keySet: those of one partition on the same fields.
// A row is then looked up once, however many files a streaming writer has left.
type keySetKey struct{ partition, fieldIDs string }

// equalityFilter removes the rows of one data file that are in one keySet.
type equalityFilter struct {
	loader  *deleteLoader
	set     *keySet
	files   []*Entry // that must be in the set first
	columns []reader.Column
	first   int // where those are among the cursor's columns
}

// equalityFilters returns a task's filters, and columns with their keys appended.
// A key is read apart from the same column of the request, since a cursor yields a column once a batch.
func (d *deleteLoader) equalityFilters(task *Task, columns []wantedColumn) ([]*equalityFilter, []wantedColumn, error) {
	var filters []*equalityFilter
	byKey := map[keySetKey]*equalityFilter{}
	for _, entry := range task.Deletes {
		if !isEquality(entry) {
			continue
		}
		ids := slices.Sorted(slices.Values(entry.File.EqualityFieldIDs()))
		key := keySetKey{partitionKey(entry), fmt.Sprint(ids)}
		if byKey[key] == nil {
			keys, err := d.version.wantKeys(ids)
			if err != nil {
				return nil, nil, fmt.Errorf("equality delete file %q: %w", entry.File.FilePath(), err)
			}
			filter := &equalityFilter{loader: d, set: d.keySets.at(key), first: len(columns)}
			for _, column := range keys {
				filter.columns = append(filter.columns, column.Column)
			}
			byKey[key], filters, columns = filter, append(filters, filter), append(columns, keys...)
		}
		byKey[key].files = append(byKey[key].files, entry)
	}
	return filters, columns, nil
}

// wantKeys returns a column for each field, which may have been dropped since. A field of a struct is read as
// that struct without its other fields.
func (v *Version) wantKeys(ids []int) ([]wantedColumn, error) {
	if len(ids) == 0 {
		return nil, sqlerr.New(sqlerr.DataCorrupted, "it names no fields")
	}
	keys := make([]wantedColumn, len(ids))
	for i, id := range ids {
		holder := v.schemaWith(id)
		if holder == nil {
			return nil, sqlerr.New(sqlerr.DataCorrupted, "field %d is in none of the table's schemas", id)
		}
		column, leaf := pathTo(holder.Fields(), id)
		if leaf == nil || schema.Type(leaf).IsNested() || schema.IsNanoseconds(leaf) {
			name, _ := holder.FindColumnName(id)
			return nil, sqlerr.Unsupported("a key on field %q, a collection or a time in nanoseconds,", name)
		}
		var err error
		if keys[i], err = wantStored(column); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

// pathTo returns the one of fields that leads through structs to a field, cut down to that path, and that field's type.
func pathTo(fields []iceberg.NestedField, id int) (iceberg.NestedField, iceberg.Type) {
	for _, field := range fields {
		if field.ID == id {
			return field, field.Type
		}
		if parent, ok := field.Type.(*iceberg.StructType); ok {
			if child, leaf := pathTo(parent.FieldList, id); leaf != nil {
				field.Type = &iceberg.StructType{FieldList: []iceberg.NestedField{child}}
				return field, leaf
			}
		}
	}
	return iceberg.NestedField{}, nil
}

// load adds to the set those of the filter's files that no other split has added.
func (f *equalityFilter) load(ctx context.Context) error {
	missing := slices.DeleteFunc(slices.Clone(f.files), func(entry *Entry) bool {
		return f.loader.equality.at(keyOf(entry)).value.Load() != nil
	})
	return parallel.Each(ctx, missing, parallel.Requests, func(ctx context.Context, _ int, entry *Entry) error {
		_, err := f.loader.equality.at(keyOf(entry)).get(ctx, func() (struct{}, error) {
			var keys keyBatch
			return struct{}{}, f.loader.readAll(ctx, entry.File, f.columns, func(batch []*vector.Vector) error {
				keys.encode(batch)
				return f.set.add(&keys, entry.SequenceNumber, f.loader.memory)
			})
		})
		return err
	})
}

// equalitySplit is a split minus the rows that equality deletes remove.
type equalitySplit struct {
	scan.Split
	filters        []*equalityFilter
	sequenceNumber int64
}

func (s equalitySplit) Prefetch(ctx context.Context) { prefetchFirst(ctx, []scan.Split{s.Split}) }

func (s equalitySplit) Divide(n int) []scan.Split {
	pieces := scan.Divide(s.Split, n)
	for i, piece := range pieces {
		s.Split = piece
		pieces[i] = s
	}
	return pieces
}

func (s equalitySplit) Open(ctx context.Context) (scan.Cursor, error) {
	for _, filter := range s.filters {
		if err := filter.load(ctx); err != nil {
			return nil, err
		}
	}
	cursor, err := s.Split.Open(ctx)
	if err != nil {
		return nil, err
	}
	return &equalityCursor{Cursor: cursor, split: s, keys: make([]keyBatch, len(s.filters))}, nil
}

type equalityCursor struct {
	scan.Cursor
	split   equalitySplit
	keys    []keyBatch // for each filter
	columns []*vector.Vector
	live    vector.Selection
}

func (c *equalityCursor) Next() (int, vector.Selection, error) {
	rows, live, err := c.Cursor.Next()
	if err != nil {
		return 0, nil, err
	}
	c.live = append(c.live[:0], live...)
	for i, filter := range c.split.filters {
		if len(c.live) == 0 {
			break
		}
		c.columns = vector.Sized(c.columns, len(filter.columns))
		for j := range c.columns {
			if c.columns[j], err = c.Column(filter.first+j, c.live); err != nil {
				return 0, nil, err
			}
		}
		c.keys[i].encode(c.columns)
		c.live = filter.set.survivors(&c.keys[i], c.split.sequenceNumber, c.live)
	}
	return rows, c.live, nil
}
