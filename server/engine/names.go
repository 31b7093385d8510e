package engine

import (
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/server/internal/pgcatalog"
	"github.com/tarn-sql/tarn/server/internal/setting"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// maxNameBytes is the width of the name columns of Iceberg's JDBC catalog.
const maxNameBytes = 255

func (st *statement) isCatalog(ident ast.Ident) bool {
	return strings.EqualFold(ident.Name, st.engine.config.CatalogName)
}

func (st *statement) currentSchema() string {
	if len(st.settings.SearchPath) == 0 {
		return setting.DefaultSchema
	}
	return st.settings.SearchPath[0]
}

// schemaName returns [catalog.]schema as the catalog stores it. The levels of a nested schema are joined by dots.
func (st *statement) schemaName(name ast.Name) string {
	if len(name) > 1 && st.isCatalog(name[0]) {
		name = name[1:]
	}
	return strings.ToLower(name.String())
}

// newName returns the name under which [[catalog.]schema.]table is created.
func (st *statement) newName(name ast.Name) (metastore.Name, error) {
	created := metastore.Name{Schema: st.currentSchema(), Table: strings.ToLower(name.Last().Name)}
	if len(name) > 1 {
		created.Schema = st.schemaName(name[:len(name)-1])
	}
	if pgcatalog.IsSystem(created.Schema) {
		return created, onlyQueried(name)
	}
	if len(created.Table) > maxNameBytes || strings.Contains(created.Table, "$") {
		return created, sqlerr.New(sqlerr.InvalidName, "a table's name must have no $ and at most %d bytes", maxNameBytes).
			At(name.Last().Pos)
	}
	return created, nil
}

// existingName returns the stored name of a table or a persistent view, or sqlerr.UndefinedTable.
func (st *statement) existingName(name ast.Name) (metastore.Name, metastore.Pointer, error) {
	if st.isSystem(name) {
		return metastore.Name{}, metastore.Pointer{}, onlyQueried(name)
	}
	return st.lookup(name, st.searchPath())
}

func (st *statement) lookup(name ast.Name, schemas []string) (metastore.Name, metastore.Pointer, error) {
	if len(name) > 1 {
		schemas = []string{st.schemaName(name[:len(name)-1])}
	}
	wanted := name.Last().Name
	for _, schema := range schemas {
		found := metastore.Name{Schema: schema, Table: strings.ToLower(wanted)}
		if pointer, err := st.transaction.Lookup(st.ctx, found); !sqlerr.Is(err, sqlerr.UndefinedTable) {
			return found, pointer, err
		}
	}
	// Spark keeps the case of a table's name, so the listing may yet have it.
	var known []string
	for _, schema := range schemas {
		entries, err := st.transaction.List(st.ctx, schema)
		if err != nil && !sqlerr.Is(err, sqlerr.InvalidSchemaName) {
			return metastore.Name{}, metastore.Pointer{}, err
		}
		for _, entry := range entries {
			known = append(known, entry.Name.Table)
			if strings.EqualFold(entry.Name.Table, wanted) {
				pointer, err := st.transaction.Lookup(st.ctx, entry.Name)
				return entry.Name, pointer, err
			}
		}
	}
	return metastore.Name{}, metastore.Pointer{}, st.undefinedTable(name, known)
}

func (st *statement) undefinedTable(name ast.Name, known []string) error {
	err := sqlerr.New(sqlerr.UndefinedTable, "relation %q does not exist", name).At(name[0].Pos)
	if len(name) == 1 {
		for view := range st.session.views {
			known = append(known, view)
		}
	}
	slices.Sort(known)
	if err = err.Suggesting(name.Last().Name, known); err.Hint != "" {
		return err
	}
	const searchedSchemas = 32
	schemas, listErr := st.transaction.Schemas(st.ctx) // only for a hint
	if len(name) > 1 && listErr == nil {
		if schema := st.schemaName(name[:len(name)-1]); !slices.Contains(schemas, schema) && !pgcatalog.IsSystem(schema) {
			return err.WithHint("There is no schema %q. SHOW SCHEMAS lists those that exist.", schema)
		}
	}
	for _, schema := range schemas[:min(len(schemas), searchedSchemas)] {
		elsewhere := metastore.Name{Schema: schema, Table: strings.ToLower(name.Last().Name)}
		if _, loadErr := st.engine.lake.Pointers.Load(st.ctx, elsewhere); loadErr == nil && len(name) == 1 {
			return err.WithHint("Did you mean %q?", elsewhere)
		}
	}
	return err
}
