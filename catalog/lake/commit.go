package lake

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tarn-sql/tarn/catalog/iceberg/commit"
	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

const (
	// maxAttempts bounds the races lost to other processes. Sessions of this one take turns instead.
	maxAttempts = 40
	maxBackoff  = 500 * time.Millisecond
	// cleanupTimeout bounds the removal of a failed transaction's files, which a cancel does not interrupt.
	cleanupTimeout = time.Minute
)

// Commit makes all the transaction's changes visible at once, or none and removes their files. If the outcome is
// unknown, it removes nothing. warn hears of failures after the commit, which leave only unused files behind.
func (t *Transaction) Commit(ctx context.Context, warn func(error)) error {
	if err := t.commit(ctx); err != nil {
		if !errors.Is(err, metastore.ErrUnknownOutcome) {
			t.Rollback(ctx)
		}
		return err
	}
	for _, work := range t.afterCommit {
		if err := work(ctx); err != nil {
			warn(err)
		}
	}
	return nil
}

// Rollback removes the files that the transaction wrote. Any that it cannot remove are orphans, and do no harm.
func (t *Transaction) Rollback(ctx context.Context) { t.removeSince(ctx, &Mark{}) }

func (t *Transaction) remove(ctx context.Context, paths []string) {
	for _, path := range paths {
		_ = t.lake.Store.Remove(ctx, path)
	}
}

func (r *relation) changed() bool {
	return r.exists() && (r.pointer != r.pinned || r.pinned.Location == "" || r.draft != nil && len(r.draft.Updates()) > 0)
}

// commit puts the swap, which is atomic, between creating schemas and dropping them, which the catalogs do apart.
func (t *Transaction) commit(ctx context.Context) error {
	var names []metastore.Name
	for name, r := range t.relations {
		if r.changed() {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b metastore.Name) int { return cmp.Compare(a.String(), b.String()) })
	if len(t.renames) > 0 {
		if len(t.renames) > 1 || len(names)+len(t.drops)+len(t.schemas) > 0 {
			return sqlerr.Unsupported("a rename with other changes in one transaction on a REST catalog")
		}
		return t.lake.Pointers.(metastore.Renamer).Rename(ctx, t.renames[0][0], t.renames[0][1])
	}
	created, err := t.createSchemas(ctx)
	if err == nil && len(names)+len(t.drops) > 0 {
		err = t.swapUntilDone(ctx, names)
	}
	if err != nil {
		for _, schema := range created {
			_ = t.pointers.DropSchema(context.WithoutCancel(ctx), schema) // fails, rightly, if it is in use
		}
		return err
	}
	t.remove(ctx, t.superseded)
	t.garbage, t.folders, t.drafts, t.earlySchemas = nil, nil, nil, nil
	clear(t.relations)
	for schema := range t.schemas {
		if t.dropsSchema(schema) {
			err = errors.Join(err, t.pointers.DropSchema(ctx, schema))
		}
	}
	if err != nil && len(names)+len(t.drops) > 0 {
		return sqlerr.From(err).WithDetail("The transaction's changes to tables and views were committed.")
	}
	return err
}

func (t *Transaction) createSchemas(ctx context.Context) (created []string, err error) {
	for _, schema := range slices.Sorted(maps.Keys(t.schemas)) {
		if !t.dropsSchema(schema) {
			if err := t.pointers.CreateSchema(ctx, schema, t.schemas[schema]); err != nil {
				return created, err
			}
			created = append(created, schema)
		}
	}
	return created, nil
}

func (t *Transaction) swapUntilDone(ctx context.Context, names []metastore.Name) error {
	release, err := t.lake.turns.take(ctx, names)
	if err != nil {
		return err
	}
	defer release()
	for attempt := 1; ; attempt++ {
		for _, name := range names {
			if err := t.refresh(ctx, name); err != nil {
				return err
			}
		}
		err := t.swap(ctx, names)
		if !errors.Is(err, metastore.ErrStale) || attempt == maxAttempts || t.dropIsStale(ctx) {
			return err
		}
		select {
		case <-time.After(rand.N(min(time.Millisecond<<min(attempt, 10), maxBackoff))):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (t *Transaction) dropIsStale(ctx context.Context) bool {
	return slices.ContainsFunc(t.drops, func(drop metastore.Swap) bool {
		pointer, err := t.pointers.Load(ctx, drop.Name)
		return err != nil || pointer.Location != drop.From
	})
}

// refresh runs a table's changes again if another writer has committed to it since.
func (t *Transaction) refresh(ctx context.Context, name metastore.Name) error {
	r := t.relations[name]
	if slices.ContainsFunc(t.drops, func(drop metastore.Swap) bool { return drop.Name == name }) {
		return nil
	}
	now, err := t.pointers.Load(ctx, name)
	switch {
	case err != nil && !sqlerr.Is(err, sqlerr.UndefinedTable):
		return err
	case now == r.pinned:
		return nil
	case r.pinned.Location == "":
		return sqlerr.New(sqlerr.SerializationFailure, "could not create %q: another writer created it first", name)
	case r.draft == nil || now.Location == "" || now.View:
		return sqlerr.New(sqlerr.SerializationFailure, "could not commit to %q: another writer dropped or replaced it", name)
	}
	base, err := t.lake.Loader.Open(ctx, t.fullName(name), now.Location)
	if err != nil {
		return err
	}
	if base.Metadata.TableUUID() != r.draft.Table.Metadata.TableUUID() {
		return commit.Conflict(base, "another writer dropped it and created a new one")
	}
	t.superseded = append(t.superseded, r.draft.Written()...)
	r.pinned, r.pointer, r.draft = now, now, t.newDraft(base)
	for _, change := range r.changes {
		if err := change(ctx, r.draft); err != nil {
			return err
		}
	}
	return nil
}

// swap makes one attempt. All data files and manifests are durable by now, and so is each metadata file before it.
func (t *Transaction) swap(ctx context.Context, names []metastore.Name) error {
	swaps := slices.Clone(t.drops)
	for _, name := range names {
		swap, err := t.swapOf(ctx, name)
		if err != nil {
			return err
		}
		swaps = append(swaps, swap)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx = context.WithoutCancel(ctx) // a cancel would leave the outcome unknown, and each catalog limits its own wait
	err := t.pointers.Commit(ctx, swaps...)
	if last := swaps[len(swaps)-1]; errors.Is(err, metastore.ErrUnknownOutcome) && last.To != "" {
		// Only the reply may have been lost. No one else could have moved the pointer to our file.
		if now, loadErr := t.pointers.Load(ctx, last.Name); loadErr == nil && now.Location == last.To {
			return nil
		}
	}
	return err
}

func (t *Transaction) swapOf(ctx context.Context, name metastore.Name) (swap metastore.Swap, err error) {
	r := t.relations[name]
	swap = r.creation
	swap.Name, swap.From, swap.To, swap.View = name, r.pinned.Location, r.pointer.Location, r.pointer.View
	if r.draft == nil || swap.To != "" && len(r.draft.Updates()) == 0 {
		return swap, nil
	}
	swap.Updates = slices.Concat(swap.Updates, r.draft.Updates())
	if swap.From != "" {
		swap.Requirements = r.draft.Requirements()
	}
	if t.catalogWritesMetadata(name) {
		swap.To = r.draft.Table.Metadata.Location()
		return swap, nil
	}
	swap.To, err = r.draft.Write(ctx)
	return swap, err
}
