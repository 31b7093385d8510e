package engine

import (
	"slices"

	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// searchPath returns the schemas in which the session looks for a table: its temporary one first, unless the setting
// gives that a place.
func (st *statement) searchPath() []string {
	if path := st.settings.SearchPath; !st.session.catalog.InUse() || slices.Contains(path, lake.TemporarySchema) {
		return path
	}
	return append([]string{lake.TemporarySchema}, st.settings.SearchPath...)
}

// newTableName is newName for a table, which may be temporary.
func (st *statement) newTableName(syntax *ast.CreateTable) (metastore.Name, error) {
	name, err := st.newName(syntax.Name)
	if err != nil || !syntax.Temporary {
		return name, err
	}
	if len(syntax.Name) > 1 && name.Schema != lake.TemporarySchema {
		return name, sqlerr.New(sqlerr.InvalidTableDefinition, "cannot create temporary relation in non-temporary schema").
			At(syntax.Name[0].Pos)
	}
	name.Schema = lake.TemporarySchema
	return name, nil
}

// discard has nothing to do for PLANS and SEQUENCES, since no plan is cached and there are no sequences.
func (st *statement) discard(syntax *ast.Discard) action {
	return command("DISCARD "+syntax.What, func() error {
		s := st.session
		switch syntax.What {
		case "ALL":
			if st.transaction.explicit {
				return sqlerr.New(sqlerr.ActiveSQLTransaction, "DISCARD ALL cannot run inside a transaction block")
			}
			s.closePortals(everyPortal)
			s.deallocateAll()
			st.resetAll()
			return st.dropTemporary()
		case "TEMP":
			return st.dropTemporary()
		}
		return nil
	})
}

func (st *statement) dropTemporary() error {
	st.session.views = nil
	if !st.session.catalog.InUse() {
		return nil
	}
	entries, err := st.transaction.List(st.ctx, lake.TemporarySchema)
	for _, entry := range entries {
		if err := st.transaction.Drop(st.ctx, entry.Name); err != nil {
			return err
		}
	}
	return err
}
