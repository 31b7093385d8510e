package inspect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/apache/iceberg-go"
	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/inspect"
	"github.com/tarn-sql/tarn/catalog/iceberg/internal/tabletest"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/parser"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/scan"
)

var (
	id   = tabletest.Column(1, "id", iceberg.Int64Type{})
	name = tabletest.Column(2, "name", iceberg.StringType{})
)

func open(t *testing.T, b *tabletest.Builder, name string) scan.Source {
	t.Helper()
	source, err := inspect.Table(t.Context(), b.Current(), name)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return source
}

func TestEmptyTable(t *testing.T) {
	b := tabletest.New(t, 2, id)
	for _, name := range inspect.Names() {
		source := open(t, b, strings.ToUpper(name))
		rows := tabletest.Must(source.Statistics(t.Context())).Rows
		if (rows > 0) != (name == "metadata_log_entries") || types.FindField(source.Columns(), "partition") >= 0 {
			t.Errorf("%s has %d rows of %v", name, rows, types.Names(source.Columns()))
		}
	}
	if _, err := inspect.Table(t.Context(), b.Current(), "other"); err == nil {
		t.Error("found a metadata table that does not exist")
	}
}

func TestHistoryAfterRollback(t *testing.T) {
	b := tabletest.New(t, 2, id)
	b.Commit(b.Data(nil, "1"))
	b.Commit(b.Data(nil, "2"))
	tabletest.Expect(t, open(t, b, "metadata_log_entries"), "latest_snapshot_id latest_sequence_number", "2|2")
	b.Edit(func(m *icebergtable.MetadataBuilder) error {
		tabletest.Check(m.SetProperties(iceberg.Properties{"owner": "me"}))
		tabletest.Check(m.SetSnapshotRef("before", 2, icebergtable.TagRef, icebergtable.WithMaxRefAgeMs(5)))
		return m.SetSnapshotRef("main", 1, icebergtable.BranchRef)
	})
	expect := func(table, columns string, want ...string) { tabletest.Expect(t, open(t, b, table), columns, want...) }
	expect("snapshots", "snapshot_id parent_id operation", "1|NULL|overwrite", "2|1|overwrite")
	expect("history", "snapshot_id parent_id is_current_ancestor", "1|NULL|t", "2|1|f", "1|NULL|t")
	expect("refs", "name type snapshot_id max_reference_age_in_ms", "before|TAG|2|5", "main|BRANCH|1|NULL")
	expect("properties", "key value", "owner|me")
}

func TestFilesOfSeveralSpecs(t *testing.T) {
	b := tabletest.New(t, 2, id, name)
	b.Commit(b.Data(nil, "1|a"))
	b.PartitionBy(2, "name", iceberg.IdentityTransform{})
	data := b.Data("b", "2|b", "NULL|b")
	b.Commit(data, b.Data("b", "9|b"))
	b.Commit(b.PositionDeletes("b", []*iceberg.DataFileBuilder{data}, 0), b.EqualityDeletes("b", []int{1}, "9"))
	expect := func(table, columns string, want ...string) { tabletest.Expect(t, open(t, b, table), columns, want...) }
	expect("files", "content", "0", "0", "0", "1", "2")
	expect("data_files", "file_format spec_id partition record_count lower_bounds",
		`PARQUET|0|{"name":null}|1|{"1":"1","2":"a"}`, `PARQUET|1|{"name":"b"}|2|{"1":"2","2":"b"}`,
		`PARQUET|1|{"name":"b"}|1|{"1":"9","2":"b"}`)
	expect("delete_files", "content equality_ids", "1|NULL", "2|{1}")
	expect("partitions",
		"spec_id record_count file_count total_size position_delete_file_count last_updated_snapshot_id data",
		`0|1|1|100|0|1|{"id":{"min":1,"max":1,"null_count":0,"nan_count":0}}`,
		`1|3|2|200|1|3|{"id":{"min":2,"max":9,"null_count":1,"nan_count":0}}`)
	expect("manifests", "content added_data_files_count added_delete_files_count added_rows_count",
		"1|0|1|1", "1|0|1|1", "0|1|0|1", "0|1|0|2", "0|1|0|1")
	listed := open(t, b, "manifests")
	rows := tabletest.Must(tabletest.Read(t.Context(), listed, tabletest.Request(listed, "partition_summaries")))
	if !strings.Contains(strings.ReplaceAll(rows[0], `\`, ""), `"lower_bound":"b"`) {
		t.Errorf("got summaries %s", rows[0])
	}
}

func TestCreateStatementAndDetails(t *testing.T) {
	odd := iceberg.NestedField{ID: 2, Name: "a`b.c", Type: iceberg.TimestampTzType{}, Required: true, Doc: `it's \n`}
	b := tabletest.New(t, 2, tabletest.Column(1, "select", iceberg.Float32Type{}), odd,
		tabletest.Column(3, "Tags", &iceberg.ListType{ElementID: 4, Element: &iceberg.StructType{
			FieldList: []iceberg.NestedField{tabletest.Column(5, "price", iceberg.DecimalTypeOf(9, 2))},
		}}))
	b.PartitionBy(2, "day", iceberg.DayTransform{})
	b.Edit(func(m *icebergtable.MetadataBuilder) error {
		tabletest.Check(m.AddSortOrder(new(tabletest.Must(icebergtable.NewSortOrder(1, []icebergtable.SortField{{
			SourceIDs: []int{1}, Transform: iceberg.IdentityTransform{},
			Direction: icebergtable.SortDESC, NullOrder: icebergtable.NullsLast,
		}})))))
		tabletest.Check(m.SetDefaultSortOrderID(-1))
		return m.SetProperties(iceberg.Properties{"comment": "trips", "owner": "me"})
	})
	want := "CREATE TABLE lake.db.t (\n  `select` REAL,\n  `a``b.c` TIMESTAMP_LTZ NOT NULL COMMENT r'it''s \\n',\n" +
		"  Tags ARRAY<STRUCT<price: DECIMAL(9, 2)>>)\nUSING iceberg\nPARTITIONED BY (days(`a``b.c`))\n" +
		"COMMENT 'trips'\n" +
		"LOCATION '" + b.Folder + "'\nTBLPROPERTIES (\n  'format-version' = '2',\n  'owner' = 'me')"
	got := inspect.CreateStatement(b.Table())
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	for _, d := range []dialect.Dialect{dialect.Postgres, dialect.Spark, dialect.Trino} {
		column := tabletest.Must(parser.Parse(got, d))[0].(*ast.CreateTable).Columns[1]
		if column.Name.Name != odd.Name || column.Comment != odd.Doc {
			t.Errorf("dialect %v reads %+v", d, column)
		}
	}
	details := inspect.Details(b.Table())
	for _, want := range [][2]string{
		{"Name", "lake.db.t"}, {"Location", b.Folder}, {"Provider", "iceberg"}, {"Partitioning", "days(`a``b.c`)"},
		{"Sort Order", "`select` DESC NULLS LAST"}, {"Table Properties", "[format-version=2,owner=me]"},
	} {
		if !slices.Contains(details, want) {
			t.Errorf("%q lacks %q", details, want)
		}
	}
}
