package engine

import (
	"strings"

	"github.com/tarn-sql/tarn/catalog/files"
	"github.com/tarn-sql/tarn/server/internal/ddl"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// copyOptions has the options of a COPY that are yet to be followed, as text.
type copyOptions map[string]types.Value

// take removes an option, and returns its value in lower case, or nothing.
func (o copyOptions) take(key string) string {
	value := o[key]
	delete(o, key)
	return strings.ToLower(value.Text())
}

// assume sets an option unless it is given, under its name or another.
func (o copyOptions) assume(key, value string, synonyms ...string) {
	for _, name := range append(synonyms, key) {
		if _, given := o[name]; given {
			return
		}
	}
	o[key] = types.NewText(value)
}

// delimiterSynonyms are the other names of the CSV option delimiter.
var delimiterSynonyms = []string{"delim", "sep"}

// usualDelimiter is the one that a CSV file's name implies.
func usualDelimiter(path string) string {
	if stem, _ := files.CutCompression(path); strings.HasSuffix(stem, ".tsv") {
		return "\t"
	}
	return ","
}

func (st *statement) copy(syntax *ast.Copy) (action, error) {
	switch {
	case syntax.Path == "" && syntax.Query != nil:
		return st.copyToClient(syntax)
	case syntax.Path == "":
		return st.copyFromClient(syntax)
	}
	options, err := st.readCopyOptions(syntax.Options)
	if err != nil {
		return action{}, err
	}
	format, err := copyFormat(syntax, options.take("format"))
	if err != nil {
		return action{}, at(syntax.Pos, err)
	}
	if syntax.Query != nil {
		return st.copyTo(syntax, format, options)
	}
	return st.copyFrom(syntax, format, options)
}

func (st *statement) readCopyOptions(given []ast.Property) (copyOptions, error) {
	options := copyOptions{}
	for _, option := range given {
		switch option.Value.(type) {
		case *ast.Row, *ast.Star:
			return nil, sqlerr.Unsupported("the COPY option %q", option.Key).At(option.Pos)
		}
		value, err := st.binder.Constant(option.Value, types.Text, "the option "+option.Key)
		if err != nil {
			return nil, err
		}
		if value.IsNull() {
			return nil, ddl.NullProperty(option.Key).At(option.Pos)
		}
		options[option.Key] = value
	}
	return options, nil
}

// copyFormat reads a file of no known extension as Parquet, as queries do, but writes none without being told how.
func copyFormat(syntax *ast.Copy, format string) (string, error) {
	if format == "" {
		format = files.FormatOf(syntax.Path)
		if syntax.Query != nil && format == "parquet" && !strings.HasSuffix(strings.ToLower(syntax.Path), ".parquet") {
			return "", sqlerr.New(sqlerr.InvalidParameterValue, "the name %q does not tell the file's format", syntax.Path).
				WithHint("End it in .parquet or .csv, or add (FORMAT parquet) or (FORMAT csv).")
		}
	}
	if !files.IsFormat(format) || syntax.Query != nil && outputs[format] == nil {
		return "", sqlerr.Unsupported("COPY in the format %q", format).
			WithHint("COPY writes parquet and csv, and reads json as well.")
	}
	return format, nil
}
