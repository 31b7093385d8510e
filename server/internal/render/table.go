package render

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

// A page is the rows that are held back to measure their columns.
const (
	pageRows  = 1000
	pageBytes = 1 << 20
)

type alignment int

const (
	left alignment = iota
	right
	center
)

// cell is the printable lines of one value.
type cell []string

type column struct {
	format textual.Format
	align  alignment
	width  int
}

// table prints psql's aligned format, a page at a time. The header is repeated when a page needs wider columns.
type table struct {
	out       io.Writer
	columns   []column
	header    []cell
	headerDue bool
	page      [][]cell
	heldBytes int
	rows      int64
	value     []byte
	lines     bytes.Buffer
}

//nolint:unparam // the signature is that of every format
func newTable(out io.Writer, fields []types.Field, zone *time.Location) (Result, error) {
	t := &table{out: out, columns: make([]column, len(fields)), headerDue: true}
	for i, field := range fields {
		t.columns[i].format = textual.Formatter(field.Type, zone)
		if field.Type.IsNumber() {
			t.columns[i].align = right
		}
		t.header = append(t.header, t.measure(i, field.Name))
	}
	return t, nil
}

// measure turns a text into a cell, and widens its column to hold it.
func (t *table) measure(i int, text string) cell {
	lines := strings.Split(Printable(text), "\n")
	for n, line := range lines {
		lines[n] = expandTabs(line)
		if width := widthOf(lines[n]); width > t.columns[i].width {
			t.columns[i].width, t.headerDue = width, true
		}
	}
	return lines
}

func (t *table) Write(batch *vector.Batch) error {
	for row := range batch.Rows {
		cells := make([]cell, len(t.columns))
		for i, values := range batch.Columns {
			t.value = appendValue(t.value[:0], t.columns[i].format, values, row, "")
			cells[i] = t.measure(i, string(t.value))
			t.heldBytes += max(len(t.value), t.columns[i].width)
		}
		t.page = append(t.page, cells)
		t.rows++
		if len(t.page) == pageRows || t.heldBytes >= pageBytes {
			if err := t.printPage(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *table) Flush() error {
	if err := t.printPage(); err != nil {
		return err
	}
	noun := "rows"
	if t.rows == 1 {
		noun = "row"
	}
	_, err := fmt.Fprintf(t.out, "(%d %s)\n\n", t.rows, noun)
	return err
}

func (t *table) printPage() error {
	if t.headerDue {
		if err := t.printRow(t.header, true); err != nil {
			return err
		}
		rules := make([]string, len(t.columns))
		for i, c := range t.columns {
			rules[i] = strings.Repeat("-", c.width+2)
		}
		t.lines.WriteString(strings.Join(rules, "+") + "\n")
	}
	for _, cells := range t.page {
		if err := t.printRow(cells, false); err != nil {
			return err
		}
	}
	t.page, t.heldBytes, t.headerDue = t.page[:0], 0, false
	_, err := t.lines.WriteTo(t.out)
	return err
}

func (t *table) printRow(cells []cell, isHeader bool) error {
	height := 0
	for _, lines := range cells {
		height = max(height, len(lines))
	}
	for line := range height {
		for i, lines := range cells {
			t.addCellLine(i, lines[min(line, len(lines)):], isHeader)
		}
		// Padding can make a page far larger than its values.
		t.lines.WriteByte('\n')
		if t.lines.Len() >= pageBytes {
			if _, err := t.lines.WriteTo(t.out); err != nil {
				return err
			}
		}
	}
	return nil
}

// addCellLine adds the first of a cell's remaining lines, and marks it with + if more follow.
func (t *table) addCellLine(i int, remaining cell, isHeader bool) {
	text, align := "", left
	if len(remaining) > 0 {
		text, align = remaining[0], t.columns[i].align
	}
	if isHeader {
		align = center
	}
	slack := t.columns[i].width - widthOf(text)
	before := [...]int{left: 0, right: slack, center: slack / 2}[align]
	if i > 0 {
		t.lines.WriteByte('|')
	}
	t.lines.WriteString(spaces(1 + before))
	t.lines.WriteString(text)
	if len(remaining) > 1 {
		t.lines.WriteString(spaces(slack-before) + "+")
	} else if isHeader || i < len(t.columns)-1 {
		t.lines.WriteString(spaces(slack - before + 1))
	}
}
