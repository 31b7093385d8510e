package engine

import (
	"maps"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/server/internal/ddl"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

func (st *statement) alterView(name metastore.Name, actions []ast.AlterAction) error {
	if pointer, _ := st.transaction.Lookup(st.ctx, name); !pointer.View {
		return sqlerr.New(sqlerr.WrongObjectType, "%q is not a view", name).WithHint("Use ALTER TABLE.")
	}
	if len(actions) > 1 {
		return sqlerr.Unsupported("several changes in one ALTER VIEW")
	}
	switch a := actions[0].(type) {
	case *ast.RenameTable:
		return st.rename(name, a.To)
	case *ast.SetProperties:
		given, err := st.viewProperties(a.Properties)
		if err != nil {
			return err
		}
		return st.editView(name, func(properties map[string]string) error {
			maps.Copy(properties, given)
			return nil
		})
	case *ast.UnsetProperties:
		return st.editView(name, func(properties map[string]string) error {
			for _, key := range a.Keys {
				if _, set := properties[key]; !set && !a.IfExists {
					return ddl.NoProperty(key, properties)
				}
				delete(properties, key)
			}
			return nil
		})
	}
	return sqlerr.Unsupported("changing more of a view than its name or properties").WithHint("Use CREATE OR REPLACE VIEW.")
}

func (st *statement) commentView(name metastore.Name, text string) error {
	return st.editView(name, func(properties map[string]string) error {
		properties[ddl.CommentProperty] = text
		if text == "" {
			delete(properties, ddl.CommentProperty)
		}
		return nil
	})
}

// editView replaces a view by one that differs in its properties.
func (st *statement) editView(name metastore.Name, edit func(properties map[string]string) error) error {
	definition, err := st.readView(name)
	if err != nil {
		return err
	}
	properties := map[string]string{}
	maps.Copy(properties, definition.Properties)
	if err := edit(properties); err != nil {
		return err
	}
	definition.Properties = properties
	return st.putView(name, ast.CreateOrReplace, definition)
}
