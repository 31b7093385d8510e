// Package metastore is the contract of a catalog's back end, which lists names and loads and swaps the pointers from
// them to metadata files. It reads no metadata and retries no commit.
package metastore

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/iceberg-go/table"
)

var (
	// ErrStale marks a commit that lost a race: a pointer has moved, or a name to be created exists.
	ErrStale = errors.New("the table was changed by another writer")
	// ErrUnknownOutcome marks a commit that may have happened, so that its files must be kept.
	ErrUnknownOutcome = errors.New("the outcome of the commit is unknown")
)

// Name identifies a table or a view. The two share one name space. Case counts.
type Name struct {
	Schema, Table string
}

func (n Name) String() string { return n.Schema + "." + n.Table }

// Entry is a name in a schema's listing.
type Entry struct {
	Name Name
	View bool
	// Location is the pointer's, if the store gets that with the listing.
	Location string
}

// Compare orders the entries of one schema.
func (e Entry) Compare(other Entry) int { return strings.Compare(e.Name.Table, other.Name.Table) }

// Pointer is what a name stands for.
type Pointer struct {
	Location string // of the metadata file
	View     bool
}

// Swap moves one name's pointer.
type Swap struct {
	Name Name
	// From and To are metadata locations. An empty From creates the name, and an empty To drops it.
	From, To string
	View     bool
	// Metadata is what To holds.
	Metadata []byte
	// Requirements and Updates are the same change to a table, as a store that writes metadata wants it.
	Requirements []table.Requirement
	Updates      []table.Update
}

// Store is a catalog's back end. It is safe for concurrent use. A missing schema is 3F000, except to Load.
type Store interface {
	// ListSchemas returns the schemas in order. The levels of a nested one are joined by dots.
	ListSchemas(ctx context.Context) ([]string, error)
	// CreateSchema fails with 42P06 if the schema exists.
	CreateSchema(ctx context.Context, name string, properties map[string]string) error
	// DropSchema fails with 2BP01 unless the schema is empty.
	DropSchema(ctx context.Context, name string) error
	SchemaProperties(ctx context.Context, name string) (map[string]string, error)
	// List returns a schema's tables and views in order.
	List(ctx context.Context, schema string) ([]Entry, error)
	// Load fails with 42P01 if the name or its schema does not exist.
	Load(ctx context.Context, name Name) (Pointer, error)
	// Commit makes all the swaps or none. Its error wraps ErrStale if a pointer is no longer From or a created name
	// exists, and ErrUnknownOutcome if the swaps may have been made. Any other error means that they were not.
	Commit(ctx context.Context, swaps ...Swap) error
	// WritesMetadata reports whether the store writes metadata files itself. Then To says only, by not being empty,
	// that the name stays, and Load tells the new location.
	WritesMetadata() bool
	Close() error
}

// Snapshotter is a Store that can read all its pointers as of one moment.
type Snapshotter interface {
	Snapshot(ctx context.Context) (map[Name]Pointer, error)
}

// Stager is a Store that has the last word on a new table's ids and location, and so is asked before files are written.
type Stager interface {
	// Stage returns the first metadata of a table like wanted, which no one sees until a Swap creates it.
	// It has the location of wanted only if placed is set.
	Stage(ctx context.Context, name Name, wanted table.Metadata, placed bool) (table.Metadata, error)
}

// Renamer is a Store that writes metadata, and so cannot move a pointer to another name by two swaps.
type Renamer interface {
	// Rename moves a table or a view. It fails with 42P01 if from is missing, and with 42P07 if to exists.
	Rename(ctx context.Context, from, to Name) error
}
