package pgcatalog

import (
	_ "embed" // for the definitions
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/sql/types"
)

// A definition is a relation's name, oid, "table" or "view", and columns, and goes on in indented lines. A column is
// name:type, or only a name if it is like the next. A type ends in ! if it is NOT NULL. "=other" stands for the
// columns of an earlier relation.
var (
	//go:embed pg_catalog.txt
	systemDefinitions string
	//go:embed information_schema.txt
	informationDefinitions string
)

// hiddenColumns are those that every table has, and that clients select by name.
var hiddenColumns = []types.Field{
	{Name: "tableoid", Type: types.OID, NotNull: true, Hidden: true},
	{Name: "xmin", Type: types.XID, NotNull: true, Hidden: true},
}

// formerColumns are those that PostgreSQL has renamed or removed, and that older clients select whatever the version.
var formerColumns = map[string][]types.Field{
	"pg_database":  {{Name: "daticulocale", Type: types.Text, Hidden: true}},
	"pg_collation": {{Name: "colliculocale", Type: types.Text, Hidden: true}},
}

// Definition is one of the system catalogs.
type Definition struct{ *relation }

// Find returns the definition of a name in lower case.
func Find(schema, name string) (Definition, bool) {
	if !IsSystem(schema) {
		return Definition{}, false
	}
	r := systemRelations().byName[metastore.Name{Schema: schema, Table: name}]
	return Definition{r}, r != nil
}

// IsSystem reports whether a schema is one of the two that hold the system catalogs.
func IsSystem(schema string) bool { return schema == SystemSchema || schema == InformationSchema }

// List returns the catalogs in one of the two schemas.
func List(schema string) (entries []metastore.Entry) {
	for _, r := range systemRelations().all {
		if r.name.Schema == schema {
			entries = append(entries, metastore.Entry{Name: r.name, View: r.view})
		}
	}
	return entries
}

// Name returns the relation's qualified name.
func (d Definition) Name() metastore.Name { return d.name }

var systemRelations = sync.OnceValue(func() *listing {
	defined := newListing()
	define(defined, SystemSchema, systemDefinitions)
	define(defined, InformationSchema, informationDefinitions)
	return defined
})

func define(defined *listing, schema, text string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\n ", " ")) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		r := &relation{name: metastore.Name{Schema: schema, Table: words[0]}, view: words[2] == "view", schema: fixedSchemas[schema]}
		r.oid, _ = strconv.ParseInt(words[1], 10, 64) // the tests compare each with PostgreSQL's
		if other, same := strings.CutPrefix(words[3], "="); same {
			r.details.Store(defined.byName[metastore.Name{Schema: schema, Table: other}].details.Load())
		} else {
			r.details.Store(&details{columns: defineColumns(words[3:]), rows: unknown})
		}
		defined.add(r)
	}
}

func defineColumns(words []string) []types.Field {
	columns := make([]types.Field, len(words))
	var column types.Field
	for i, word := range slices.Backward(words) {
		name, typeName, typed := strings.Cut(word, ":")
		column.Name = name
		if typed {
			typeName, column.NotNull = strings.CutSuffix(typeName, "!")
			element, isArray := strings.CutSuffix(typeName, "[]")
			column.Type = typeNamed(element).Holder
			if isArray {
				column.Type = types.List(column.Type)
			}
		}
		columns[i] = column
	}
	return columns
}
