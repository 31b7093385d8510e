// Package engine joins the stages into statements: it parses, binds, optimizes and runs them, within a session's
// settings and transaction. It knows no socket and no terminal, so the server and the command line share it.
package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/catalog/metastore/jdbc"
	"github.com/tarn-sql/tarn/catalog/metastore/rest"
	"github.com/tarn-sql/tarn/server/internal/journal"
	"github.com/tarn-sql/tarn/server/internal/pgcatalog"
	"github.com/tarn-sql/tarn/server/internal/setting"
	"github.com/tarn-sql/tarn/server/internal/trino"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/spill"
)

const (
	defaultCatalogName = "lakehouse"
	// statementPercent of the memory limit is for statements. The rest is for the caches, and the garbage collector's slack.
	statementPercent = 60
	cachePercent     = 4
	maxCacheBytes    = 256 << 20
)

// Config says where an engine's data is and what it may use. DataDir, MemoryLimit and Threads are required.
type Config struct {
	DataDir     string
	CatalogURL  string
	CatalogName string
	// CatalogToken and CatalogCredential are a REST catalog's bearer token and OAuth2 "id:secret".
	CatalogToken, CatalogCredential string
	Warehouse                       string
	S3Endpoint                      string
	// S3InstanceCredentials allows asking the cloud for this machine's role.
	S3InstanceCredentials bool
	// Files lists the local folders that SQL may read and write, unless FilesAnywhere is set.
	Files         []string
	FilesAnywhere bool
	// S3Prefixes lists the buckets and folders in S3 that SQL may read and write. With none, it may use all.
	S3Prefixes []string
	// MemoryLimit is for the whole process.
	MemoryLimit int64
	Threads     int
	Dialect     dialect.Dialect
	Version     string
	// Trino, if it has a URL, runs large statements. TrinoCatalog is its name for this lake, if that is not CatalogName.
	Trino                        TrinoConfig
	TrinoCatalog, TrinoThreshold string
	// Journal, if set, records the statements.
	Journal *journal.Journal
	// WrapStore and WrapCatalog, if set, stand between the engine and the tables' files and catalog. Tests make calls fail there.
	WrapStore   func(objstore.Store) objstore.Store
	WrapCatalog func(metastore.Store) metastore.Store

	restWarehouse string
}

// takeWarehouseName keeps Warehouse as it was given for a REST catalog, to which one without a slash is a mere name.
func (c *Config) takeWarehouseName() {
	c.restWarehouse = c.Warehouse
	if strings.HasPrefix(strings.ToLower(c.CatalogURL), "http") && !strings.Contains(c.Warehouse, "/") {
		c.Warehouse = ""
	}
}

// Engine is what all sessions share. It is safe for concurrent use.
type Engine struct {
	config  Config
	lake    *lake.Lake
	files   objstore.Store // for the paths that SQL names
	byPath  *table.Loader  // for the tables that SQL names by a path, which means what it says
	footers *reader.Footers
	trino   *trino.Client // nil if there is none
	memory  *mem.Budget
	system  *pgcatalog.Server
	scratch *lake.Scratch

	sessions registry
}

// Open connects to the catalog, and creates the data folder and the default schema if they are missing.
func Open(ctx context.Context, config Config) (e *Engine, err error) {
	config.takeWarehouseName()
	config.CatalogName = strings.ToLower(cmp.Or(config.CatalogName, defaultCatalogName))
	folder, err := lake.OpenFolder(ctx, config.DataDir)
	if err != nil {
		return nil, err
	}
	if config.Warehouse = cmp.Or(config.Warehouse, folder.Warehouse()); !objstore.IsS3(config.Warehouse) {
		config.Warehouse = objstore.Canonical(config.Warehouse)
	}
	cacheBytes := min(config.MemoryLimit/100*cachePercent, maxCacheBytes)
	e = &Engine{
		config: config, footers: reader.NewFooters(cacheBytes), memory: mem.NewBudget(config.MemoryLimit / 100 * statementPercent),
		lake: &lake.Lake{Name: config.CatalogName, Warehouse: config.Warehouse}, sessions: registry{byID: map[int32]*Session{}},
	}
	if e.scratch, err = lake.OpenScratch(filepath.Join(config.DataDir, "temporary")); err != nil {
		return nil, sqlerr.New(sqlerr.IOError, "could not create a folder: %w", err)
	}
	e.system = pgcatalog.NewServer(config.CatalogName, Functions())
	if err := e.openTrino(); err != nil {
		return nil, err
	}
	spill.Sweep(e.spillFolder())
	if err := e.openStores(); err != nil {
		return nil, err
	}
	if config.WrapStore != nil {
		e.lake.Store = config.WrapStore(e.lake.Store)
	}
	unmoved := e.lake.Store
	if config.CatalogURL == "" { // any other catalog does not move with the folder
		e.lake.Store = folder.FollowMoves(e.lake.Store, config.Warehouse)
	}
	e.lake.Loader = table.NewLoader(e.lake.Store, e.footers, cacheBytes)
	e.byPath = e.lake.Loader.WithStore(unmoved)
	if e.lake.Pointers, err = openCatalog(ctx, config, folder); err != nil {
		return nil, err
	}
	if config.WrapCatalog != nil {
		e.lake.Pointers = config.WrapCatalog(e.lake.Pointers)
	}
	if _, err = e.lake.Pointers.SchemaProperties(ctx, setting.DefaultSchema); sqlerr.Is(err, sqlerr.InvalidSchemaName) {
		err = e.lake.Pointers.CreateSchema(ctx, setting.DefaultSchema, nil)
	}
	if err != nil && !sqlerr.Is(err, sqlerr.DuplicateSchema) && !sqlerr.Is(err, sqlerr.InsufficientPrivilege) {
		_ = e.Close()
		return nil, err
	}
	return e, nil
}

