// Package commit turns changes to an Iceberg table into its next metadata. A change is a function, so that after a
// lost race it can run again on the newer table and decide whether it still holds. Swapping the catalog's pointer
// is the caller's job.
package commit

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"strings"

	icebergtable "github.com/apache/iceberg-go/table"
	"github.com/google/uuid"

	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/objstore"
)

// Change alters a draft. It may run several times, each on a newer table, and returns a Conflict if it no longer holds.
type Change func(ctx context.Context, draft *Draft) error

// Conflict is the error of a change that another writer's commit has made wrong.
func Conflict(t *table.Table, format string, args ...any) error {
	return sqlerr.New(sqlerr.SerializationFailure, "could not commit to %q: %s", t.Name, fmt.Sprintf(format, args...)).
		WithHint("Nothing was changed. Run the transaction again.")
}

// Draft is one attempt at a table's next state.
type Draft struct {
	// Table is the state so far.
	Table *table.Table

	base    *table.Table
	store   objstore.Store
	updates []icebergtable.Update
	written []string
}

// NewDraft returns a draft that does not yet differ from base.
func NewDraft(base *table.Table, store objstore.Store) *Draft {
	return &Draft{Table: base, base: base, store: store}
}

// Update applies updates to the metadata.
func (d *Draft) Update(_ context.Context, updates ...icebergtable.Update) error {
	if len(updates) == 0 {
		return nil
	}
	// Only the first state has a location, so the metadata log gains one entry however many updates follow.
	metadata, err := icebergtable.UpdateTableMetadata(d.Table.Metadata, updates, d.Table.Location)
	if err != nil {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "cannot change table %q: %w", d.Table.Name, err)
	}
	d.Table, d.updates = d.Table.Loader().Staged(d.Table.Name, metadata), append(d.updates, updates...)
	return nil
}

// Updates returns all the updates so far.
func (d *Draft) Updates() []icebergtable.Update { return d.updates }

// Requirements returns what a catalog that applies Updates itself must check: that the table is as it was read.
func (d *Draft) Requirements() []icebergtable.Requirement {
	was := d.base.Metadata
	requirements := []icebergtable.Requirement{
		icebergtable.AssertTableUUID(was.TableUUID()),
		icebergtable.AssertCurrentSchemaID(was.CurrentSchema().ID),
		icebergtable.AssertLastAssignedFieldID(was.LastColumnID()),
		icebergtable.AssertDefaultSpecID(was.DefaultPartitionSpec()),
		icebergtable.AssertDefaultSortOrderID(was.DefaultSortOrder()),
	}
	heads := map[string]*int64{icebergtable.MainBranch: nil}
	for name := range d.Table.Metadata.Refs() {
		heads[name] = nil
	}
	for name, ref := range was.Refs() {
		heads[name] = &ref.SnapshotID
	}
	for name, head := range heads {
		requirements = append(requirements, icebergtable.AssertRefSnapshotID(name, head))
	}
	return requirements
}

func (d *Draft) newPath(prefix, suffix string) string {
	folder := d.Table.Metadata.Properties().Get("write.metadata.path", objstore.Join(d.Table.Metadata.Location(), "metadata"))
	return objstore.Join(folder, prefix+uuid.NewString()+suffix)
}

func (d *Draft) write(ctx context.Context, location string, data []byte) error {
	d.written = append(d.written, location)
	return objstore.WriteAll(ctx, d.store, location, data)
}

// Write durably writes the metadata file, numbered after the one it follows, and returns its location.
func (d *Draft) Write(ctx context.Context) (string, error) {
	data, err := json.Marshal(d.Table.Metadata)
	if err != nil {
		return "", fmt.Errorf("encoding the metadata of %q: %w", d.Table.Name, err)
	}
	number := 0
	prefix, _, _ := strings.Cut(path.Base(d.base.Location), "-")
	if previous, err := strconv.Atoi(prefix); err == nil {
		number = previous + 1
	}
	location := d.newPath(fmt.Sprintf("%05d-", number), ".metadata.json")
	return location, d.write(ctx, location, data)
}

// Written returns the files that the draft has written, which are garbage unless it is committed.
func (d *Draft) Written() []string { return d.written }
