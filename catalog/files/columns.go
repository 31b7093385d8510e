package files

import (
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/scan"
)

// column is stored in the files, unless it has constants or is the position.
type column struct {
	types.Field
	constants  []types.Value // one for each member
	isPosition bool
}

// arrangeColumns puts the stored columns first, then partitions, the file's name if asked for, and the hidden ones.
func (s *source) arrangeColumns(options settings) error {
	stored, err := matchColumns(s.members, options.unionByName)
	if err != nil {
		return err
	}
	for _, field := range stored {
		s.add(column{Field: field})
	}
	if options.hivePartitioning {
		if err := s.addPartitions(); err != nil {
			return err
		}
	}
	for i := range stored {
		if s.columns[i].constants == nil {
			if s.columns[i].Type, err = commonType(s.members, i, s.isText); err != nil {
				return err
			}
		}
	}
	paths := make([]types.Value, len(s.members))
	for i, m := range s.members {
		paths[i] = types.NewText(m.path)
	}
	if name := options.filenameColumn; name != "" {
		if s.find(name) >= 0 {
			return sqlerr.New(sqlerr.DuplicateColumn, "the files already have a column %q", name).
				WithHint("Choose another name, as in filename => 'source_file'.")
		}
		s.add(column{Field: types.Field{Name: name, Type: types.Text}, constants: paths})
	}
	s.addHidden(column{Field: types.Field{Name: scan.FileColumn, Type: types.Text}, constants: paths})
	if !s.isText {
		s.addHidden(column{Field: types.Field{Name: scan.PositionColumn, Type: types.BigInt}, isPosition: true})
	}
	return nil
}

// addPartitions lets a folder take the place of a stored column of its name, as Spark and DuckDB do.
func (s *source) addPartitions() error {
	for _, p := range findPartitions(s.members) {
		at := s.find(p.name)
		if at < 0 {
			s.add(p.column())
			continue
		}
		for i, m := range s.members {
			if p.texts[i] == nil && m.field(at) != nil {
				return sqlerr.New(sqlerr.AmbiguousColumn, "%q is a partition folder of some files, but a column of %q",
					p.name, m.path).WithHint("Set hive_partitioning to false to ignore the folders.")
			}
		}
		p.name = s.columns[at].Name
		s.columns[at] = p.column()
	}
	return nil
}

func (s *source) add(c column) { s.columns = append(s.columns, c) }

// addHidden gives way to a column of the same name.
func (s *source) addHidden(c column) {
	c.Hidden = true
	if s.find(c.Name) < 0 {
		s.add(c)
	}
}

func (s *source) find(name string) int {
	return slices.IndexFunc(s.columns, func(c column) bool { return strings.EqualFold(c.Name, name) })
}
