package commit

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/apache/iceberg-go"
	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/storage/prune"
)

// Snapshot is a change to a table's rows.
type Snapshot struct {
	// Base is the table that the statement read, and wrote its files for.
	Base *table.Table
	// Branch is main if it is empty.
	Branch    string
	Operation icebergtable.Operation
	// Added has data files and delete files.
	Added []iceberg.DataFile
	// Removed has data files. Delete files that then apply to nothing go with them.
	Removed []table.Task
	// Reads, if set, covers the rows of Base on which the change depends. No other writer may have touched those.
	Reads *prune.Predicate
}

// Apply is the Change that adds the snapshot.
func (s Snapshot) Apply(ctx context.Context, draft *Draft) error {
	s.Branch = cmp.Or(s.Branch, icebergtable.MainBranch)
	if err := s.validate(ctx, draft.Table); err != nil {
		return err
	}
	next, err := BeginSnapshot(draft, s.Branch)
	if err != nil {
		return err
	}
	removed, err := s.removedFiles(ctx, next.parent)
	if err != nil {
		return err
	}
	kept, err := next.manifestsWithout(ctx, removed)
	if err != nil {
		return err
	}
	added, err := next.manifestsAdding(ctx, s.Added)
	if err != nil {
		return err
	}
	return next.Finish(ctx, append(added, kept...), summarize(s.Operation, next.parent.Snapshot, s.Added, removed))
}

// Head returns the latest version of a branch. The main branch of a table without snapshots has one too.
func Head(t *table.Table, branch string) (*table.Version, error) {
	if branch == "" || branch == icebergtable.MainBranch {
		return t.Current()
	}
	return t.AtRef(branch)
}

// NextSnapshot is a snapshot whose manifests are being written.
type NextSnapshot struct {
	draft  *Draft
	branch string
	parent *table.Version
	icebergtable.Snapshot
}

// BeginSnapshot starts the snapshot that will follow the head of a branch. Each attempt draws a new id, by which the
// transaction's later changes tell that they no longer follow what they read.
func BeginSnapshot(draft *Draft, branch string) (*NextSnapshot, error) {
	parent, err := Head(draft.Table, branch)
	if err != nil {
		return nil, err
	}
	metadata := draft.Table.Metadata
	n := &NextSnapshot{draft: draft, branch: branch, parent: parent, Snapshot: icebergtable.Snapshot{
		SnapshotID: rand.Int64N(1<<63-1) + 1, SchemaID: new(metadata.CurrentSchema().ID), TimestampMs: time.Now().UnixMilli(),
	}}
	if metadata.Version() > 1 {
		n.SequenceNumber = metadata.LastSequenceNumber() + 1
	}
	if parent.Snapshot != nil {
		n.ParentSnapshotID = new(parent.Snapshot.SnapshotID)
	}
	for entry := range metadata.SnapshotLogs() {
		n.TimestampMs = max(n.TimestampMs, entry.TimestampMs+1) // so that each time names one snapshot
	}
	return n, nil
}

// Finish writes the manifest list, and makes the snapshot the head of its branch.
func (n *NextSnapshot) Finish(ctx context.Context, manifests []iceberg.ManifestFile, summary *icebergtable.Summary) error {
	var list bytes.Buffer
	if err := n.encodeList(&list, manifests); err != nil {
		return fmt.Errorf("encoding a manifest list of %q: %w", n.draft.Table.Name, err)
	}
	// The 1 is where Iceberg's library numbers its attempts. SeaweedFS refuses a list whose name lacks it.
	n.Summary, n.ManifestList = summary, n.draft.newPath(fmt.Sprintf("snap-%d-1-", n.SnapshotID), ".avro")
	if err := n.draft.write(ctx, n.ManifestList, list.Bytes()); err != nil {
		return err
	}
	return n.draft.Update(ctx, icebergtable.NewAddSnapshotUpdate(&n.Snapshot), MoveBranch(n.draft.Table, n.branch, n.SnapshotID))
}

func (n *NextSnapshot) encodeList(out *bytes.Buffer, manifests []iceberg.ManifestFile) error {
	metadata := n.draft.Table.Metadata
	if metadata.Version() < 3 {
		return iceberg.WriteManifestList(metadata.Version(), out, n.SnapshotID, n.ParentSnapshotID, &n.SequenceNumber, 0, manifests)
	}
	first := metadata.NextRowID()
	writer, err := iceberg.NewManifestListWriterV3(out, n.SnapshotID, n.SequenceNumber, first, n.ParentSnapshotID)
	if err != nil {
		return err
	}
	if err := writer.AddManifests(manifests); err != nil {
		return err
	}
	n.FirstRowID, n.AddedRows = &first, new(*writer.NextRowID()-first)
	return writer.Close()
}

// MoveBranch returns the update that points a branch at a snapshot, and keeps the branch's retention settings.
func MoveBranch(t *table.Table, branch string, snapshotID int64) icebergtable.Update {
	var ref icebergtable.SnapshotRef
	for name, existing := range t.Metadata.Refs() {
		if name == branch {
			ref = existing
		}
	}
	return icebergtable.NewSetSnapshotRefUpdate(branch, snapshotID, icebergtable.BranchRef,
		valueOf(ref.MaxRefAgeMs), valueOf(ref.MaxSnapshotAgeMs), valueOf(ref.MinSnapshotsToKeep))
}

func valueOf[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}
