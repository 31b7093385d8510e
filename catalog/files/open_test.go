package files_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tarn-sql/tarn/catalog/files"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/parquet/writer"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

type options = map[string]types.Value

// lake is an empty current folder.
type lake struct {
	*testing.T
	files.Opener
}

func newLake(t *testing.T) lake {
	t.Chdir(t.TempDir())
	return lake{t, files.Opener{Store: objstore.NewLocal(), Footers: reader.NewFooters(1 << 20)}}
}

func (l lake) check(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l lake) write(path, contents string) {
	l.check(objstore.WriteAll(l.Context(), l.Store, path, []byte(contents)))
}

// parquet writes one row, whose columns have the names that are separated by spaces.
func (l lake) parquet(path, names string, row ...types.Value) {
	record, batch := structOf(names, row...), &vector.Batch{Rows: 1}
	for _, value := range row {
		batch.Columns = append(batch.Columns, vector.Of(value.Type, value))
	}
	schema, err := writer.NewSchema(record.Type.Fields, writer.Options{})
	l.check(err)
	var out bytes.Buffer
	file, group := writer.NewFile(&out, schema), schema.NewRowGroup(newAccount())
	defer group.Close()
	l.check(group.Append(batch))
	l.check(file.Write(group))
	_, err = file.Finish()
	l.check(err)
	l.write(path, out.String())
}

func newAccount() *mem.Account { return mem.NewBudget(1 << 30).NewAccount() }

func structOf(names string, values ...types.Value) types.Value {
	var fields []types.Field
	for i, name := range strings.Fields(names) {
		fields = append(fields, types.Field{Name: name, Type: values[i].Type})
	}
	return types.NewNested(types.Struct(fields...), values...)
}

func listOf(value types.Value) types.Value { return types.NewNested(types.List(value.Type), value) }

func mapOf(key, item types.Value) types.Value {
	t := types.Map(key.Type, item.Type)
	return types.NewNested(t, types.NewNested(t.Element(), key, item))
}

func integer(n int64) types.Value { return types.NewInt(types.Integer, n) }

func bigint(n int64) types.Value { return types.NewInt(types.BigInt, n) }

func (l lake) open(pattern string, given options) scan.Source {
	l.Helper()
	source, err := l.Open(l.Context(), "", strings.Fields(pattern), given)
	l.check(err)
	return source
}

func (l lake) wantError(pattern string, given options, code sqlerr.Code, mentions string) {
	l.Helper()
	_, err := l.Open(l.Context(), "", strings.Fields(pattern), given)
	if !sqlerr.Is(err, code) || !strings.Contains(err.Error(), mentions) {
		l.Errorf("%s: got %v, want %s that mentions %s", pattern, err, code, mentions)
	}
}

func (l lake) wantColumns(source scan.Source, want string) {
	l.Helper()
	var columns []string
	for _, column := range source.Columns() {
		if !column.Hidden {
			columns = append(columns, column.Name+" "+column.Type.String())
		}
	}
	if got := strings.Join(columns, ", "); got != want {
		l.Errorf("columns are %s, want %s", got, want)
	}
}

func show(value types.Value) string {
	if value.IsNull() {
		return "NULL"
	}
	return string(textual.Formatter(value.Type, nil)(nil, vector.Of(value.Type, value), 0))
}

// wantRows scans the named columns. The filter only prunes.
func (l lake) wantRows(source scan.Source, names string, filter prune.Predicate, want ...string) {
	l.Helper()
	request := scan.Request{Filter: filter, BatchRows: 8, Workers: 2, Memory: newAccount()}
	for name := range strings.FieldsSeq(names) {
		request.Columns = append(request.Columns, types.FindField(source.Columns(), name))
	}
	splits, err := source.Splits(l.Context(), request)
	l.check(err)
	var got []string
	for _, split := range splits {
		got = append(got, l.readSplit(split, len(request.Columns))...)
	}
	if !slices.Equal(got, want) {
		l.Errorf("rows are %q, want %q", got, want)
	}
}

func (l lake) readSplit(split scan.Split, columns int) (all []string) {
	cursor, err := split.Open(l.Context())
	l.check(err)
	defer cursor.Close()
	for {
		n, live, err := cursor.Next()
		l.check(err)
		if n == 0 {
			return all
		}
		rows := make([][]string, len(live))
		for i := 0; i < columns && len(live) > 0; i++ {
			column, err := cursor.Column(i, live)
			l.check(err)
			for row := range rows {
				rows[row] = append(rows[row], show(column.Value(row)))
			}
		}
		for _, row := range rows {
			all = append(all, strings.Join(row, "|"))
		}
	}
}

var everything prune.Predicate

func TestParquetFilesUniteByName(t *testing.T) {
	l := newLake(t)
	l.parquet("1.parquet", "ID fee", integer(7), bigint(1))
	l.parquet("2.parquet", "note Fee id", types.NewText("x"), types.NewFloat(types.Double, 2.5), bigint(1<<40))
	source := l.open("*.parquet", options{"FILENAME": types.NewBool(true)})
	l.wantColumns(source, "ID bigint, fee double precision, note text, filename text")
	l.wantRows(source, "note id fee filename _file _pos", everything,
		"NULL|7|1|1.parquet|1.parquet|0", "x|1099511627776|2.5|2.parquet|2.parquet|0")
	l.wantRows(l.open("2.parquet 1.parquet", nil), "fee", everything, "2.5", "1")
	table, err := source.Statistics(t.Context())
	l.check(err)
	got := fmt.Sprintln(table.Rows, table.Exact, show(table.Columns[0].Min), show(table.Columns[0].Max),
		show(table.Columns[2].Min))
	if got != "2 true 7 1099511627776 x\n" {
		t.Errorf("statistics are %s", got)
	}
	firstOnly := options{"union_by_name": types.NewText("false")}
	l.wantColumns(l.open("*.parquet", firstOnly), "ID bigint, fee double precision")
	l.wantError("2.parquet 1.parquet", firstOnly, sqlerr.UndefinedColumn, `"note"`)
}

