package lake

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/objstore"
)

// TemporarySchema is the schema that each session has to itself.
const TemporarySchema = "pg_temp"

func isTemporary(name metastore.Name) bool { return name.Schema == TemporarySchema }

func (t *Transaction) catalogWritesMetadata(name metastore.Name) bool {
	return t.pointers.WritesMetadata() && !isTemporary(name)
}

// Private is a lake's catalog as one session sees it: with a schema of temporary tables, whose pointers are in memory
// and whose files are in a local folder.
type Private struct {
	metastore.Store
	lake    *Lake
	scratch *Scratch

	mu     sync.Mutex
	folder *scratchFolder    // nil until the schema is first used
	tables map[string]string // the location of each one's metadata
}

// NewPrivate returns a session's catalog, which the caller closes.
func (l *Lake) NewPrivate(scratch *Scratch) *Private {
	return &Private{Store: l.Pointers, lake: l, scratch: scratch, tables: map[string]string{}}
}

// Begin is Lake.Begin with the temporary schema. Only one such transaction may be open at a time.
func (p *Private) Begin() *Transaction {
	t := p.lake.Begin()
	t.pointers = p
	return t
}

// InUse reports whether the session has begun to use its temporary schema.
func (p *Private) InUse() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.folder != nil
}

// Close removes the temporary tables, and leaves the shared catalog open.
func (p *Private) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	folder := p.folder
	if folder == nil {
		return nil
	}
	p.folder = nil
	clear(p.tables)
	return folder.remove()
}

// ListSchemas implements metastore.Store.
func (p *Private) ListSchemas(ctx context.Context) ([]string, error) {
	names, err := p.Store.ListSchemas(ctx)
	if err == nil && p.InUse() {
		names = slices.Sorted(slices.Values(append(slices.Clip(names), TemporarySchema)))
	}
	return names, err
}

// SchemaProperties implements metastore.Store. To ask for the temporary schema's location is to begin to use it.
func (p *Private) SchemaProperties(ctx context.Context, name string) (_ map[string]string, err error) {
	if name != TemporarySchema {
		return p.Store.SchemaProperties(ctx, name)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.folder == nil {
		if p.folder, err = p.scratch.newFolder(); err != nil {
			return nil, sqlerr.New(sqlerr.IOError, "could not create a folder for temporary tables: %w", err)
		}
	}
	return map[string]string{"location": p.folder.path}, nil
}

// List implements metastore.Store.
func (p *Private) List(ctx context.Context, schema string) (entries []metastore.Entry, _ error) {
	if schema != TemporarySchema {
		return p.Store.List(ctx, schema)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(p.tables)) {
		entries = append(entries, metastore.Entry{Name: metastore.Name{Schema: schema, Table: name}})
	}
	return entries, nil
}

// Load implements metastore.Store.
func (p *Private) Load(ctx context.Context, name metastore.Name) (metastore.Pointer, error) {
	if !isTemporary(name) {
		return p.Store.Load(ctx, name)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if location := p.tables[name.Table]; location != "" {
		return metastore.Pointer{Location: location}, nil
	}
	return metastore.Pointer{}, metastore.NoTable(name)
}

// Commit implements metastore.Store. The temporary tables come last, since nothing can refuse their swaps.
func (p *Private) Commit(ctx context.Context, swaps ...metastore.Swap) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var shared, temporary []metastore.Swap
	for _, swap := range swaps {
		switch {
		case !isTemporary(swap.Name):
			shared = append(shared, swap)
		case swap.To != "" && !objstore.Within(swap.To, p.folder.path):
			return sqlerr.Unsupported("a temporary table with a location of its own")
		default:
			temporary = append(temporary, swap)
		}
	}
	if len(shared) > 0 {
		if err := p.Store.Commit(ctx, shared...); err != nil {
			return err
		}
	}
	for _, swap := range temporary {
		p.tables[swap.Name.Table] = swap.To
		if swap.To == "" {
			delete(p.tables, swap.Name.Table)
		}
	}
	if len(temporary) > 0 {
		p.removeDropped()
	}
	return nil
}

// removeDropped removes the folders that hold no table. What it cannot remove goes when the session ends.
func (p *Private) removeDropped() {
	entries, _ := os.ReadDir(p.folder.path)
	locations := slices.Collect(maps.Values(p.tables))
	for _, entry := range entries {
		folder := filepath.Join(p.folder.path, entry.Name())
		if entry.IsDir() && !slices.ContainsFunc(locations, func(location string) bool { return objstore.Within(location, folder) }) {
			_ = os.RemoveAll(folder)
		}
	}
}
