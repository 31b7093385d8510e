package csv

import (
	"errors"
	"io"
	"strconv"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/internal/textfile"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

// maxBatchFields makes the batches of a very wide file shorter.
const maxBatchFields = 1 << 17

// cursor finds the fields of a batch of records, and converts only those that it is asked for.
type cursor struct {
	file      *File
	blocks    *textfile.Blocks
	batchRows int
	outputs   []output

	block     textfile.Block
	at        int
	records   record // one after another, each cut to the file's columns
	unescaped []byte
}

type output struct {
	column int // -1 if the file has none of the name
	parse  textual.Parse
	values *vector.Vector
}

func (f *File) newCursor(blocks *textfile.Blocks, wanted []types.Field, batchRows int) *cursor {
	c := &cursor{file: f, blocks: blocks, batchRows: min(batchRows, maxBatchFields/len(f.columns))}
	fields := f.Fields()
	for _, field := range wanted {
		out := output{column: types.FindField(fields, field.Name), values: vector.New(field.Type)}
		if out.column >= 0 {
			column := f.columns[out.column]
			out.parse = column.parser(field.Type, !column.declared, f.options.Zone)
		}
		c.outputs = append(c.outputs, out)
	}
	return c
}

func (c *cursor) Next() (rows int, live vector.Selection, err error) {
	for {
		if rows, err = c.findRecords(); rows > 0 || err != nil {
			return rows, vector.Identity(rows), err
		}
		c.at = 0
		if c.block, err = c.blocks.Next(); errors.Is(err, io.EOF) {
			return 0, nil, nil
		} else if err != nil {
			return 0, nil, err
		}
	}
}

func (c *cursor) findRecords() (rows int, _ error) {
	d, text, columns := c.file.dialect, c.block.Text, len(c.file.columns)
	for c.records = c.records[:0]; rows < c.batchRows && c.at < len(text); {
		extended, next, err := d.appendRecord(c.records, text, c.at)
		if err != nil {
			return 0, c.block.Fail(c.at, err)
		}
		r := extended[len(c.records):]
		c.at = next
		if d.emptyFrom(text, r, 0) && (r.width() < columns || !c.file.keepsBlankRows()) {
			if r.width() >= columns {
				c.file.skipped.Add(1)
			}
			continue
		}
		if err := c.file.checkWidth(c.block, r); err != nil {
			return 0, err
		}
		c.records = extended[:len(c.records)+columns+1]
		rows++
	}
	return rows, nil
}

func (c *cursor) Column(i int, selected vector.Selection) (*vector.Vector, error) {
	out := c.outputs[i]
	out.values.Reset()
	stride, isText := len(c.file.columns)+1, out.values.Type().Kind == types.KindText
	for _, row := range selected {
		if out.column < 0 {
			out.values.AppendNull()
			continue
		}
		r := c.records[int(row)*stride:]
		value, quoted := c.file.dialect.value(r.field(c.block.Text, out.column), &c.unescaped)
		if c.file.spellsNull(value) && (!quoted || !isText) {
			out.values.AppendNull()
		} else if err := out.parse(value, out.values); err != nil {
			return nil, c.block.Fail(int(r[out.column]), c.file.columns[out.column].explain(err))
		}
	}
	return out.values, nil
}

// explain names the column of a value that was not read, and what to do about it.
func (c column) explain(cause error) *sqlerr.Error {
	err := sqlerr.From(cause)
	err.Message = "column " + strconv.Quote(c.Name) + ": " + err.Message
	switch {
	case err.Hint != "":
		return err
	case c.declared:
		return err.WithHint("Set nullstr if the value means NULL, or give the column another type.")
	}
	return err.WithHint("The type was guessed from the start of the file. Set it, as in types => {'%s': 'text'}, "+
		"or set nullstr if the value means NULL.", c.Name)
}

func (c *cursor) Close() { c.blocks.Close() }
