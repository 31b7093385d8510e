package engine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tarn-sql/tarn/catalog/iceberg/inspect"
	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/binder"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// resolver finds tables for the binder, in a statement or in one of the views that it uses.
type resolver struct {
	*statement
	searchPath []string
	views      map[string]*temporaryView
}

// Relation implements binder.Catalog.
func (r *resolver) Relation(name ast.Name, version types.Value) (binder.Relation, error) {
	first := strings.ToLower(name[0].Name)
	if key := temporaryKey(name); r.views[key] != nil {
		if !version.IsNull() {
			return binder.Relation{}, noVersions(name)
		}
		return r.temporaryView(key, r.views[key])
	}
	if len(name) == 2 && name[1].Quoted && strings.ContainsAny(name[1].Name, "/.") && isPathFormat(first) {
		source, err := r.formatPath(first, name[1].Name, version)
		return binder.Relation{Table: source}, err
	}
	if system, ok := r.findSystem(name); ok {
		return r.systemRelation(system, version)
	}
	stored, selector, err := r.splitSelector(name)
	if err != nil {
		return binder.Relation{}, err
	}
	found := binder.Relation{Path: []string{r.engine.config.CatalogName, stored.Schema, stored.Table}}
	pointer, err := r.transaction.Lookup(r.ctx, stored)
	if err != nil {
		return found, err
	}
	if pointer.View {
		if selector != "" || !version.IsNull() {
			return found, noVersions(name)
		}
		found.View, err = r.persistentView(stored)
		return found, err
	}
	t, err := r.transaction.Table(r.ctx, stored)
	if err != nil {
		return found, err
	}
	if isMetadataTable(selector) {
		found.Path[2] = name.Last().Name
	}
	found.Table, err = r.selected(t, selector, version)
	return found, err
}

func noVersions(name ast.Name) error {
	return sqlerr.New(sqlerr.WrongObjectType, "%q is a view, which has no snapshots", name)
}

// selectorPrefixes are how Spark names a version after a table's name, as in trips.branch_audit.
var selectorPrefixes = []string{"branch_", "tag_", "snapshot_id_", "at_timestamp_"}

func isMetadataTable(selector string) bool {
	return slices.Contains(inspect.Names(), strings.ToLower(selector))
}

// splitSelector finds the table of a name that may go on to select a metadata table or a version:
// "trips$files", trips.files or trips.branch_audit.
func (r *resolver) splitSelector(name ast.Name) (stored metastore.Name, selector string, err error) {
	last := name.Last()
	if base, suffix, ok := strings.Cut(last.Name, "$"); ok {
		if !isMetadataTable(suffix) {
			return stored, "", sqlerr.New(sqlerr.UndefinedTable, "there is no metadata table %q", suffix).
				WithHint("The metadata tables are %s.", strings.Join(inspect.Names(), ", "))
		}
		last.Name = base
		stored, _, err = r.lookup(append(slices.Clone(name[:len(name)-1]), last), r.searchPath)
		return stored, suffix, err
	}
	stored, _, err = r.lookup(name, r.searchPath)
	selects := isMetadataTable(last.Name) || slices.ContainsFunc(selectorPrefixes, func(prefix string) bool {
		return strings.HasPrefix(last.Name, prefix) && last.Name != prefix
	})
	if sqlerr.Is(err, sqlerr.UndefinedTable) && len(name) > 1 && selects {
		stored, _, err = r.lookup(name[:len(name)-1], r.searchPath)
		selector = last.Name
	}
	return stored, selector, err
}

// selected returns what a selector or a time travel clause picks of a table.
func (r *resolver) selected(t *table.Table, selector string, version types.Value) (plan.Table, error) {
	if selector == "" {
		return r.version(t, version)
	}
	if !version.IsNull() && !inspect.IsVersioned(selector) {
		return nil, sqlerr.Unsupported("time travel on %q", selector)
	}
	if isMetadataTable(selector) {
		inspected, err := r.version(t, version)
		if err != nil {
			return nil, err
		}
		return inspect.Table(r.ctx, inspected, selector)
	}
	if millis, ok := strings.CutPrefix(selector, "at_timestamp_"); ok {
		at, err := strconv.ParseInt(millis, 10, 53)
		if err != nil {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "%q is not a number of milliseconds", millis)
		}
		return t.AtTime(at * 1000)
	}
	if digits, ok := strings.CutPrefix(selector, "snapshot_id_"); ok {
		id, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "%q is not the id of a snapshot", digits)
		}
		return t.AtSnapshot(id)
	}
	_, ref, _ := strings.Cut(selector, "_")
	return t.AtRef(ref)
}

// version returns a table as of a time, a snapshot id or a ref's name, or as it is now if that is NULL.
func (st *statement) version(t *table.Table, version types.Value) (v *table.Version, err error) {
	switch {
	case version.IsNull():
		if st.versions[t] == nil {
			st.versions[t], err = t.Current()
		}
		return st.versions[t], err
	case version.Type.Kind == types.KindTimestampTZ:
		return t.AtTime(version.Int())
	case version.Type.IsInteger():
		return t.AtSnapshot(version.Int())
	case version.Type.Kind != types.KindText:
		return nil, sqlerr.New(sqlerr.DatatypeMismatch, "a version is a snapshot id or the name of a branch or tag, not %s", version)
	}
	if id, parseErr := strconv.ParseInt(version.Text(), 10, 64); parseErr == nil && t.Metadata.SnapshotByName(version.Text()) == nil {
		return t.AtSnapshot(id)
	}
	return t.AtRef(version.Text())
}
