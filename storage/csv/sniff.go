package csv

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/internal/textfile"
	"github.com/tarn-sql/tarn/storage/objstore"
)

// maxSampleBytes is how far a sample grows to hold two rows.
const maxSampleBytes = 4 * textfile.MaxLineBytes

// Sniff reads the start of a file, and guesses whatever the options do not say.
func Sniff(ctx context.Context, store objstore.Store, info objstore.Info, options Options) (_ *File, err error) {
	f := &File{options: options}
	if f.dialect, err = options.dialect(); err != nil {
		return nil, err
	}
	var stream *textfile.Stream
	if f.text, stream, err = textfile.Open(ctx, store, info, options.encoding); err != nil {
		return nil, err
	}
	defer stream.Close()
	for size := textfile.SampleBytes; ; size *= 4 {
		head, ended, err := stream.Head(size)
		if err != nil {
			return nil, err
		}
		head = f.skipLines(head)
		if options.delimiter == 0 {
			f.chooseDelimiter(head, ended)
		}
		if s := f.readSample(head, ended, textfile.SampleRows); ended || len(s.rows) > 1 || s.err != nil {
			f.text.Framing = f.dialect.framing()
			return f.describe(s, ended)
		}
		if size >= maxSampleBytes {
			return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, `file "%s" has no table in its first %d MiB`,
				info.Path, maxSampleBytes>>20)
		}
	}
}

// skipLines drops the lines that the options skip, in which quotes mean nothing.
func (f *File) skipLines(head textfile.Block) textfile.Block {
	text, at := head.Text, 0
	for line := 0; f.options.skip != nil && line < *f.options.skip && at < len(text); line++ {
		for at < len(text) && !isLineEnd(text[at]) {
			at++
		}
		at = pastLineEnd(text, at)
	}
	return head.From(at)
}

func (f *File) describe(s sample, ended bool) (*File, error) {
	if err := s.CheckEncoding(); err != nil {
		return nil, err
	}
	if s.err != nil {
		return nil, s.err
	}
	if len(s.rows) == 0 {
		return f, nil
	}
	rows := f.findColumns(s)
	for _, row := range rows {
		if err := f.checkWidth(s.Block, row.record); err != nil {
			return nil, err
		}
	}
	guesses := make([]guess, len(f.columns))
	for i := range guesses {
		guesses[i] = s.guess(rows, i)
	}
	shareConventions(guesses, f.dialect.delimiter)
	for i, g := range guesses {
		f.columns[i].Type, f.columns[i].convention = g.typ, g.convention
		if f.options.allText {
			f.columns[i].Type = types.Text
		}
	}
	f.text.Rows = int64(len(rows))
	if !ended || len(s.rows) == textfile.SampleRows {
		f.text.Extrapolate(f.text.Rows, int64(s.rows[len(s.rows)-1].next))
	}
	return f, f.declareTypes()
}

// findColumns names the columns and finds where the rows start. It returns those of the sample.
func (f *File) findColumns(s sample) []sampleRow {
	rows, header := s.rows, f.options.header
	if f.options.skip == nil && (header == nil || *header) {
		rows = rows[s.titleRows():]
	}
	if header == nil {
		labels, data := s.weighFirstRow(rows)
		header = new(labels || !data)
	}
	first := rows[0]
	names := make([]string, first.width())
	f.text.Start, f.maxWidth = s.Start, first.width()
	if *header {
		rows, f.text.Start = rows[1:], s.From(first.next).Start
		used, narrowest := max(first.extent(), 1), MaxColumns
		for _, row := range rows {
			used, narrowest = max(used, row.extent()), min(narrowest, row.width())
		}
		names = first.values[:min(used, first.width())]
		if len(rows) > 0 {
			f.maxWidth = max(f.maxWidth, narrowest)
		}
	}
	for _, name := range distinctNames(names) {
		f.columns = append(f.columns, column{Field: types.Field{Name: name}})
	}
	return rows
}

// distinctNames calls an unnamed column by its number, and numbers the repeats of a name.
func distinctNames(names []string) []string {
	distinct, given, repeats := make([]string, len(names)), map[string]bool{}, map[string]int{}
	for i, name := range names {
		if name = strings.TrimSpace(name); name != "" && !given[strings.ToLower(name)] {
			distinct[i], given[strings.ToLower(name)] = strings.Clone(name), true
		}
	}
	for i, name := range names {
		if distinct[i] != "" {
			continue
		}
		if name = strings.TrimSpace(name); name == "" {
			name = fmt.Sprint("column", i)
		}
		for distinct[i] = name; given[strings.ToLower(distinct[i])]; {
			repeats[name]++
			distinct[i] = fmt.Sprint(name, "_", repeats[name])
		}
		given[strings.ToLower(distinct[i])] = true
	}
	return distinct
}

// declareTypes applies the expected types, and then the options types and columns.
func (f *File) declareTypes() error {
	for i, c := range f.columns {
		if at := types.FindField(f.options.Expected, c.Name); at >= 0 {
			f.columns[i].Type, f.columns[i].declared = f.options.Expected[at].Type, true
		}
	}
	fields, declared := f.Fields(), f.options.declared
	renames := f.options.declaredInOrder && len(declared) == len(fields)
	found := make([]int, len(declared))
	for i, field := range declared {
		found[i] = types.FindField(fields, field.Name)
		renames = renames && (found[i] < 0 || found[i] == i)
	}
	if missing := slices.Index(found, -1); missing >= 0 && !renames {
		name := declared[missing].Name
		return sqlerr.New(sqlerr.UndefinedColumn, `column %q does not exist in file "%s"`, name, f.text.Path()).
			Suggesting(name, types.Names(fields))
	}
	for i, field := range declared {
		if found[i] < 0 {
			found[i], f.columns[i].Name = i, field.Name
		}
		f.columns[found[i]].Type, f.columns[found[i]].declared = field.Type, true
	}
	return nil
}
