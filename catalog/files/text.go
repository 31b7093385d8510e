package files

import (
	"context"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/csv"
	"github.com/tarn-sql/tarn/storage/jsonl"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/vector"
)

// textFormat is CSV or JSON lines.
type textFormat[File textFile] struct {
	setOption func(option string, value types.Value) error
	sniff     func(ctx context.Context, info objstore.Info) (File, error)
}

type textFile interface {
	Fields() []types.Field
	EstimatedRows() int64
	Splits(wanted []types.Field, request scan.Request) []scan.Split
}

func (o Opener) csvFormat() format {
	options := &csv.Options{ParseType: o.ParseType, Zone: o.Zone, Expected: o.Expected}
	return textFormat[*csv.File]{options.Set, func(ctx context.Context, info objstore.Info) (*csv.File, error) {
		return csv.Sniff(ctx, o.Store, info, *options)
	}}
}

func (o Opener) jsonFormat() format {
	options := &jsonl.Options{ParseType: o.ParseType, Zone: o.Zone, Expected: o.Expected}
	return textFormat[*jsonl.File]{options.Set, func(ctx context.Context, info objstore.Info) (*jsonl.File, error) {
		return jsonl.Sniff(ctx, o.Store, info, *options)
	}}
}

func (f textFormat[File]) set(option string, value types.Value) error {
	return f.setOption(option, value)
}

func (f textFormat[File]) open(ctx context.Context, info objstore.Info) (contents, error) {
	file, err := f.sniff(ctx, info)
	return textContents{file}, err
}

func (textFormat[File]) isText() bool { return true }

type textContents struct{ textFile }

func (c textContents) Rows() int64 { return c.EstimatedRows() }

func (textContents) Bounds(types.Field, bool) prune.Bounds { return prune.Bounds{} }

func (c textContents) Splits(read reader.Read, request scan.Request) ([]scan.Split, error) {
	var wanted []types.Field
	inner := request
	inner.Columns, inner.Filter = nil, prune.Predicate{}
	origins := make([]origin, len(read.Columns))
	for i, column := range read.Columns {
		if column.Constant != nil {
			origins[i].constant = vector.Of(column.Field.Type, *column.Constant)
			continue
		}
		origins[i].stored = len(wanted)
		inner.Columns = append(inner.Columns, len(wanted))
		wanted = append(wanted, column.Field)
	}
	splits := c.textFile.Splits(wanted, inner)
	for i, split := range splits {
		splits[i] = constantsSplit{Split: split, origins: origins}
	}
	return splits, nil
}

// delimiterOf returns the character between the fields of the first file of a source, or zero if that is not CSV.
func delimiterOf(of scan.Source) byte {
	if files := csvFiles(of); len(files) > 0 {
		return files[0].Delimiter()
	}
	return 0
}

// SkippedRows adds up csv.File.SkippedRows over the files of a source.
func SkippedRows(of scan.Source) (rows int64) {
	for _, file := range csvFiles(of) {
		rows += file.SkippedRows()
	}
	return rows
}

func csvFiles(of scan.Source) (files []*csv.File) {
	if s, ok := of.(*source); ok {
		for _, m := range s.members {
			text, _ := m.contents.(textContents)
			if file, ok := text.textFile.(*csv.File); ok {
				files = append(files, file)
			}
		}
	}
	return files
}

// origin is where a requested column comes from: one constant row, or else a column of the file's own cursor.
type origin struct {
	constant *vector.Vector
	stored   int
}

// constantsSplit adds constant columns to a split.
type constantsSplit struct {
	scan.Split
	origins []origin
}

func (s constantsSplit) Open(ctx context.Context) (scan.Cursor, error) {
	cursor, err := s.Split.Open(ctx)
	if err != nil {
		return nil, err
	}
	return &constantsCursor{Cursor: cursor, origins: s.origins, repeated: make([]*vector.Vector, len(s.origins))}, nil
}

type constantsCursor struct {
	scan.Cursor
	origins  []origin
	repeated []*vector.Vector
}

func (c *constantsCursor) Column(i int, selected vector.Selection) (*vector.Vector, error) {
	from := c.origins[i]
	if from.constant == nil {
		return c.Cursor.Column(from.stored, selected)
	}
	if c.repeated[i] == nil {
		c.repeated[i] = vector.New(from.constant.Type())
	}
	c.repeated[i].SetConstant(from.constant, len(selected))
	return c.repeated[i], nil
}
