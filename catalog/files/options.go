package files

import (
	"maps"
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Options says how to read or write files, by the options' names in lower case.
type Options map[string]types.Value

// Take removes an option that is text, and returns its value in lower case, or nothing.
func (o Options) Take(key string) string {
	value := o[key]
	delete(o, key)
	return strings.ToLower(value.Text())
}

// Assume sets an option unless it is given, under its name or another.
func (o Options) Assume(key, value string, synonyms ...string) {
	for _, name := range append(synonyms, key) {
		if _, given := o[name]; given {
			return
		}
	}
	o[key] = types.NewText(value)
}

// AssumeDelimiter assumes the one that a CSV file's name implies.
func (o Options) AssumeDelimiter(path string) {
	usual := ","
	if stem, _ := CutCompression(path); strings.HasSuffix(stem, ".tsv") {
		usual = "\t"
	}
	o.Assume("delimiter", usual, "delim", "sep")
}

const (
	filenameOption = "filename"
	hiveOption     = "hive_partitioning"
	unionOption    = "union_by_name"
)

// settings are the options that every format has.
type settings struct {
	filenameColumn   string // or empty for none
	hivePartitioning bool
	unionByName      bool // otherwise the columns are the first file's, and every file must have them
}

// readOptions passes to the format the options that it does not know.
func readOptions(options Options, f format) (s settings, err error) {
	s = settings{hivePartitioning: true, unionByName: true}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		switch value := options[name]; strings.ToLower(name) {
		case hiveOption:
			s.hivePartitioning, err = boolOption(name, value)
		case unionOption:
			s.unionByName, err = boolOption(name, value)
		case filenameOption:
			s.filenameColumn, err = filenameColumn(value)
		default:
			err = f.set(name, value)
		}
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

// filenameColumn takes a boolean, or the column's name.
func filenameColumn(value types.Value) (string, error) {
	on, err := boolOption(filenameOption, value)
	switch {
	case on:
		return filenameOption, nil
	case err != nil && value.Type.Known().Kind == types.KindText && !value.IsNull() && value.Text() != "":
		return value.Text(), nil
	}
	return "", err
}

func boolOption(name string, value types.Value) (bool, error) {
	if !value.IsNull() {
		if parsed, ok := parse(types.Boolean, spell(value)); ok {
			return parsed.Bool(), nil
		}
	}
	return false, sqlerr.New(sqlerr.InvalidParameterValue, "option %q must be true or false", name)
}

func parse(t types.Type, text string) (types.Value, bool) {
	parsed := vector.New(t)
	if textual.Parser(t, nil)(text, parsed) != nil {
		return types.Value{}, false
	}
	return parsed.Value(0), true
}

func spell(value types.Value) string {
	return string(textual.Formatter(value.Type, nil)(nil, vector.Of(value.Type, value), 0))
}
