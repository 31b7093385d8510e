package table

import (
	"context"

	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/sql/stats"
	"github.com/tarn-sql/tarn/storage/prune"
)

// maxMeasuredFiles is the size of table beyond which reading every manifest, to estimate a query that may need only
// one of them, costs more than the estimate gains.
const maxMeasuredFiles = 10_000

// Statistics implements scan.Source. Of a table with very many files it gives only the rows.
func (v *Version) Statistics(ctx context.Context) (stats.Table, error) {
	manifests, err := v.pinnedManifests(ctx)
	if err != nil {
		return stats.Table{}, err
	}
	if listed, files := countListed(manifests); files > maxMeasuredFiles {
		return listed, nil
	}
	tasks, err := v.Files(ctx, prune.Predicate{})
	if err != nil {
		return stats.Table{}, err
	}
	measured := countRows(tasks, nil)
	for column := range v.stored {
		boundsOf := func(i int) prune.Bounds { return v.columnBounds(&tasks[i].Entry, column) }
		measured.Columns = append(measured.Columns, prune.Enclose(len(tasks), boundsOf))
	}
	return measured, nil
}

// countListed counts from the manifest list alone. It finds no files if the list leaves a count out.
func countListed(manifests []*pinnedManifest) (counted stats.Table, files int64) {
	counted.Exact = true
	for _, m := range manifests {
		switch {
		case m.ManifestContent() != iceberg.ManifestContentData:
			counted.Exact = false
		case m.AddedRows() < 0 || m.ExistingRows() < 0:
			return stats.Table{}, 0
		default:
			counted.Rows += m.AddedRows() + m.ExistingRows()
			files += int64(m.AddedDataFiles()) + int64(m.ExistingDataFiles())
		}
	}
	return counted, files
}

// countRows subtracts no deletes: they may overlap, or name files that are gone.
func countRows(tasks []Task, alsoDeleted Positions) stats.Table {
	counted := stats.Table{Exact: true}
	for _, task := range tasks {
		counted.Rows += task.File.Count()
		counted.Exact = counted.Exact && len(task.Deletes) == 0 && alsoDeleted[task.File.FilePath()] == nil
	}
	return counted
}
