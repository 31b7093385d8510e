package maintain

import (
	"context"
	"slices"

	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/iceberg/write"
	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/parallel"
)

// Neighbours returns a catalog's committed tables, but for one name, that may have files in t's folders: those nested
// in them or around them, and those that were registered from the same metadata.
func Neighbours(
	ctx context.Context, catalog metastore.Store, t *table.Table, except metastore.Name,
) ([]*table.Table, error) {
	names, err := tableNames(ctx, catalog)
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name metastore.Name) bool { return name == except })
	found := make([]*table.Table, len(names))
	err = parallel.Each(ctx, names, parallel.Requests, func(ctx context.Context, i int, name metastore.Name) error {
		pointer, err := catalog.Load(ctx, name)
		if err != nil || pointer.View {
			return unlessOutOfSight(err)
		}
		other, err := t.Loader().Open(ctx, name.String(), pointer.Location)
		switch {
		case err == nil && (hasFolderIn(other, t) || hasFolderIn(t, other)):
			found[i] = other
		case err != nil && (inOwnFolder(t, pointer.Location) || ctx.Err() != nil):
			return err // whereas a broken table elsewhere must not stop all maintenance
		}
		return nil
	})
	return slices.DeleteFunc(found, func(other *table.Table) bool { return other == nil }), err
}

func hasFolderIn(inner, outer *table.Table) bool {
	return inOwnFolder(outer, inner.Metadata.Location()) || inOwnFolder(outer, write.DataFolder(inner.Metadata))
}

func tableNames(ctx context.Context, catalog metastore.Store) (names []metastore.Name, err error) {
	schemas, err := catalog.ListSchemas(ctx)
	if err != nil {
		return nil, err
	}
	for _, schema := range schemas {
		entries, err := catalog.List(ctx, schema)
		if err := unlessOutOfSight(err); err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !entry.View {
				names = append(names, entry.Name)
			}
		}
	}
	return names, nil
}

// unlessOutOfSight excuses a name that was dropped since it was listed, or that the catalog does not show to us.
func unlessOutOfSight(err error) error {
	codes := []sqlerr.Code{sqlerr.UndefinedTable, sqlerr.InvalidSchemaName, sqlerr.InsufficientPrivilege}
	if slices.ContainsFunc(codes, func(code sqlerr.Code) bool { return sqlerr.Is(err, code) }) {
		return nil
	}
	return err
}