func TestNamesThatDifferOnlyInCaseStayApartWithinAFile(t *testing.T) {
	l := newLake(t)
	l.parquet("1.parquet", "a", integer(1))
	l.parquet("2.parquet", "A a", integer(2), integer(3))
	l.wantRows(l.open(".", nil), "a A", everything, "1|NULL", "3|2")
}

func TestNestedFieldsUniteByName(t *testing.T) {
	l := newLake(t)
	key := types.NewText("k")
	l.parquet("1.parquet", "s m", listOf(structOf("x y", integer(1), integer(2))), mapOf(key, integer(1)))
	l.parquet("2.parquet", "s m", listOf(structOf("z X", integer(3), bigint(4))), mapOf(key, bigint(2)))
	one := listOf(structOf("x y z", bigint(1), integer(2), types.Null(types.Integer)))
	two := listOf(structOf("x y z", bigint(4), types.Null(types.Integer), integer(3)))
	l.wantRows(l.open(".", nil), "s m", everything,
		show(one)+"|"+show(mapOf(key, bigint(1))), show(two)+"|"+show(mapOf(key, bigint(2))))
}

func TestCSVFilesUniteAsText(t *testing.T) {
	l := newLake(t)
	l.write("y=1/a.csv", "n,when,blank\n1,2024-01-02,\n2,2024-01-03,\n")
	l.write("y=2/b.csv", "When;N\n17;1.5\n")
	l.write("y=3/empty.csv", "")
	source := l.open(".", options{"filename": types.NewText("origin"), "header": types.NewBool(true)})
	l.wantColumns(source, "n double precision, when text, blank text, y bigint, origin text")
	l.wantRows(source, "y when _file n blank", everything,
		"1|2024-01-02|./y=1/a.csv|1|NULL", "1|2024-01-03|./y=1/a.csv|2|NULL", "2|17|./y=2/b.csv|1.5|NULL")
	l.wantRows(source, "y", prune.Predicate{Op: prune.Less, Values: []types.Value{bigint(2)}}, "1", "1")
	if table, err := source.Statistics(t.Context()); err != nil || table.Exact {
		t.Errorf("statistics are %+v, %v", table, err)
	}
	l.wantError("y=3", nil, sqlerr.BadCopyFileFormat, "empty.csv")
}

func TestHiveFoldersBecomeColumns(t *testing.T) {
	l := newLake(t)
	l.parquet("t/day=2024-01-02/zip=007/city=a%2Fb+c/k=v.parquet", "n zip", integer(1), integer(7))
	l.parquet("t/day=__HIVE_DEFAULT_PARTITION__/ZIP=10/city=100%/f.parquet", "n", integer(2))
	source := l.open("t", nil)
	l.wantColumns(source, "n integer, zip text, day date, city text")
	l.wantRows(source, "day zip city n", everything, "2024-01-02|007|a/b+c|1", "NULL|10|100%|2")
	l.wantRows(source, "n day", prune.Predicate{Op: prune.IsNull, Column: 1}, "2|NULL")
	l.wantColumns(l.open("t", options{"hive_partitioning": integer(0)}), "n integer, zip integer")
	l.parquet("t/loose.parquet", "zip", integer(3))
	l.wantError("t", nil, sqlerr.AmbiguousColumn, "t/loose.parquet")
}

func TestRefusals(t *testing.T) {
	l := newLake(t)
	l.parquet("0.parquet", "other", integer(1))
	l.parquet("1.parquet", "v", integer(1))
	l.parquet("2.parquet", "V", types.NewText("x"))
	l.write("a.csv", "a\n1\n")
	l.write("a.orc", "{}")
	l.wantError("*.parquet", nil, sqlerr.DatatypeMismatch,
		`"v" is integer in file "1.parquet" but text in file "2.parquet"`)
	l.wantError("1.parquet gone*", nil, sqlerr.UndefinedFile, "gone*")
	l.wantError("1.parquet a.csv", nil, sqlerr.InvalidParameterValue, "different formats")
	l.wantError("a.orc", nil, sqlerr.FeatureNotSupported, "orc")
	l.wantError("", nil, sqlerr.InvalidParameterValue, "empty")
	l.wantError("1.parquet", options{"header": integer(1)}, sqlerr.InvalidParameterValue, "header")
	l.wantError("a.csv", options{"colour": integer(1)}, sqlerr.InvalidParameterValue, "colour")
	l.wantError("a.csv", options{"union_by_name": {}}, sqlerr.InvalidParameterValue, "true or false")
	l.wantError("1.parquet", options{"filename": types.NewText("V")}, sqlerr.DuplicateColumn, `"V"`)
}

func TestGlobListsFiles(t *testing.T) {
	l := newLake(t)
	l.write("b", "12")
	l.write("a", "")
	source, err := l.Glob(t.Context(), "*")
	l.check(err)
	l.wantColumns(source, "file text, size bigint, modified "+types.TimestampTZ.String())
	l.wantRows(source, "file size", everything, "a|0", "b|2")
}
