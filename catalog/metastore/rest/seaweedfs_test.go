package rest_test

import (
	"fmt"
	"testing"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/catalog/metastore/rest"
	"github.com/tarn-sql/tarn/conformance/peers"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/objstore"
)

type swap = metastore.Swap

var (
	a       = metastore.Name{Schema: "s", Table: "a"}
	b       = metastore.Name{Schema: "s", Table: "b"}
	columns = iceberg.NewSchema(0, iceberg.NestedField{ID: 1, Name: "x", Type: iceberg.PrimitiveTypes.Int32})
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shown prints a result, or the SQLSTATE of its error.
func shown[T any](result T, err error) string {
	if err != nil {
		return string(sqlerr.From(err).Code)
	}
	return fmt.Sprint(result)
}

func outcome(err error) string { return shown("ok", err) }

func want(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func open(t *testing.T, config rest.Config) metastore.Store {
	t.Helper()
	store, err := rest.Open(t.Context(), config)
	check(t, err)
	t.Cleanup(func() { check(t, store.Close()) })
	return store
}

func creation(name metastore.Name) swap {
	return swap{Name: name, To: "new", Updates: []table.Update{
		table.NewAddSchemaUpdate(columns), table.NewSetCurrentSchemaUpdate(-1),
	}}
}

func TestSeaweedFS(t *testing.T) {
	store, ctx := open(t, rest.Config{URL: peers.RESTCatalog(t)}), t.Context()
	want(t, outcome(store.Commit(ctx, creation(a))), "3F000")
	want(t, shown(store.List(ctx, "s")), "3F000")
	check(t, store.CreateSchema(ctx, "s", map[string]string{"k": "v"}))
	want(t, outcome(store.CreateSchema(ctx, "s", nil)), "42P06")
	want(t, shown(store.ListSchemas(ctx)), "[s]")
	want(t, shown(store.SchemaProperties(ctx, "s")), "map[k:v]")
	want(t, outcome(store.Commit(ctx, creation(a), creation(b))), "0A000")
	want(t, shown(store.Load(ctx, a)), "42P01")

	check(t, store.Commit(ctx, creation(a)))
	want(t, outcome(store.Commit(ctx, creation(a))), "40001")
	want(t, shown(store.List(ctx, "s")), "[{s.a false }]")
	first, err := store.Load(ctx, a)
	check(t, err)
	change := swap{Name: a, From: first.Location, To: "new", Updates: []table.Update{
		table.NewSetPropertiesUpdate(iceberg.Properties{"owner": "me"}),
	}}
	unmet := change
	unmet.Requirements = []table.Requirement{table.AssertCurrentSchemaID(9)}
	want(t, outcome(store.Commit(ctx, unmet)), "40001")
	check(t, store.Commit(ctx, change))
	want(t, outcome(store.Commit(ctx, change)), "40001")

	second, err := store.Load(ctx, a)
	check(t, err)
	files, err := objstore.NewS3(objstore.S3Config{})
	check(t, err)
	written, err := files.ReadAll(ctx, second.Location)
	check(t, err)
	metadata, err := table.ParseMetadataBytes(written)
	check(t, err)
	want(t, metadata.Properties()["owner"], "me")

	want(t, outcome(store.(metastore.Renamer).Rename(ctx, a, b)), "0A000")
	want(t, outcome(store.DropSchema(ctx, "s")), "2BP01")
	check(t, store.Commit(ctx, swap{Name: a, From: second.Location}))
	check(t, store.DropSchema(ctx, "s"))
	want(t, outcome(store.DropSchema(ctx, "s")), "3F000")
}
