package engine

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/catalog/files"
	"github.com/tarn-sql/tarn/sql/parser"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/scan"
)

// arguments is a table function's call.
type arguments struct {
	name       string
	positional []types.Value
	named      map[string]types.Value
}

type tableFunction func(*statement, arguments) (plan.Table, error)

var tableFunctions = withFileReaders(map[string]tableFunction{
	"glob":            (*statement).glob,
	"iceberg_scan":    (*statement).icebergScan,
	"range":           (*statement).rangeOf,
	"generate_series": (*statement).generateSeries,
})

func withFileReaders(functions map[string]tableFunction) map[string]tableFunction {
	for _, format := range files.Formats {
		for _, name := range format.Functions {
			functions[name] = func(st *statement, args arguments) (plan.Table, error) { return st.readFiles(format.Name, args) }
		}
	}
	return functions
}

// TableFunction implements binder.Catalog.
func (r *resolver) TableFunction(name string, positional []types.Value, named map[string]types.Value) (plan.Table, error) {
	if open, ok := tableFunctions[name]; ok {
		return open(r.statement, arguments{name: name, positional: positional, named: named})
	}
	if table := r.systemFunction(name); table != nil && len(positional)+len(named) == 0 {
		return table, nil
	}
	if len(r.binder.Functions.Lookup(name, r.binder.Dialect)) == 0 {
		if err := sqlerr.New(sqlerr.UndefinedFunction, "table function %s does not exist", name).
			Suggesting(name, slices.Sorted(maps.Keys(tableFunctions))); err.Hint != "" {
			return nil, err
		}
	}
	return nil, nil
}

// File implements binder.Catalog.
func (r *resolver) File(path string) (plan.Table, error) { return r.openFiles("", []string{path}, nil) }

func isPathFormat(name string) bool { return name == "iceberg" || files.IsFormat(name) }

// formatPath serves Spark's format.`path`.
func (r *resolver) formatPath(format, path string, version types.Value) (plan.Table, error) {
	if format == "iceberg" {
		return r.icebergAt(path, false, version)
	}
	if !version.IsNull() {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "raw files have no snapshots")
	}
	return r.openFiles(format, []string{path}, nil)
}

// path returns where a path in SQL leads.
func (st *statement) path(path string) string { return within(st.settings.FileSearchPath, path) }

// pattern is path for one that may have wildcards. The search path itself has none.
func (st *statement) pattern(pattern string) string {
	return within(objstore.QuotePattern(st.settings.FileSearchPath), pattern)
}

func within(folder, path string) string {
	if folder == "" || strings.Contains(path, ":/") || filepath.IsAbs(path) {
		return path
	}
	return objstore.Join(folder, path)
}

// absolutePath is path for one that is stored, and so must not depend on the working directory.
func (st *statement) absolutePath(path string) string {
	if path = st.path(path); strings.Contains(path, ":/") {
		return path
	}
	return objstore.Canonical(path)
}

func (st *statement) opener() files.Opener {
	parseType := func(text string) (types.Type, error) {
		name, err := parser.ParseType(text, st.binder.Dialect)
		if err != nil {
			return types.Type{}, sqlerr.New(sqlerr.InvalidParameterValue, "%q is not a type", text)
		}
		return st.binder.Type(name)
	}
	return files.Opener{Store: st.engine.files, Footers: st.engine.footers, ParseType: parseType, Zone: st.settings.Zone}
}

func (st *statement) openFiles(format string, patterns []string, options files.Options) (plan.Table, error) {
	resolved := make([]string, len(patterns))
	for i, pattern := range patterns {
		resolved[i] = st.pattern(pattern)
	}
	return st.openPatterns(format, resolved, options)
}

// openPatterns is openFiles for patterns that already start at the search path.
func (st *statement) openPatterns(format string, resolved []string, options files.Options) (plan.Table, error) {
	key := fmt.Sprintf("%q %q %q", format, resolved, options)
	if st.rawFiles[key] == nil {
		source, err := st.opener().Open(st.ctx, format, resolved, options)
		if err != nil {
			return nil, err
		}
		st.rawFiles[key] = source
	}
	return st.rawFiles[key], nil
}