// openStores confines the paths in SQL to the allowed folders, and those in tables to the warehouse and the scratch folder too.
func (e *Engine) openStores() error {
	s3, err := objstore.NewS3(objstore.S3Config{
		Endpoint: e.config.S3Endpoint, InstanceCredentials: e.config.S3InstanceCredentials,
	})
	if err != nil {
		return err
	}
	tableFolders, tablePrefixes := append([]string{e.scratch.Path()}, e.config.Files...), e.config.S3Prefixes
	if !objstore.IsS3(e.config.Warehouse) {
		if err := objstore.MakeFolder(e.config.Warehouse); err != nil {
			return err
		}
		tableFolders = append([]string{e.config.Warehouse}, tableFolders...)
	} else {
		tablePrefixes = append([]string{e.config.Warehouse}, tablePrefixes...)
	}
	if e.files, err = e.confine(s3, e.config.Files, e.config.S3Prefixes); err != nil {
		return err
	}
	e.lake.Store, err = e.confine(s3, tableFolders, tablePrefixes)
	return err
}

func (e *Engine) confine(s3 objstore.Store, folders, prefixes []string) (_ objstore.Store, err error) {
	if len(e.config.S3Prefixes) > 0 {
		if s3, err = objstore.ConfineS3(s3, prefixes); err != nil {
			return nil, err
		}
	}
	if e.config.FilesAnywhere {
		return objstore.Route(objstore.NewLocal(), s3), nil
	}
	return objstore.Confine(s3, folders)
}

func openCatalog(ctx context.Context, config Config, folder *lake.Folder) (metastore.Store, error) {
	switch scheme, _, _ := strings.Cut(config.CatalogURL, "://"); strings.ToLower(scheme) {
	case "":
		return jdbc.OpenSQLite(ctx, folder.Catalog(), config.CatalogName)
	case "postgres", "postgresql":
		return jdbc.OpenPostgres(ctx, config.CatalogURL, config.CatalogName)
	case "http", "https":
		return rest.Open(ctx, rest.Config{
			URL: config.CatalogURL, Warehouse: config.restWarehouse, Token: config.CatalogToken, Credential: config.CatalogCredential,
		})
	}
	// The URL stays out of the message, since it may hold a password.
	return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the catalog's URL must start with postgres://, http:// or https://").
		WithHint("For Spark's or Trino's JDBC catalog, leave out jdbc: and write postgres://user:password@host:port/database.")
}

// CheckWarehouse reports why the warehouse cannot be listed, such as a missing bucket or a wrong key.
func (e *Engine) CheckWarehouse(ctx context.Context) error {
	for _, err := range e.lake.Store.Children(ctx, e.config.Warehouse, setting.DefaultSchema) {
		return err
	}
	return nil
}

// Close disconnects from the catalog. All sessions must be closed first.
func (e *Engine) Close() error {
	if e.trino != nil {
		e.trino.Close()
	}
	return e.lake.Pointers.Close()
}

// CatalogName returns the catalog's name, which clients see as the database's.
func (e *Engine) CatalogName() string { return e.config.CatalogName }

// Lake returns the catalog and its files, for reading.
func (e *Engine) Lake() *lake.Lake { return e.lake }

// MemoryBudget returns the bytes that statements may reserve together.
func (e *Engine) MemoryBudget() int64 { return e.memory.Limit() }

// MemoryInUse returns the bytes that statements have reserved.
func (e *Engine) MemoryInUse() int64 { return e.memory.Used() }
