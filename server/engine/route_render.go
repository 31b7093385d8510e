package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/trinosql"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/objstore"
)

// renderForTrino returns the route to Trino. Trino itself runs a plain INSERT, a DELETE, an UPDATE and a MERGE. For other
// writes it computes the rows, since it would lower the case of a new table's columns and clear a replaced one's history.
func (st *statement) renderForTrino(syntax ast.Statement, a action) (r route, err error) {
	renderer := trinosql.Renderer{
		Functions: st.binder.Functions, Evaluator: st.binder.Evaluator, Zone: st.settings.Zone, Locate: st.locateOnTrino,
	}
	if a.writes && st.transaction.explicit {
		return r, errWriteInTransaction
	}
	name := writtenOnTrino(syntax)
	if name == nil {
		r.sql, err = renderer.Query(a.plan)
		return r, err
	}
	if st.transaction.Changed() || len(st.transaction.held) > 0 || st.session.isFollowed(st.ctx) {
		return r, errWriteInTransaction
	}
	t, err := st.findTarget(name)
	if err != nil {
		return r, err
	}
	into, err := st.targetOnTrino(t)
	if err != nil {
		return r, err
	}
	r.target = &t
	if _, inserts := syntax.(*ast.Insert); inserts {
		r.sql, err = renderer.Insert(into, a.plan)
		return r, err
	}
	renderer.Locate = func(source plan.Table) (trinosql.Table, error) {
		if source == plan.Table(t.Version) { // Trino changes the latest snapshot, and its subqueries must see the same
			return into, nil
		}
		return st.locateOnTrino(source)
	}
	switch syntax.(type) {
	case *ast.Delete:
		r.sql, err = renderer.Delete(into, a.plan, mayHaveDeletes(t.Version))
	case *ast.Update:
		r.sql, err = renderer.Update(into, a.plan)
	default:
		r.sql, err = renderer.Merge(into, a.plan)
	}
	return r, err
}

var errWriteInTransaction = trinosql.Refuse("a write inside a transaction")

// writtenOnTrino returns the table that Trino would write for a statement, or nil.
func writtenOnTrino(syntax ast.Statement) ast.Name {
	switch syntax := syntax.(type) {
	case *ast.Insert:
		if !syntax.Overwrite {
			return syntax.Table
		}
	case *ast.Delete:
		return syntax.Table.Name
	case *ast.Update:
		return syntax.Table.Name
	case *ast.Merge:
		return syntax.Table.Name
	}
	return nil
}

func mayHaveDeletes(v *table.Version) bool {
	return v.Snapshot != nil && (v.Snapshot.Summary == nil || v.Snapshot.Summary.Properties["total-delete-files"] != "0")
}

// locateOnTrino pins the snapshot that the statement has bound.
func (st *statement) locateOnTrino(source plan.Table) (trinosql.Table, error) {
	v, stored := source.(*table.Version)
	switch {
	case st.isRawFiles(source):
		return trinosql.Table{}, trinosql.Refuse("reading raw files (%s)", source.Name())
	case !stored:
		return trinosql.Table{}, trinosql.Refuse("reading %s, which is no Iceberg table,", source.Name())
	}
	found, err := st.nameOnTrino(v)
	if found.Empty = v.Snapshot == nil; found.Empty || err != nil {
		return found, err
	}
	then, err := v.Table.AtSnapshot(v.Snapshot.SnapshotID)
	if err != nil {
		return found, err
	}
	found.Snapshot, found.Fields = v.Snapshot.SnapshotID, visible(then.Columns())
	return found, nil
}

func visible(fields []types.Field) []types.Field {
	return slices.DeleteFunc(slices.Clone(fields), func(field types.Field) bool { return field.Hidden })
}

func (st *statement) nameOnTrino(v *table.Version) (trinosql.Table, error) {
	name, published := st.transaction.Published(v.Table)
	config := st.engine.config
	found := trinosql.Table{Catalog: cmp.Or(config.TrinoCatalog, config.CatalogName), Schema: name.Schema, Name: name.Table}
	switch {
	case !published:
		return found, trinosql.Refuse("the table %q, which is temporary, has uncommitted changes or is in no catalog,", v.Name())
	case v.Table.Metadata.Version() > 2:
		return found, trinosql.Refuse("the table %q, which has Iceberg's format %d,", v.Name(), v.Table.Metadata.Version())
	case objstore.IsS3(config.Warehouse) && !objstore.IsS3(v.Table.Metadata.Location()):
		return found, trinosql.Refuse("the table %q, which is in a local folder,", v.Name())
	case hasWidenedDecimal(v):
		return found, trinosql.Refuse("the table %q, in which a decimal was widened past %d digits,",
			v.Name(), decimal.MaxInt64Digits)
	case !isLower(name.String()) || strings.Contains(name.Table, "$"):
		return found, trinosql.Refuse("the table %q, whose name has a capital or a $,", v.Name())
	}
	return found, nil
}

// hasWidenedDecimal reports whether older files may hold a long decimal as an integer, whose bounds Trino takes for corrupt.
func hasWidenedDecimal(v *table.Version) bool {
	for _, column := range v.Columns() {
		if column.Type.Layout() != types.LayoutInt128 {
			continue
		}
		for _, earlier := range v.Table.Metadata.Schemas() {
			was, _ := earlier.FindTypeByID(column.ID)
			if short, ok := was.(iceberg.DecimalType); ok && short.Precision() <= decimal.MaxInt64Digits {
				return true
			}
		}
	}
	return false
}

func isLower(name string) bool { return name == strings.ToLower(name) }

func (st *statement) targetOnTrino(t lake.Target) (trinosql.Table, error) {
	found, err := st.nameOnTrino(t.Version)
	found.Latest, found.Fields = true, t.Fields
	if err != nil {
		return found, err
	}
	metadata := t.Metadata()
	switch {
	case t.Branch != "":
		return found, trinosql.Refuse("writing to a branch")
	case metadata.Version() < 2 || !strings.EqualFold(metadata.Properties().Get("write.format.default", "parquet"), "parquet"):
		return found, trinosql.Refuse("writing to a table that is not in Parquet and Iceberg's format 2")
	}
	spec := metadata.PartitionSpec()
	for _, field := range spec.Fields() {
		if name := sourceName(metadata.CurrentSchema(), field.SourceID()); !isLower(name) || strings.Contains(name, ".") {
			return found, trinosql.Refuse("writing to a table partitioned by %q, which is nested or has a capital,", name)
		}
	}
	return found, nil
}

func sourceName(s *iceberg.Schema, id int) string {
	name, _ := s.FindColumnName(id)
	return name
}
