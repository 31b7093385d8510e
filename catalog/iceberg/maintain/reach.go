// Package maintain keeps Iceberg tables in order: it moves branches, expires snapshots, removes files that nothing
// uses, chooses files to compact and adds files by reference. It knows no syntax.
package maintain

import (
	"context"
	"slices"
	"sync"

	"github.com/apache/iceberg-go"
	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/parallel"
)

// Kind is what a file is to its table.
type Kind uint8

// The kinds, in the order in which they are removed: a file goes before whatever names it.
const (
	DataFile Kind = iota
	PositionDeleteFile
	EqualityDeleteFile
	Manifest
	ManifestList
	StatisticsFile
	MetadataFile
	Orphan
)

var contentKinds = map[iceberg.ManifestEntryContent]Kind{
	iceberg.EntryContentData:       DataFile,
	iceberg.EntryContentPosDeletes: PositionDeleteFile,
	iceberg.EntryContentEqDeletes:  EqualityDeleteFile,
}

// File is a file in a store.
type File struct {
	Path string
	Kind Kind
}

// reach collects the files that tables use.
type reach struct {
	// lenient passes over missing manifests, which is safe only for finding what to remove, never what to keep.
	lenient bool

	mutex sync.Mutex
	files map[string]File // by canonical path
}

func newReach() *reach { return &reach{files: map[string]File{}} }

// add reports whether the file is new to r.
func (r *reach) add(path string, kind Kind) bool {
	key := objstore.Canonical(path)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, known := r.files[key]; known || path == "" {
		return false
	}
	r.files[key] = File{Path: path, Kind: kind}
	return true
}

func (r *reach) has(path string) bool {
	_, known := r.files[objstore.Canonical(path)]
	return known
}

// addTables adds all that the tables use.
func (r *reach) addTables(ctx context.Context, tables ...*table.Table) error {
	for _, t := range tables {
		r.add(t.Location, MetadataFile)
		for previous := range t.Metadata.PreviousFiles() {
			r.add(previous.MetadataFile, MetadataFile)
		}
		if err := r.addSnapshots(ctx, t, t.Metadata.Snapshots()); err != nil {
			return err
		}
	}
	return nil
}

// addSnapshots adds what some of t's snapshots use. It reads a manifest once, however many of them share it.
func (r *reach) addSnapshots(ctx context.Context, t *table.Table, snapshots []icebergtable.Snapshot) error {
	r.addStatistics(t, snapshots)
	var unread []iceberg.ManifestFile
	var mutex sync.Mutex
	err := parallel.Each(ctx, snapshots, parallel.Requests, func(ctx context.Context, _ int, snapshot icebergtable.Snapshot) error {
		r.add(snapshot.ManifestList, ManifestList)
		manifests, err := t.Loader().Manifests(ctx, &snapshot)
		if err != nil {
			return r.excuse(err)
		}
		mutex.Lock()
		defer mutex.Unlock()
		for _, manifest := range manifests {
			if r.add(manifest.FilePath(), Manifest) {
				unread = append(unread, manifest)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return parallel.Each(ctx, unread, parallel.Requests, func(ctx context.Context, _ int, manifest iceberg.ManifestFile) error {
		entries, err := t.Loader().Entries(ctx, manifest)
		for _, entry := range entries {
			if entry.Status() != iceberg.EntryStatusDELETED {
				r.add(entry.DataFile().FilePath(), contentKinds[entry.DataFile().ContentType()])
			}
		}
		return r.excuse(err)
	})
}

func (r *reach) addStatistics(t *table.Table, snapshots []icebergtable.Snapshot) {
	add := func(path string, snapshotID int64) {
		if slices.ContainsFunc(snapshots, func(s icebergtable.Snapshot) bool { return s.SnapshotID == snapshotID }) {
			r.add(path, StatisticsFile)
		}
	}
	for file := range t.Metadata.Statistics() {
		add(file.StatisticsPath, file.SnapshotID)
	}
	for file := range t.Metadata.PartitionStatistics() {
		add(file.StatisticsPath, file.SnapshotID)
	}
}

func (r *reach) excuse(err error) error {
	if r.lenient && sqlerr.Is(err, sqlerr.UndefinedFile) {
		return nil
	}
	return err
}
