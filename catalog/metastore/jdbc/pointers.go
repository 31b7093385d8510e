package jdbc

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

const whereName = ` WHERE catalog_name = $1 AND table_namespace = $2 AND table_name = $3`

// pointerRow is a pointer and the table that holds it.
type pointerRow struct {
	metastore.Pointer
	holder string
}

// find returns the zero row for a missing name. Other engines cannot see our views, and may give a table the name of
// one. The table then hides the view, so that all engines agree.
func (v session) find(ctx context.Context, name metastore.Name) (row pointerRow, err error) {
	query := `SELECT coalesce(metadata_location, ''), is_view, holder FROM ` + v.pointers() + whereName +
		` ORDER BY holder LIMIT 1`
	err = v.QueryRowContext(ctx, query, v.catalog, name.Schema, name.Table).Scan(&row.Location, &row.View, &row.holder)
	if errors.Is(err, sql.ErrNoRows) {
		return row, nil
	}
	return row, err
}

func (r pointerRow) exists() bool { return r.holder != "" }

func (v session) list(ctx context.Context, schema string) ([]metastore.Entry, error) {
	fields := func(e *metastore.Entry) []any { return []any{&e.Name.Schema, &e.Name.Table, &e.View, &e.Location} }
	entries, err := collect(ctx, v, fields, `SELECT table_namespace, table_name, is_view, coalesce(metadata_location, '') FROM `+
		v.pointers()+` WHERE catalog_name = $1 AND table_namespace = $2 ORDER BY holder`, v.catalog, schema)
	if err == nil && len(entries) == 0 {
		err = v.requireSchema(ctx, schema)
	}
	slices.SortStableFunc(entries, metastore.Entry.Compare)
	return slices.CompactFunc(entries, func(a, b metastore.Entry) bool { return a.Name == b.Name }), err
}

func (s *store) List(ctx context.Context, schema string) ([]metastore.Entry, error) {
	return read(ctx, s, func(ctx context.Context, v session) ([]metastore.Entry, error) { return v.list(ctx, schema) })
}

func (s *store) Load(ctx context.Context, name metastore.Name) (metastore.Pointer, error) {
	row, err := read(ctx, s, func(ctx context.Context, v session) (pointerRow, error) { return v.find(ctx, name) })
	switch {
	case err != nil:
	case !row.exists():
		err = metastore.NoTable(name)
	case row.Location == "":
		err = sqlerr.New(sqlerr.DataCorrupted, "the catalog has no metadata location for %q", name)
	}
	return row.Pointer, err
}

// Snapshot implements metastore.Snapshotter. A table's row comes last, and so hides a view's as it does in find.
func (s *store) Snapshot(ctx context.Context) (map[metastore.Name]metastore.Pointer, error) {
	type named struct {
		metastore.Name
		metastore.Pointer
	}
	rows, err := read(ctx, s, func(ctx context.Context, v session) ([]named, error) {
		fields := func(row *named) []any { return []any{&row.Schema, &row.Table, &row.Location, &row.View} }
		return collect(ctx, v, fields, `SELECT table_namespace, table_name, metadata_location, is_view FROM `+
			v.pointers()+` WHERE catalog_name = $1 AND metadata_location <> '' ORDER BY holder DESC`, v.catalog)
	})
	pointers := make(map[metastore.Name]metastore.Pointer, len(rows))
	for _, row := range rows {
		pointers[row.Name] = row.Pointer
	}
	return pointers, err
}

func (s *store) Commit(ctx context.Context, swaps ...metastore.Swap) error {
	return s.write(ctx, func(ctx context.Context, v session) error {
		createsView := func(swap metastore.Swap) bool { return swap.View && swap.From == "" }
		if !v.views && slices.ContainsFunc(swaps, createsView) {
			if err := v.exec(ctx, createViewTable); err != nil {
				return err
			}
			v.views = true
		}
		for _, swap := range swaps {
			swapped, err := v.swap(ctx, swap)
			if err != nil {
				return err
			}
			if !swapped {
				return metastore.Stale(swap.Name)
			}
		}
		return nil
	})
}

// swap reports false if it lost a race. Other engines do not take our lock, so each statement checks for itself.
func (v session) swap(ctx context.Context, swap metastore.Swap) (bool, error) {
	row, err := v.find(ctx, swap.Name)
	if err != nil || row.exists() == (swap.From == "") {
		return false, err
	}
	if swap.From == "" {
		return v.create(ctx, swap)
	}
	if row.View != swap.View {
		return false, nil
	}
	const wherePointer = whereName + ` AND metadata_location = $4`
	args := []any{v.catalog, swap.Name.Schema, swap.Name.Table, swap.From}
	if swap.To != "" {
		return v.changesRow(ctx, `UPDATE `+row.holder+
			` SET metadata_location = $5, previous_metadata_location = metadata_location`+wherePointer,
			append(args, swap.To)...)
	}
	if dropped, err := v.changesRow(ctx, `DELETE FROM `+row.holder+wherePointer, args...); !dropped {
		return false, err
	}
	return true, v.keepSchema(ctx, swap.Name.Schema)
}

func (v session) create(ctx context.Context, swap metastore.Swap) (bool, error) {
	if swap.To == "" {
		return true, nil
	}
	if err := v.requireSchema(ctx, swap.Name.Schema); err != nil {
		return false, err
	}
	const columns = ` (catalog_name, table_namespace, table_name, metadata_location`
	into := `iceberg_tables` + columns + `) VALUES ($1, $2, $3, $4)`
	switch {
	case swap.View:
		into = `tarn_views` + columns + `) VALUES ($1, $2, $3, $4)`
	case v.typed:
		into = `iceberg_tables` + columns + `, iceberg_type) VALUES ($1, $2, $3, $4, 'TABLE')`
	}
	return v.changesRow(ctx, `INSERT INTO `+into+` ON CONFLICT DO NOTHING`,
		v.catalog, swap.Name.Schema, swap.Name.Table, swap.To)
}
