package csv

import (
	"io"
	"time"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/internal/textfile"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

const flushBytes = 64 << 10

// Writer writes rows as PostgreSQL's COPY does, and also quotes values that start or end with a space.
// It writes a header only if the options ask for one, and passes on only whole lines.
type Writer struct {
	out     io.Writer
	dialect dialect
	null    string
	formats []textual.Format
	lines   []byte
	value   []byte
	err     error
}

// NewWriter returns a writer of the given columns. An option that it cannot follow fails Write and Flush.
func NewWriter(out io.Writer, fields []types.Field, options Options, zone *time.Location) *Writer {
	w := &Writer{out: out}
	if w.dialect, w.err = options.dialect(); w.err == nil {
		w.err = options.checkForWriting()
	}
	if len(options.nulls) > 0 {
		w.null = options.nulls[0]
	}
	if w.hasSpecial(w.null) {
		w.err = textfile.Invalid("the text for NULL must not hold the CSV delimiter, a quote or a line end")
	}
	for _, field := range fields {
		w.formats = append(w.formats, textual.Formatter(field.Type, zone))
	}
	if options.header != nil && *options.header {
		for i, field := range fields {
			w.startField(i)
			w.appendValue(field.Name)
		}
		w.lines = append(w.lines, '\n')
	}
	return w
}

func (o *Options) checkForWriting() error {
	for _, option := range []struct {
		name string
		set  bool
	}{
		{"an encoding other than UTF-8", o.encoding != nil},
		{"a decimal comma", o.convention.mark == ','},
		{"dateformat", o.convention.order != unknownOrder},
		{"an empty quote", o.quote != nil && *o.quote == 0},
		{"skip", o.skip != nil},
		{"types", o.declared != nil || o.allText},
	} {
		if option.set {
			return sqlerr.Unsupported("writing CSV with %s", option.name)
		}
	}
	return nil
}

// Write adds a batch of rows.
func (w *Writer) Write(batch *vector.Batch) error {
	for row := 0; row < batch.Rows && w.err == nil; row++ {
		for i, column := range batch.Columns {
			w.startField(i)
			if column.IsNull(row) {
				w.lines = append(w.lines, w.null...)
				continue
			}
			values, at := column.Locate(row)
			w.value = w.formats[i](w.value[:0], values, at)
			w.appendValue(borrow(w.value))
		}
		if w.lines = append(w.lines, '\n'); len(w.lines) >= flushBytes {
			w.err = w.Flush()
		}
	}
	return w.err
}

// Flush passes on what has been written.
func (w *Writer) Flush() error {
	if w.err == nil && len(w.lines) > 0 {
		_, w.err = w.out.Write(w.lines)
		w.lines = w.lines[:0]
	}
	return w.err
}

func (w *Writer) startField(i int) {
	if i > 0 {
		w.lines = append(w.lines, w.dialect.delimiter)
	}
}

func (w *Writer) appendValue(value string) {
	d := w.dialect
	// To PostgreSQL, a line of \. ends the data.
	if value != "" && value != w.null && value != `\.` && !w.hasSpecial(value) &&
		!d.isPadding(value[0]) && !d.isPadding(value[len(value)-1]) {
		w.lines = append(w.lines, value...)
		return
	}
	w.lines = append(w.lines, d.quote)
	for _, c := range []byte(value) {
		if c == d.quote || c == d.escape {
			w.lines = append(w.lines, d.escape)
		}
		w.lines = append(w.lines, c)
	}
	w.lines = append(w.lines, d.quote)
}

func (w *Writer) hasSpecial(value string) bool {
	for _, c := range []byte(value) {
		if w.dialect.endsField(c) || c == w.dialect.quote {
			return true
		}
	}
	return false
}
