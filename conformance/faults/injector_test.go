package faults

import (
	"context"
	"iter"
	"sync"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/server/engine"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/objstore"
)

// fault is what happens at one call to the store or the catalog.
type fault struct {
	// applied counts only the calls that change something, and lets the change happen before the call fails.
	applied bool
	// lasting fails every later call too.
	lasting bool
	// cancels cancels the statement, and fails nothing.
	cancels bool
}

var faults = map[string]fault{
	"once":                 {},
	"for_good":             {lasting: true},
	"reply_lost":           {applied: true},
	"reply_lost_for_good":  {applied: true, lasting: true},
	"canceled_after_write": {applied: true, cancels: true},
}

// injector counts calls, and strikes at one of them.
type injector struct {
	fault
	cancel context.CancelFunc

	mutex     sync.Mutex
	remaining int    // calls up to the one to strike at, or 0 for none
	struck    string // the name of that call
}

func (in *injector) into(config engine.Config) engine.Config {
	config.WrapStore = func(s objstore.Store) objstore.Store { return faultyStore{s, in} }
	config.WrapCatalog = func(s metastore.Store) metastore.Store { return faultyCatalog{s, in} }
	return config
}

// aim chooses the call to strike at, and returns the one that was struck before.
func (in *injector) aim(call int) (struck string) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	struck, in.struck, in.remaining = in.struck, "", call
	return struck
}

// decide returns whether a call is made, and the error that it then gives.
func (in *injector) decide(name string, changes bool) (made bool, err error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	failure := sqlerr.New(sqlerr.IOError, "%s was made to fail", name)
	if in.struck != "" && in.lasting {
		return false, failure
	}
	if in.remaining == 0 || in.applied && !changes {
		return true, nil
	}
	if in.remaining--; in.remaining > 0 {
		return true, nil
	}
	in.struck = name
	return in.applied, failure
}

func (in *injector) read(name string) error {
	_, err := in.decide(name, false)
	return err
}

// change makes a call that changes something. lost is how its interface reports a reply that did not come.
func (in *injector) change(name string, lost func(error) error, call func() error) error {
	made, failure := in.decide(name, true)
	if !made {
		return failure
	}
	if err := call(); err != nil || failure == nil {
		return err
	}
	if in.cancels {
		in.cancel()
		return nil
	}
	return lost(failure)
}

func plainly(err error) error { return err }

func reading[T any](in *injector, name string, call func() (T, error)) (result T, err error) {
	if err := in.read(name); err != nil {
		return result, err
	}
	return call()
}

type faultyStore struct {
	objstore.Store
	in *injector
}

func (s faultyStore) Stat(ctx context.Context, path string) (objstore.Info, error) {
	return reading(s.in, "Stat "+path, func() (objstore.Info, error) { return s.Store.Stat(ctx, path) })
}

func (s faultyStore) ReadAll(ctx context.Context, path string) ([]byte, error) {
	return reading(s.in, "ReadAll "+path, func() ([]byte, error) { return s.Store.ReadAll(ctx, path) })
}

func (s faultyStore) Open(ctx context.Context, path string) (objstore.File, error) {
	file, err := reading(s.in, "Open "+path, func() (objstore.File, error) { return s.Store.Open(ctx, path) })
	if err != nil {
		return nil, err
	}
	return faultyFile{file, s.in, path}, nil
}

func (s faultyStore) Create(ctx context.Context, path string) (objstore.Writer, error) {
	writer, err := reading(s.in, "Create "+path, func() (objstore.Writer, error) { return s.Store.Create(ctx, path) })
	if err != nil {
		return nil, err
	}
	return faultyWriter{writer, s.in, path}, nil
}

func (s faultyStore) List(ctx context.Context, folder string) iter.Seq2[objstore.Info, error] {
	return s.listing("List "+folder, s.Store.List(ctx, folder))
}

func (s faultyStore) Children(ctx context.Context, folder, prefix string) iter.Seq2[objstore.Info, error] {
	return s.listing("Children "+folder, s.Store.Children(ctx, folder, prefix))
}

func (s faultyStore) listing(name string, entries iter.Seq2[objstore.Info, error]) iter.Seq2[objstore.Info, error] {
	if err := s.in.read(name); err != nil {
		return func(yield func(objstore.Info, error) bool) { yield(objstore.Info{}, err) }
	}
	return entries
}

func (s faultyStore) Remove(ctx context.Context, path string) error {
	return s.in.change("Remove "+path, plainly, func() error { return s.Store.Remove(ctx, path) })
}

func (s faultyStore) RemoveEmptyFolders(ctx context.Context, folder string) error {
	return s.in.change("RemoveEmptyFolders "+folder, plainly, func() error { return s.Store.RemoveEmptyFolders(ctx, folder) })
}

type faultyFile struct {
	objstore.File
	in   *injector
	path string
}

func (f faultyFile) ReadAt(ctx context.Context, p []byte, offset int64) error {
	if err := f.in.read("ReadAt " + f.path); err != nil {
		return err
	}
	return f.File.ReadAt(ctx, p, offset)
}

func (f faultyFile) Tail(ctx context.Context, n int) ([]byte, int64, error) {
	if err := f.in.read("Tail " + f.path); err != nil {
		return nil, 0, err
	}
	return f.File.Tail(ctx, n)
}

type faultyWriter struct {
	objstore.Writer
	in   *injector
	path string
}

func (w faultyWriter) Write(p []byte) (int, error) {
	return reading(w.in, "Write "+w.path, func() (int, error) { return w.Writer.Write(p) })
}

func (w faultyWriter) Commit() error { return w.in.change("Commit "+w.path, plainly, w.Writer.Commit) }

type faultyCatalog struct {
	metastore.Store
	in *injector
}

func (c faultyCatalog) ListSchemas(ctx context.Context) ([]string, error) {
	return reading(c.in, "ListSchemas", func() ([]string, error) { return c.Store.ListSchemas(ctx) })
}

func (c faultyCatalog) SchemaProperties(ctx context.Context, name string) (map[string]string, error) {
	return reading(c.in, "SchemaProperties", func() (map[string]string, error) { return c.Store.SchemaProperties(ctx, name) })
}

func (c faultyCatalog) List(ctx context.Context, schema string) ([]metastore.Entry, error) {
	return reading(c.in, "List", func() ([]metastore.Entry, error) { return c.Store.List(ctx, schema) })
}

func (c faultyCatalog) Load(ctx context.Context, name metastore.Name) (metastore.Pointer, error) {
	return reading(c.in, "Load", func() (metastore.Pointer, error) { return c.Store.Load(ctx, name) })
}

func (c faultyCatalog) Snapshot(ctx context.Context) (map[metastore.Name]metastore.Pointer, error) {
	return reading(c.in, "Snapshot", func() (map[metastore.Name]metastore.Pointer, error) {
		return c.Store.(metastore.Snapshotter).Snapshot(ctx)
	})
}

func (c faultyCatalog) CreateSchema(ctx context.Context, name string, properties map[string]string) error {
	return c.in.change("CreateSchema", metastore.UnknownOutcome, func() error { return c.Store.CreateSchema(ctx, name, properties) })
}

func (c faultyCatalog) DropSchema(ctx context.Context, name string) error {
	return c.in.change("DropSchema", metastore.UnknownOutcome, func() error { return c.Store.DropSchema(ctx, name) })
}

func (c faultyCatalog) Commit(ctx context.Context, swaps ...metastore.Swap) error {
	return c.in.change("Commit", metastore.UnknownOutcome, func() error { return c.Store.Commit(ctx, swaps...) })
}
