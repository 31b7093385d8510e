package pgcopy

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"github.com/tarn-sql/tarn/server/internal/pgtype"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

const (
	signature = "PGCOPY\n\xff\r\n\x00"
	// endOfRows stands where a binary row has its number of fields.
	endOfRows = 0xffff
	endMarker = `\.`
	// The text format writes each of controls as a backslash and its letter.
	controls, controlLetters = "\b\f\n\r\t\v", "bfnrtv"
)

// Writer encodes rows. It sends them one at a time, since clients take each message for a row.
type Writer struct {
	format   *Format
	send     func([]byte) error
	encoders []textual.Format
	row      []byte
	value    []byte
}

// NewWriter begins the data. send only borrows what it is given.
func NewWriter(f *Format, zone *time.Location, send func([]byte) error) (*Writer, error) {
	w, wire := &Writer{format: f, send: send}, pgtype.Text
	if f.Binary {
		wire, w.row = pgtype.Binary, append([]byte(signature), make([]byte, 8)...) // no flags, and no extension
	}
	for _, column := range f.columns {
		w.encoders = append(w.encoders, pgtype.Encoder(column.Type, wire, zone))
	}
	if !f.header {
		return w, nil
	}
	for i, column := range f.columns {
		w.separate(i)
		w.appendValue([]byte(column.Name), false)
	}
	return w, w.endRow()
}

// Write sends a batch's rows.
func (w *Writer) Write(batch *vector.Batch) error {
	for row := range batch.Rows {
		if w.format.Binary {
			w.row = binary.BigEndian.AppendUint16(w.row, uint16(len(w.encoders)))
		}
		for i, column := range batch.Columns {
			values, at := column.Locate(row)
			w.appendField(i, values, at)
		}
		if err := w.endRow(); err != nil {
			return err
		}
	}
	return nil
}

// Finish ends the data.
func (w *Writer) Finish() error {
	if !w.format.Binary {
		return nil
	}
	return w.send(binary.BigEndian.AppendUint16(w.row, endOfRows))
}

func (w *Writer) appendField(i int, values *vector.Vector, row int) {
	if w.format.Binary {
		w.row = pgtype.AppendField(w.row, w.encoders[i], values, row)
		return
	}
	w.separate(i)
	if values.IsNull(row) {
		w.row = append(w.row, w.format.null...)
		return
	}
	w.value = w.encoders[i](w.value[:0], values, row)
	w.appendValue(w.value, w.format.forceQuote[i])
}

func (w *Writer) separate(i int) {
	if i > 0 {
		w.row = append(w.row, w.format.delimiter)
	}
}

func (w *Writer) endRow() error {
	if !w.format.Binary {
		w.row = append(w.row, '\n')
	}
	row := w.row
	w.row = w.row[:0]
	return w.send(row)
}

func (w *Writer) appendValue(value []byte, quoted bool) {
	switch f := w.format; {
	case !f.csv:
		w.row = f.appendEscaped(w.row, value)
	case quoted || f.needsQuotes(value):
		w.row = f.appendQuoted(w.row, value)
	default:
		w.row = append(w.row, value...)
	}
}

func (f *Format) appendEscaped(buf, value []byte) []byte {
	for _, c := range value {
		switch {
		case c < ' ' && strings.IndexByte(controls, c) >= 0:
			buf = append(buf, '\\', controlLetters[strings.IndexByte(controls, c)])
		case c == '\\' || c == f.delimiter:
			buf = append(buf, '\\', c)
		default:
			buf = append(buf, c)
		}
	}
	return buf
}

func (f *Format) needsQuotes(value []byte) bool {
	return string(value) == f.null || len(f.columns) == 1 && string(value) == endMarker ||
		slices.ContainsFunc(value, func(c byte) bool { return c == f.delimiter || c == f.quote || c == '\n' || c == '\r' })
}

func (f *Format) appendQuoted(buf, value []byte) []byte {
	buf = append(buf, f.quote)
	for _, c := range value {
		if c == f.quote || c == f.escape {
			buf = append(buf, f.escape)
		}
		buf = append(buf, c)
	}
	return append(buf, f.quote)
}
