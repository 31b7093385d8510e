package files

import (
	"context"
	"sync"

	"github.com/tarn-sql/tarn/sql/stats"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/scan"
)

// member is one of a source's files.
type member struct {
	contents
	path string
	// stored has the file's own field for each of the source's first columns, or nil.
	stored []*types.Field
}

func (m member) field(column int) *types.Field {
	if column >= len(m.stored) {
		return nil
	}
	return m.stored[column]
}

type source struct {
	name       string
	isText     bool
	members    []member
	columns    []column
	fields     []types.Field
	statistics func() stats.Table
}

func newSource(name string, f format, members []member, options settings) (scan.Source, error) {
	s := &source{name: name, isText: f.isText(), members: members}
	if err := s.arrangeColumns(options); err != nil {
		return nil, err
	}
	for _, c := range s.columns {
		s.fields = append(s.fields, c.Field)
	}
	s.statistics = sync.OnceValue(s.measure)
	return s, nil
}

func (s *source) Name() string { return s.name }

func (s *source) Columns() []types.Field { return s.fields }

// read says how one of the source's columns is read from one of its files.
func (s *source) read(file, column int) reader.Column {
	c := s.columns[column]
	read := reader.Column{Field: c.Field, Position: c.isPosition}
	switch stored := s.members[file].field(column); {
	case c.isPosition:
	case c.constants != nil:
		read.Constant = &c.constants[file]
	case stored == nil:
		read.Constant = new(types.Null(c.Type))
	default:
		read.Field.Name = stored.Name
	}
	return read
}

func (s *source) bounds(file, column int) prune.Bounds {
	switch read := s.read(file, column); {
	case read.Position:
		return prune.Bounds{}
	case read.Constant != nil:
		return prune.Exactly(*read.Constant)
	default:
		return s.members[file].Bounds(read.Field, false)
	}
}

func (s *source) Splits(_ context.Context, request scan.Request) ([]scan.Split, error) {
	var all []scan.Split
	matching := 0
	for file, m := range s.members {
		if !request.Filter.MayMatch(func(i int) prune.Bounds { return s.bounds(file, request.Columns[i]) }) {
			continue
		}
		var read reader.Read
		for _, column := range request.Columns {
			read.Columns = append(read.Columns, s.read(file, column))
		}
		splits, err := m.Splits(read, request)
		if err != nil {
			return nil, err
		}
		all = append(all, splits...)
		matching++
	}
	request.Pruning.CountFiles(matching, len(s.members))
	return all, nil
}

func (s *source) Statistics(context.Context) (stats.Table, error) { return s.statistics(), nil }

func (s *source) measure() stats.Table {
	table := stats.Table{Exact: !s.isText, Columns: make([]stats.Column, len(s.columns))}
	for _, m := range s.members {
		table.Rows += m.Rows()
	}
	for column := range s.columns {
		table.Columns[column] = prune.Enclose(len(s.members), func(file int) prune.Bounds {
			if !s.isText && s.members[file].Rows() == 0 {
				return prune.Bounds{AllNulls: true}
			}
			return s.bounds(file, column)
		})
	}
	return table
}
