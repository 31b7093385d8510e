package table

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/catalog/iceberg/transform"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/parallel"
	"github.com/tarn-sql/tarn/storage/prune"
)

// Entry is a live data or delete file.
type Entry struct {
	File           iceberg.DataFile
	SpecID         int
	SequenceNumber int64 // of its data, which a compaction may keep
	SnapshotID     int64 // that added it
	Partition      []types.Value

	partitioning *partitioning
	metrics      *liveFile
}

// Task is a data file to read.
type Task struct {
	Entry
	// Deletes has the delete files that may remove rows from it. Tasks share these lists.
	Deletes []*Entry
}

// pinnedManifest keeps a manifest's files for a version, whatever the loader's cache evicts.
type pinnedManifest struct {
	iceberg.ManifestFile
	live lazy[[]liveFile]
}

// Files returns the data files that may have a row which satisfies a filter on the version's columns.
func (v *Version) Files(ctx context.Context, filter prune.Predicate) ([]Task, error) {
	entries, err := v.Entries(ctx, filter)
	if err != nil {
		return nil, err
	}
	var tasks []Task
	var deletes []*Entry
	for _, entry := range entries {
		if entry.File.ContentType() == iceberg.EntryContentData {
			tasks = append(tasks, Task{Entry: *entry})
		} else {
			deletes = append(deletes, entry)
		}
	}
	assignDeletes(tasks, deletes)
	return tasks, nil
}

// Entries returns the data files that Files does, and the delete files of the partitions that the filter allows.
// Older files come first, so that rows tend to be read in the order in which they were written.
func (v *Version) Entries(ctx context.Context, filter prune.Predicate) ([]*Entry, error) {
	manifests, err := v.pinnedManifests(ctx)
	if err != nil {
		return nil, err
	}
	matching, err := parallel.Map(ctx, manifests, parallel.Requests, func(ctx context.Context, manifest *pinnedManifest) ([]*Entry, error) {
		return v.matchingEntries(ctx, manifest, filter)
	})
	if err != nil {
		return nil, err
	}
	slices.Reverse(matching) // writers list new manifests first
	entries := slices.Concat(matching...)
	slices.SortStableFunc(entries, bySequenceNumber)
	return entries, nil
}

func (v *Version) pinnedManifests(ctx context.Context) ([]*pinnedManifest, error) {
	return v.manifests.get(ctx, func() (pinned []*pinnedManifest, err error) {
		manifests, err := v.Table.loader.Manifests(ctx, v.Snapshot)
		for _, manifest := range manifests {
			if err == nil && (manifest.HasAddedFiles() || manifest.HasExistingFiles()) {
				pinned = append(pinned, &pinnedManifest{ManifestFile: manifest})
			}
		}
		return pinned, err
	})
}

func (v *Version) matchingEntries(ctx context.Context, m *pinnedManifest, filter prune.Predicate) ([]*Entry, error) {
	specID := int(m.PartitionSpecID())
	p, err := v.partitioning(specID)
	if err != nil {
		return nil, fmt.Errorf("manifest %q: %w", m.FilePath(), err)
	}
	projected := transform.Project(filter, p.transforms)
	if !p.mayMatchManifest(projected, m.ManifestFile) {
		return nil, nil
	}
	files, err := m.live.get(ctx, func() ([]liveFile, error) {
		manifest, err := v.Table.loader.manifest(ctx, m.ManifestFile)
		return manifest.live, err
	})
	if err != nil {
		return nil, err
	}
	var entries []*Entry
	for i, file := range files {
		entry := &Entry{
			File: file.DataFile(), SpecID: specID, SequenceNumber: file.SequenceNum(), SnapshotID: file.SnapshotID(),
			partitioning: p, metrics: &files[i],
		}
		if entry.Partition, err = p.values(file); err != nil {
			return nil, fmt.Errorf("file %q in manifest %q: %w", entry.File.FilePath(), m.FilePath(), err)
		}
		if v.mayMatch(entry, filter, projected) {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func (v *Version) mayMatch(entry *Entry, filter, projected prune.Predicate) bool {
	if !projected.MayMatch(func(i int) prune.Bounds { return prune.Exactly(entry.Partition[i]) }) {
		return false
	}
	// A delete file's bounds may cover columns that take no part in the deletion.
	return entry.File.ContentType() != iceberg.EntryContentData ||
		filter.MayMatch(func(column int) prune.Bounds { return v.columnBounds(entry, column) })
}

// renumber turns a filter on a request's columns into one on the source's.
func renumber(filter prune.Predicate, columns []int) prune.Predicate {
	if filter.Op != prune.And && filter.Op != prune.Or {
		filter.Column = columns[filter.Column]
	}
	filter.Operands = slices.Clone(filter.Operands)
	for i, operand := range filter.Operands {
		filter.Operands[i] = renumber(operand, columns)
	}
	return filter
}