// paths returns the call's one positional argument, which is a text or an array of them.
func (a arguments) paths() ([]string, error) {
	values := a.positional
	if len(values) == 1 && values[0].Type.Kind == types.KindList {
		values = values[0].Items()
	}
	var paths []string
	for _, value := range values {
		if value.Type.Kind == types.KindText && !value.IsNull() {
			paths = append(paths, value.Text())
		}
	}
	if len(a.positional) != 1 || len(paths) == 0 || len(paths) < len(values) {
		return nil, sqlerr.New(sqlerr.UndefinedFunction, "%s takes a path, and then options as name => value", a.name)
	}
	return paths, nil
}

// onePath is paths for a function that takes no array, and only the given options.
func (a arguments) onePath(options ...string) (string, error) {
	paths, err := a.paths()
	if err != nil {
		return "", err
	}
	if len(paths) > 1 {
		return "", sqlerr.New(sqlerr.UndefinedFunction, "%s takes one path", a.name)
	}
	return paths[0], a.allow(options...)
}

func (a arguments) allow(options ...string) error {
	for name := range a.named {
		if !slices.Contains(options, name) {
			return sqlerr.New(sqlerr.InvalidParameterValue, "%s has no option %q", a.name, name).Suggesting(name, options)
		}
	}
	return nil
}

func (st *statement) readFiles(format string, args arguments) (plan.Table, error) {
	paths, err := args.paths()
	if err != nil {
		return nil, err
	}
	return st.openFiles(format, paths, args.named)
}

func (st *statement) glob(args arguments) (plan.Table, error) {
	pattern, err := args.onePath()
	if err != nil {
		return nil, err
	}
	return st.opener().Glob(st.ctx, st.pattern(pattern))
}

func (st *statement) icebergScan(args arguments) (plan.Table, error) {
	path, err := args.onePath("allow_moved_paths", "snapshot_from_id", "snapshot_from_timestamp")
	if err != nil {
		return nil, err
	}
	moved, version := args.named["allow_moved_paths"], args.named["snapshot_from_id"]
	if !moved.IsNull() && moved.Type.Kind != types.KindBoolean {
		return nil, sqlerr.New(sqlerr.DatatypeMismatch, "allow_moved_paths must be true or false")
	}
	if time, ok := args.named["snapshot_from_timestamp"]; ok {
		if !version.IsNull() {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "give snapshot_from_id or snapshot_from_timestamp, not both")
		}
		if version, err = st.binder.Evaluator.Evaluate(plan.Cast(plan.Literal(time), types.TimestampTZ)); err != nil {
			return nil, err
		}
	}
	return st.icebergAt(path, moved.Bool(), version)
}

func (st *statement) icebergAt(path string, moved bool, version types.Value) (plan.Table, error) {
	t, err := st.engine.byPath.OpenPath(st.ctx, st.path(path), moved)
	if err != nil {
		return nil, err
	}
	return st.version(t, version)
}

// integers returns the positional arguments if there are from least to three, and all are integers.
func (a arguments) integers(least int) (values []int64, widest types.Type, ok bool) {
	widest = types.Integer
	for _, value := range a.positional {
		if !value.Type.IsInteger() || value.IsNull() {
			return nil, widest, false
		}
		widest, _ = types.Common(widest, value.Type)
		values = append(values, value.Int())
	}
	return values, widest, len(values) >= least && len(values) <= 3 && len(a.named) == 0
}

// rangeOf is Spark's range([start,] end [, step]), which stops before its end.
func (st *statement) rangeOf(args arguments) (plan.Table, error) {
	values, _, ok := args.integers(1)
	if !ok {
		return nil, sqlerr.New(sqlerr.UndefinedFunction, "range takes the integers ([start,] end [, step])")
	}
	if len(values) == 1 {
		values = []int64{0, values[0]}
	}
	return scan.NewSeries(types.Field{Name: "id", Type: types.BigInt}, values[0], values[1], append(values, 1)[2], false)
}

// generateSeries streams a series of integers. The binder makes any other from an array.
func (st *statement) generateSeries(args arguments) (plan.Table, error) {
	values, t, ok := args.integers(2)
	if !ok {
		return nil, nil
	}
	return scan.NewSeries(types.Field{Name: args.name, Type: t}, values[0], values[1], append(values, 1)[2], true)
}
