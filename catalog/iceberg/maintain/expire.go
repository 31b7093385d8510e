package maintain

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/commit"
	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/iceberg/write"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/objstore"
)

// Expiry removes snapshots by Iceberg's retention rules. A branch's own limits come first, then the ones given here,
// then the table's history.expire properties.
type Expiry struct {
	Store      objstore.Store
	Neighbours []*table.Table
	Now        time.Time
	OlderThan  *time.Time
	RetainLast int64
	// SnapshotIDs go whatever their age.
	SnapshotIDs []int64

	// Apply sets the rest.

	// Garbage is the files that only the expired snapshots used. They must stay until the change is committed.
	Garbage Garbage
	// Cutoff is the age limit that was used, and Young counts the snapshots that only it kept.
	Cutoff time.Time
	Young  int

	applied bool
}

// retention is the limits of a branch that has none of its own.
type retention struct {
	cutoffMs, minSnapshots, maxRefAgeMs int64
}

// Apply is the commit.Change that expires the snapshots. On a newer table it decides again.
func (e *Expiry) Apply(ctx context.Context, draft *commit.Draft) error {
	before := draft.Table
	if err := CheckGC(before); err != nil {
		return err
	}
	limits, err := e.retention(before)
	if err != nil {
		return err
	}
	refs, updates := e.retainedRefs(before, limits)
	if err := e.checkNamed(before, refs); err != nil {
		return err
	}
	expired := e.expired(before, refs, limits)
	e.applied, e.Cutoff = true, time.UnixMilli(limits.cutoffMs)
	limits.cutoffMs = math.MaxInt64
	e.Young = len(e.expired(before, refs, limits)) - len(expired)

	var ids []int64
	for _, snapshot := range expired {
		ids = append(ids, snapshot.SnapshotID)
	}
	if len(ids) > 0 {
		updates = append(updates, icebergtable.NewRemoveSnapshotsUpdate(ids, false))
	}
	if err := draft.Update(ctx, updates...); err != nil {
		return err
	}
	e.Garbage, err = e.garbage(ctx, before, draft.Table, expired)
	return err
}

func (e *Expiry) retention(t *table.Table) (retention, error) {
	properties := t.Metadata.Properties()
	age, ageErr := write.Number(properties, icebergtable.MaxSnapshotAgeMsKey, icebergtable.MaxSnapshotAgeMsDefault, 0)
	least, leastErr := write.Number(properties,
		icebergtable.MinSnapshotsToKeepKey, icebergtable.MinSnapshotsToKeepDefault, 1)
	refAge, refErr := write.Number(properties, icebergtable.MaxRefAgeMsKey, icebergtable.MaxRefAgeMsDefault, 0)
	limits := retention{
		cutoffMs: e.Now.UnixMilli() - age, minSnapshots: cmp.Or(e.RetainLast, least), maxRefAgeMs: refAge,
	}
	if e.OlderThan != nil {
		limits.cutoffMs = e.OlderThan.UnixMilli()
	}
	return limits, errors.Join(ageErr, leastErr, refErr)
}

// retainedRefs returns the branches and tags that stay, and the updates that remove the others.
func (e *Expiry) retainedRefs(
	t *table.Table, limits retention,
) (refs map[string]icebergtable.SnapshotRef, updates []icebergtable.Update) {
	refs = maps.Collect(t.Metadata.Refs())
	for name, ref := range refs {
		head, maxAge := t.Metadata.SnapshotByID(ref.SnapshotID), *cmp.Or(ref.MaxRefAgeMs, &limits.maxRefAgeMs)
		if name != icebergtable.MainBranch && (head == nil || e.Now.UnixMilli()-head.TimestampMs > maxAge) {
			delete(refs, name)
			updates = append(updates, icebergtable.NewRemoveSnapshotRefUpdate(name))
		}
	}
	return refs, updates
}

func (e *Expiry) checkNamed(t *table.Table, refs map[string]icebergtable.SnapshotRef) error {
	for name, ref := range refs {
		if slices.Contains(e.SnapshotIDs, ref.SnapshotID) {
			return sqlerr.New(sqlerr.DependentObjectsStillExist,
				"cannot expire snapshot %d, because %s %q points at it", ref.SnapshotID, ref.SnapshotRefType, name)
		}
	}
	for _, id := range e.SnapshotIDs {
		if _, err := t.AtSnapshot(id); err != nil && !e.applied { // later, another writer has done the work
			return err
		}
	}
	return nil
}

func (e *Expiry) expired(
	t *table.Table, refs map[string]icebergtable.SnapshotRef, limits retention,
) []icebergtable.Snapshot {
	kept, onBranch := map[int64]bool{}, map[int64]bool{}
	for _, ref := range refs {
		kept[ref.SnapshotID] = true
		if ref.SnapshotRefType == icebergtable.TagRef {
			continue
		}
		cutoffMs, least, keeping := limits.cutoffMs, limits.minSnapshots, true
		if ref.MaxSnapshotAgeMs != nil {
			cutoffMs = e.Now.UnixMilli() - *ref.MaxSnapshotAgeMs
		}
		if ref.MinSnapshotsToKeep != nil {
			least = int64(*ref.MinSnapshotsToKeep)
		}
		for i, ancestor := range icebergtable.AncestorsOf(ref.SnapshotID, t.Metadata.SnapshotByID) {
			keeping = keeping && (int64(i) < least || ancestor.TimestampMs >= cutoffMs)
			onBranch[ancestor.SnapshotID], kept[ancestor.SnapshotID] = true, kept[ancestor.SnapshotID] || keeping
		}
	}
	return slices.DeleteFunc(slices.Clone(t.Metadata.Snapshots()), func(s icebergtable.Snapshot) bool {
		stays := kept[s.SnapshotID] || !onBranch[s.SnapshotID] && s.TimestampMs >= limits.cutoffMs
		return stays && !slices.Contains(e.SnapshotIDs, s.SnapshotID)
	})
}

func (e *Expiry) garbage(
	ctx context.Context, before, after *table.Table, expired []icebergtable.Snapshot,
) (Garbage, error) {
	if len(expired) == 0 {
		return nil, nil
	}
	candidates := newReach()
	candidates.lenient = true
	if err := candidates.addSnapshots(ctx, before, expired); err != nil {
		return nil, err
	}
	return unused(ctx, e.Store, before, candidates, append([]*table.Table{after}, e.Neighbours...))
}
