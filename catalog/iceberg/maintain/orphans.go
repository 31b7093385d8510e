package maintain

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/objstore"
)

const (
	// DefaultOrphanAge is how old an unused file must be, unless the user says otherwise.
	DefaultOrphanAge = 72 * time.Hour
	// MinOrphanAge keeps the files of a write that is still running from being taken for orphans.
	MinOrphanAge = 24 * time.Hour

	metadataFolder = "metadata"
	versionHint    = "version-hint.text"
)

// OrphanSearch says where to look for files that no table uses.
type OrphanSearch struct {
	// Folder is the table's location if it is empty.
	Folder    string
	OlderThan time.Time
	// Neighbours are other tables that may have files there.
	Neighbours []*table.Table
}

// Find returns the orphans of a table.
func (s OrphanSearch) Find(ctx context.Context, store objstore.Store, t *table.Table) (Garbage, error) {
	if err := CheckGC(t); err != nil {
		return nil, err
	}
	folder := cmp.Or(s.Folder, t.Metadata.Location())
	if !inOwnFolder(t, folder) {
		if _, err := store.Stat(ctx, folder); sqlerr.Is(err, sqlerr.InsufficientPrivilege) {
			return nil, err
		}
		return nil, sqlerr.New(sqlerr.InvalidParameterValue,
			"location %q is outside table %q, which is at %q", folder, t.Name, t.Metadata.Location())
	}
	used := newReach()
	if err := used.addTables(ctx, append([]*table.Table{t}, s.Neighbours...)...); err != nil {
		return nil, err
	}
	listed, err := listOwnFiles(ctx, store, t, folder)
	if err != nil {
		return nil, err
	}
	// A link or a moved folder gives one file two paths, so a name that is used elsewhere is never an orphan here.
	elsewhere := map[string]bool{versionHint: true}
	for _, file := range used.files {
		if !objstore.Within(file.Path, folder) {
			elsewhere[path.Base(file.Path)] = true
		}
	}
	var orphans []File
	for _, file := range listed {
		if file.Modified.Before(s.OlderThan) && !used.has(file.Path) && !elsewhere[path.Base(file.Path)] {
			orphans = append(orphans, File{Path: file.Path, Kind: Orphan})
		}
	}
	return withoutRawFiles(ctx, store, t, orphans)
}

// listOwnFiles lists a folder, without hidden files and without the folders of other tables. It starts from the
// table's location, since the folder may itself lie inside one of those.
func listOwnFiles(ctx context.Context, store objstore.Store, t *table.Table, folder string) ([]objstore.Info, error) {
	root := folder
	if objstore.Within(folder, t.Metadata.Location()) {
		root = t.Metadata.Location()
	}
	var files []objstore.Info
	nested := map[string]bool{}
	for file, err := range store.List(ctx, root) {
		if err != nil {
			return nil, err
		}
		if owner, ok := tableFolderOf(file.Path); ok && !objstore.Within(t.Metadata.Location(), owner) {
			nested[owner] = true
		}
		if objstore.Within(file.Path, folder) && !isHidden(strings.TrimPrefix(file.Path, root)) {
			files = append(files, file)
		}
	}
	for owner := range nested {
		files = slices.DeleteFunc(files, func(file objstore.Info) bool { return objstore.Within(file.Path, owner) })
	}
	return files, nil
}

// tableFolderOf returns the folder of the table or view that a metadata file describes.
func tableFolderOf(file string) (string, bool) {
	folder, name := path.Split(file)
	return strings.TrimSuffix(folder, "/"+metadataFolder+"/"), strings.Contains(name, ".metadata.json")
}

// isHidden follows Hadoop's rule, except for partition folders and for the files of a local write that never ended.
func isHidden(relative string) bool {
	return slices.ContainsFunc(strings.Split(relative, "/"), func(name string) bool {
		marked := strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
		return marked && !strings.Contains(name, "=") && !strings.HasSuffix(name, ".tmp")
	})
}
