package files

import (
	"context"
	"maps"
	"slices"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/scan"
)

// Copied is a file that COPY FROM reads. The types of the columns that it fills read its text, not guessed ones.
type Copied struct {
	Opener       Opener
	Format, Path string
	Columns      []types.Field
}

// Open returns the file's rows, and whether its columns go to the table's by name.
func (f Copied) Open(ctx context.Context, options Options) (_ scan.Source, byName bool, _ error) {
	if f.Format == "csv" {
		return f.openCSV(ctx, options)
	}
	source, err := f.openAs(ctx, f.Columns, options)
	if err != nil {
		return nil, false, err
	}
	strangers := f.strangers(source)
	if f.Format == "json" && len(strangers) > 0 {
		return nil, false, f.notCopied(strangers[0]).WithHint("Choose the keys with INSERT ... SELECT from read_json.")
	}
	return source, len(strangers) == 0, nil
}

func (f Copied) openAs(ctx context.Context, expected []types.Field, options Options) (scan.Source, error) {
	f.Opener.Expected = expected
	return f.Opener.Open(ctx, f.Format, []string{f.Path}, options)
}

// strangers returns the columns of a source that are not among those to fill.
func (f Copied) strangers(source scan.Source) []string {
	return slices.DeleteFunc(VisibleNames(source), func(name string) bool { return types.FindField(f.Columns, name) >= 0 })
}

func (f Copied) notCopied(name string) *sqlerr.Error {
	return sqlerr.New(sqlerr.UndefinedColumn, "column %q of file %q is not among the columns to fill", name, f.Path)
}

// openCSV guesses nothing that could lose a row: unless it is told so, a row is a header only if it names the columns,
// and only such a header can have a title above it.
func (f Copied) openCSV(ctx context.Context, options Options) (_ scan.Source, byName bool, _ error) {
	_, toldOfHeader := options["header"]
	headed := maps.Clone(options)
	headed.Assume("header", "true")
	// A delimiter inside every value could mislead the guess.
	source, headedErr := f.openAs(ctx, f.Columns, f.withUsualDelimiter(headed))
	if headedErr != nil || len(f.strangers(source)) > 0 {
		source, headedErr = f.openAs(ctx, f.Columns, headed)
	}
	if headedErr == nil {
		switch strangers := f.strangers(source); {
		case len(strangers) == 0:
			return source, true, nil
		case !toldOfHeader && 2*len(strangers) <= len(VisibleNames(source)):
			return nil, false, f.notCopied(strangers[0]).WithHint("To fill the columns in order, set HEADER to true or " +
				"false. To choose among them, use INSERT ... SELECT from read_csv.")
		}
	}
	options.Assume("header", "false")
	options.Assume("skip", "0")
	source, err := f.openInOrder(ctx, options)
	if err != nil && headedErr != nil && !toldOfHeader {
		err = headedErr // which takes no title for the first row
	}
	return source, false, err
}

func (f Copied) withUsualDelimiter(options Options) Options {
	options = maps.Clone(options)
	options.AssumeDelimiter(f.Path)
	return options
}

// openInOrder takes the usual delimiter or the guessed one, whichever gives as many fields as there are columns.
func (f Copied) openInOrder(ctx context.Context, options Options) (scan.Source, error) {
	guessed, err := f.openAs(ctx, nil, options)
	guessFits := err == nil && len(VisibleNames(guessed)) == len(f.Columns)
	usualOptions := f.withUsualDelimiter(options)
	usual, usualErr := f.openAs(ctx, nil, usualOptions)
	switch usualFits := usualErr == nil && len(VisibleNames(usual)) == len(f.Columns); {
	case usualFits && guessFits && delimiterOf(guessed) != delimiterOf(usual):
		return nil, sqlerr.New(sqlerr.BadCopyFileFormat, "the fields of file %q may be separated by %q or by %q",
			f.Path, delimiterOf(usual), delimiterOf(guessed)).WithHint("Set DELIMITER.")
	case usualFits:
		guessed, options = usual, usualOptions
	case err != nil:
		return nil, err
	case !guessFits:
		return nil, sqlerr.New(sqlerr.BadCopyFileFormat, "file %q has %d columns, but there are %d to fill",
			f.Path, len(VisibleNames(guessed)), len(f.Columns)).
			WithHint("List the columns after the table's name, or set DELIMITER.")
	}
	expected := slices.Clone(f.Columns)
	for i, name := range VisibleNames(guessed) {
		expected[i].Name = name
	}
	return f.openAs(ctx, expected, options)
}

// VisibleNames returns the names of the columns that * stands for.
func VisibleNames(source scan.Source) []string {
	return types.Names(slices.DeleteFunc(slices.Clone(source.Columns()), func(column types.Field) bool { return column.Hidden }))
}
