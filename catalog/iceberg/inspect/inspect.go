// Package inspect shows an Iceberg table's metadata: as tables that SQL can query, and as the text of SHOW and
// DESCRIBE. A metadata table has Spark's columns in Spark's order, and then those that only Trino has.
package inspect

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/scan"
)

// The kinds of file.
const (
	dataFile     = iceberg.EntryContentData
	positionFile = iceberg.EntryContentPosDeletes
	equalityFile = iceberg.EntryContentEqDeletes
)

// tableListers make the metadata tables that are about all of a table, and give each a name.
var tableListers = map[string]func(t *table.Table, name string) *scan.Listing{
	"snapshots":            snapshots,
	"history":              history,
	"metadata_log_entries": metadataLog,
	"refs":                 refs,
	"properties":           properties,
}

// versionLister makes a metadata table that is about one snapshot.
type versionLister func(ctx context.Context, version *table.Version, name string) (*scan.Listing, error)

var versionListers = map[string]versionLister{
	"manifests":    manifests,
	"partitions":   partitions,
	"files":        files(dataFile, positionFile, equalityFile),
	"data_files":   files(dataFile),
	"delete_files": files(positionFile, equalityFile),
}

// Names returns the sorted names of the metadata tables.
func Names() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(tableListers)), maps.Keys(versionListers))))
}

// IsVersioned reports whether a metadata table is about one snapshot.
func IsVersioned(name string) bool { return versionListers[strings.ToLower(name)] != nil }

// Table returns one of a version's metadata tables, by its name in any case.
func Table(ctx context.Context, version *table.Version, name string) (scan.Source, error) {
	name = strings.ToLower(name)
	if list, ok := tableListers[name]; ok {
		return list(version.Table, version.Name()+"."+name), nil
	}
	list, ok := versionListers[name]
	if !ok {
		return nil, sqlerr.New(sqlerr.UndefinedTable, "there is no metadata table %q", name)
	}
	listing, err := list(ctx, version, version.Name()+"."+name)
	if err != nil {
		return nil, err
	}
	return listing, nil
}
