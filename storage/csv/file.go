package csv

import (
	"slices"
	"sync/atomic"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/internal/textfile"
	"github.com/tarn-sql/tarn/storage/scan"
)

// File is a CSV file whose dialect and columns are known. It is safe for concurrent use.
type File struct {
	text     *textfile.File
	options  Options
	dialect  dialect
	columns  []column
	maxWidth int // more than there are columns, if lines end with a delimiter
	skipped  atomic.Int64
}

type column struct {
	types.Field
	convention
	declared bool
}

// Fields returns the columns. An empty file has none.
func (f *File) Fields() []types.Field {
	fields := make([]types.Field, len(f.columns))
	for i, c := range f.columns {
		fields[i] = c.Field
	}
	return fields
}

// Delimiter returns the character between fields.
func (f *File) Delimiter() byte { return f.dialect.delimiter }

// SkippedRows returns how many of the blank rows passed over so far could have been rows of NULLs.
func (f *File) SkippedRows() int64 { return f.skipped.Load() }

// EstimatedRows returns about how many rows the file has.
func (f *File) EstimatedRows() int64 { return f.text.Rows }

// Splits divides the rows among workers. A cursor's column i is wanted[i]: the file's column of that name, read as
// that type, or NULL if there is none. A compressed file, or one that is not UTF-8, is a single split.
func (f *File) Splits(wanted []types.Field, request scan.Request) []scan.Split {
	if len(f.columns) == 0 {
		return nil
	}
	return f.text.Splits(request, func(blocks *textfile.Blocks) scan.Cursor {
		return f.newCursor(blocks, wanted, request.BatchRows)
	})
}

// keepsBlankRows reports whether a row with no values is a row of NULLs, and not a gap.
func (f *File) keepsBlankRows() bool { return slices.Contains(f.options.nulls, "") }

// spellsNull reports whether a value is NULL, unless it is quoted text.
func (f *File) spellsNull(value string) bool {
	return value == "" || slices.Contains(f.options.nulls, value)
}

// checkWidth refuses a ragged record.
func (f *File) checkWidth(b textfile.Block, r record) error {
	columns := len(f.columns)
	if r.width() >= columns && r.width() <= f.maxWidth && f.dialect.emptyFrom(b.Text, r, columns) {
		return nil
	}
	return b.Fail(int(r[0]), sqlerr.New(sqlerr.BadCopyFileFormat, "expected %d fields separated by %q, but found %d",
		columns, f.dialect.delimiter, r.width()).
		WithHint("Correct the line, or set delimiter, quote or skip (the lines above the header) if one is wrong."))
}
