package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/schema"
	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/server/engine"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

const parallelLoads = 4

// totals is what a snapshot's summary says of the whole table, so no manifest is read. Any may be unknown.
type totals struct {
	Rows, DataFiles, DeleteFiles, Bytes int64
}

// Inexact reports whether Rows may be off: deletes are counted even if they repeat, or their data file is gone.
func (t totals) Inexact() bool { return t.DeleteFiles > 0 && t.Rows != unknown }

// figure returns a number of a snapshot's summary, or otherwise.
func figure(s *icebergtable.Snapshot, key string, otherwise int64) int64 {
	if s.Summary != nil {
		if n, err := strconv.ParseInt(s.Summary.Properties[key], 10, 64); err == nil && n >= 0 {
			return n
		}
	}
	return otherwise
}

func totalsOf(s *icebergtable.Snapshot) totals {
	if s == nil {
		return totals{}
	}
	t := totals{
		Rows: figure(s, "total-records", unknown), Bytes: figure(s, "total-files-size", unknown),
		DataFiles: figure(s, "total-data-files", unknown), DeleteFiles: figure(s, "total-delete-files", unknown),
	}
	if t.Rows != unknown {
		t.Rows = max(t.Rows-figure(s, "total-position-deletes", 0), 0)
	}
	return t
}

// metadata reads a table's one metadata file. An entry may lack its location.
func (s *server) metadata(ctx context.Context, entry metastore.Entry) (_ icebergtable.Metadata, err error) {
	if err := s.loading.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.loading.Release(1)
	defer sqlerr.Recover(&err)
	lake := s.Engine.Lake()
	if entry.Location == "" {
		pointer, err := lake.Pointers.Load(ctx, entry.Name)
		if err != nil {
			return nil, err
		}
		entry.Location = pointer.Location
		if pointer.View {
			return nil, metastore.NoTable(entry.Name)
		}
	}
	return lake.Loader.Metadata(ctx, entry.Location)
}

type tableList struct {
	Search   string
	Tables   []tableRow
	Pager    pager
	Problems []string // of the schemas that could not be listed
}

type tableRow struct {
	metastore.Entry
	Totals    totals
	Snapshots int
	Updated   time.Time
	Problem   string
}

// tables lists every name, and reads the metadata of just those on the page.
func (s *server) tables(r *http.Request, _ engine.Client) (view, error) {
	ctx, catalog := r.Context(), s.Engine.Lake().Pointers
	schemas, err := catalog.ListSchemas(ctx)
	if err != nil {
		return view{}, err
	}
	list := tableList{Search: r.URL.Query().Get("search")}
	wanted := strings.ToLower(list.Search)
	var rows []tableRow
	for _, name := range schemas {
		entries, err := catalog.List(ctx, name)
		if err != nil {
			list.Problems = append(list.Problems, fmt.Sprintf("The schema %s cannot be listed: %s", name, err))
		}
		for _, entry := range entries {
			if strings.Contains(strings.ToLower(entry.Name.String()), wanted) {
				rows = append(rows, tableRow{Entry: entry})
			}
		}
	}
	list.Tables, list.Pager = pageOf(r, rows)
	var loads sync.WaitGroup
	for i := range list.Tables {
		if row := &list.Tables[i]; !row.View {
			loads.Go(func() { s.fillRow(ctx, row) })
		}
	}
	loads.Wait()
	return view{Title: "Tables", Section: "tables", Body: list}, nil
}

func (s *server) fillRow(ctx context.Context, row *tableRow) {
	metadata, err := s.metadata(ctx, row.Entry)
	if err != nil {
		row.Problem = err.Error()
		return
	}
	row.Totals, row.Snapshots = totalsOf(metadata.CurrentSnapshot()), len(metadata.Snapshots())
	row.Updated = time.UnixMilli(metadata.LastUpdatedMillis())
}

type tableDetail struct {
	Name         metastore.Name
	Location     string
	Format       int
	Totals       totals
	Columns      []types.Field
	Partitioning []string
	Snapshots    []snapshotRow
	Pager        pager
	LargestBytes int64
}

type snapshotRow struct {
	ID                       int64
	Committed                time.Time
	Operation                icebergtable.Operation
	Refs                     []string
	AddedFiles, RemovedFiles int64
	Totals                   totals
}

func (s *server) table(r *http.Request, _ engine.Client) (view, error) {
	name := metastore.Name{Schema: r.URL.Query().Get("schema"), Table: r.URL.Query().Get("name")}
	metadata, err := s.metadata(r.Context(), metastore.Entry{Name: name})
	if err != nil {
		return view{}, err
	}
	detail := tableDetail{
		Name: name, Location: metadata.Location(), Format: metadata.Version(), Totals: totalsOf(metadata.CurrentSnapshot()),
	}
	for _, field := range metadata.CurrentSchema().Fields() {
		detail.Columns = append(detail.Columns, schema.Field(field))
	}
	spec := metadata.PartitionSpec()
	for i := range spec.NumFields() {
		detail.Partitioning = append(detail.Partitioning, spec.Field(i).Name)
	}
	detail.Snapshots, detail.Pager = pageOf(r, historyOf(metadata))
	for _, row := range detail.Snapshots {
		detail.LargestBytes = max(detail.LargestBytes, row.Totals.Bytes)
	}
	return view{Title: name.String(), Section: "tables", Body: detail}, nil
}

// historyOf returns a table's snapshots, from the newest on.
func historyOf(metadata icebergtable.Metadata) (rows []snapshotRow) {
	refs := map[int64][]string{}
	for name, ref := range metadata.Refs() {
		refs[ref.SnapshotID] = append(refs[ref.SnapshotID], name)
	}
	for _, s := range slices.Backward(metadata.Snapshots()) {
		slices.Sort(refs[s.SnapshotID])
		row := snapshotRow{
			ID: s.SnapshotID, Committed: time.UnixMilli(s.TimestampMs), Refs: refs[s.SnapshotID], Totals: totalsOf(&s),
			AddedFiles:   figure(&s, "added-data-files", 0) + figure(&s, "added-delete-files", 0),
			RemovedFiles: figure(&s, "deleted-data-files", 0) + figure(&s, "removed-delete-files", 0),
		}
		if s.Summary != nil {
			row.Operation = s.Summary.Operation
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b snapshotRow) int { return cmp.Compare(b.Committed.UnixMilli(), a.Committed.UnixMilli()) })
	return rows
}
