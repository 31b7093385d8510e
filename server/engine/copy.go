package engine

import (
	"strings"

	"github.com/tarn-sql/tarn/catalog/files"
	"github.com/tarn-sql/tarn/server/internal/ddl"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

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
	format, err := copyFormat(syntax, options.Take("format"))
	if err != nil {
		return action{}, at(syntax.Pos, err)
	}
	if syntax.Query != nil {
		return st.copyTo(syntax, format, options)
	}
	return st.copyFrom(syntax, format, options)
}

func (st *statement) readCopyOptions(given []ast.Property) (files.Options, error) {
	options := files.Options{}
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
