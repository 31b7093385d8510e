package engine

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tarn-sql/tarn/catalog/files"
	"github.com/tarn-sql/tarn/exec/export"
	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/csv"
	"github.com/tarn-sql/tarn/storage/parquet/writer"
)

// outputs has the formats that COPY can write.
var outputs = map[string]func(st *statement, path string, options files.Options) (export.Format, error){
	"parquet": (*statement).parquetOutput,
	"csv":     (*statement).csvOutput,
}

// copyTo writes a file that is no part of the transaction, and so stays after a rollback.
func (st *statement) copyTo(syntax *ast.Copy, format string, options files.Options) (action, error) {
	node, err := st.binder.Query(syntax.Query)
	if err != nil {
		return action{}, err
	}
	file := export.File{Store: st.engine.files, Path: st.path(syntax.Path)}
	if file.Overwrite, err = st.takeBool(options, "overwrite"); err != nil {
		return action{}, at(syntax.Pos, err)
	}
	file.Format, err = outputs[format](st, syntax.Path, options)
	rows := export.Rows{
		X: st.execution, Columns: plan.FieldsOf(node), Ordered: plan.IsOrdered(node),
		Run: func(to *pipeline.Sink) error { return st.run(node, to) },
	}
	return counting("COPY", node, func() (int64, error) { return file.Write(st.ctx, rows) }), at(syntax.Pos, err)
}

func (st *statement) takeBool(options files.Options, key string) (bool, error) {
	options.Assume(key, "false")
	value, err := st.binder.Evaluator.Evaluate(plan.Cast(plan.Literal(types.NewText(options.Take(key))), types.Boolean))
	if err != nil {
		return false, sqlerr.New(sqlerr.InvalidParameterValue, "option %q must be true or false", key)
	}
	return value.Bool(), nil
}

func (*statement) parquetOutput(_ string, options files.Options) (export.Format, error) {
	settings := writer.Options{Codec: options.Take("compression")}
	if _, given := options["row_group_size"]; given {
		var err error
		if settings.RowGroupRows, err = strconv.Atoi(options.Take("row_group_size")); err != nil || settings.RowGroupRows < 1 {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, `option "row_group_size" must be a positive number of rows`)
		}
	}
	if unknown := slices.Sorted(maps.Keys(options)); len(unknown) > 0 {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "unrecognized option %q for writing Parquet", unknown[0]).
			Suggesting(unknown[0], []string{"compression", "format", "overwrite", "row_group_size"})
	}
	return export.Parquet(settings), nil
}

// csvOutput writes a header unless told not to, since a raw file has nothing else to name its columns.
func (st *statement) csvOutput(path string, options files.Options) (export.Format, error) {
	_, implied := files.CutCompression(path)
	compression := cmp.Or(options.Take("compression"), implied, "none")
	options.Assume("header", "true")
	options.AssumeDelimiter(path)
	settings := csv.Options{ParseType: st.opener().ParseType}
	for _, key := range slices.Sorted(maps.Keys(options)) {
		if err := settings.Set(key, options[key]); err != nil {
			return nil, err
		}
	}
	switch format := export.CSV(settings, st.settings.Zone); compression {
	case "none", "uncompressed":
		return format, nil
	case "gzip":
		return export.Gzip(format), nil
	case "zstd":
		return export.Zstd(format), nil
	}
	return nil, sqlerr.New(sqlerr.InvalidParameterValue, "unrecognized CSV compression %q", compression).
		WithHint("Use gzip, zstd or none.")
}
