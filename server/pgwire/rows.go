package pgwire

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/jackc/pgproto3/v2"

	"github.com/tarn-sql/tarn/server/internal/pgtype"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

const (
	// maxRowBytes is the longest message that clients expect of PostgreSQL.
	maxRowBytes = 1 << 30
	// maxRememberedEntries keeps a column's encoded dictionary small enough to stay in the processor's cache.
	maxRememberedEntries = 1 << 14
)

var errLongRow = sqlerr.New(sqlerr.ProgramLimitExceeded, "a row exceeds the limit of %d bytes", maxRowBytes)

// formats has the codes of a Bind message: none for all text, one for all values, or one for each.
type formats []int16

func (f formats) at(i int) pgtype.Format {
	if len(f) == 0 {
		return pgtype.Text
	}
	return pgtype.Format(f[min(i, len(f)-1)])
}

func rowDescription(columns []types.Field, f formats) *pgproto3.RowDescription {
	fields := make([]pgproto3.FieldDescription, len(columns))
	for i, column := range columns {
		t := pgtype.Describe(column.Type)
		fields[i] = pgproto3.FieldDescription{
			Name:         []byte(wireString(column.Name)),
			DataTypeOID:  t.OID,
			DataTypeSize: t.Size,
			TypeModifier: t.Modifier,
			Format:       int16(f.at(i)),
		}
	}
	return &pgproto3.RowDescription{Fields: fields}
}

// rowEncoder turns the rows of one result into DataRow messages.
type rowEncoder []columnEncoder

func newRowEncoder(columns []types.Field, f formats, zone *time.Location) rowEncoder {
	encoder := make(rowEncoder, len(columns))
	for i, column := range columns {
		encoder[i].encode = pgtype.Encoder(column.Type, f.at(i), zone)
	}
	return encoder
}

// send encodes the rows of batch in [from, to) straight into out's buffer.
func (e rowEncoder) send(ctx context.Context, out *output, batch *vector.Batch, from, to int) error {
	for i := range e {
		e[i].load(batch.Columns[i])
	}
	out.mu.Lock()
	defer out.mu.Unlock()
	for row := from; row < to; row++ {
		start := len(out.pending)
		buf := binary.BigEndian.AppendUint16(beginMessage(out.pending, 'D'), uint16(len(e)))
		for i := range e {
			if buf = e[i].appendField(buf, row); len(buf)-start > maxRowBytes {
				return errLongRow
			}
		}
		endMessage(buf[start:])
		out.pending = buf
		if len(buf) >= flushBytes {
			if err := out.write(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// columnEncoder encodes one column, and each entry of a small dictionary only the first time that a row names it.
type columnEncoder struct {
	encode textual.Format
	values *vector.Vector // the column if it is flat, and otherwise its entries
	codes  []uint32

	remembered []span // of each entry in fields; empty if entries are not being remembered
	fields     []byte
}

type span struct{ start, end uint32 }

func (c *columnEncoder) load(column *vector.Vector) {
	entries, codes := column.Dictionary()
	if entries == nil {
		c.values, c.codes, c.remembered = column, nil, c.remembered[:0]
		return
	}
	if entries != c.values || c.codes == nil {
		c.remembered, c.fields = c.remembered[:0], c.fields[:0]
		// Only values of fixed width pay: the others are copied anyway, or may be of any size.
		if entries.Len() <= maxRememberedEntries && entries.Layout() < types.LayoutBytes {
			c.remembered = append(c.remembered, make([]span, entries.Len())...)
		}
	}
	c.values, c.codes = entries, codes
}

func (c *columnEncoder) appendField(buf []byte, row int) []byte {
	if c.codes != nil {
		row = int(c.codes[row])
	}
	if len(c.remembered) == 0 {
		return pgtype.AppendField(buf, c.encode, c.values, row)
	}
	field := &c.remembered[row]
	if field.end == 0 {
		field.start = uint32(len(c.fields))
		c.fields = pgtype.AppendField(c.fields, c.encode, c.values, row)
		field.end = uint32(len(c.fields))
	}
	return append(buf, c.fields[field.start:field.end]...)
}
