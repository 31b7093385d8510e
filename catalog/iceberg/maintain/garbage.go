package maintain

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/iceberg/write"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/parallel"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
)

// Garbage is files that may be removed, in the order of their kinds.
type Garbage []File

// Count returns how many of the files are of a kind.
func (g Garbage) Count(kind Kind) (count int64) {
	for _, file := range g {
		if file.Kind == kind {
			count++
		}
	}
	return count
}

// Remove deletes the files a kind at a time, so that after a failure those that are left can still be found.
func (g Garbage) Remove(ctx context.Context, store objstore.Store) error {
	for len(g) > 0 {
		alike := g.Count(g[0].Kind)
		err := parallel.Each(ctx, g[:alike], parallel.Requests, func(ctx context.Context, _ int, file File) error {
			return store.Remove(ctx, file.Path)
		})
		if err != nil {
			return err
		}
		g = g[alike:]
	}
	return nil
}

// CheckGC refuses to remove the files of a table whose gc.enabled says that others may use them.
func CheckGC(t *table.Table) error {
	setting := t.Metadata.Properties().Get(icebergtable.GCEnabledKey, "true")
	if !strings.EqualFold(setting, "true") {
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState,
			"cannot remove files of table %q, because its property gc.enabled is %s", t.Name, setting).
			WithHint("Other tables may use these files. If none does, set the property to true.")
	}
	return nil
}

// Purge deletes the files of a table that has been dropped, except those that were added by reference and those that
// its neighbours use. Call CheckGC before the drop.
func Purge(ctx context.Context, store objstore.Store, t *table.Table, neighbours ...*table.Table) error {
	if err := CheckGC(t); err != nil {
		return err
	}
	used := newReach()
	used.lenient = true
	if err := used.addTables(ctx, t); err != nil {
		return err
	}
	garbage, err := unused(ctx, store, t, used, neighbours)
	if err != nil {
		return err
	}
	if err := garbage.Remove(ctx, store); err != nil {
		return err
	}
	return store.RemoveEmptyFolders(ctx, t.Metadata.Location())
}

// unused returns those of the candidates that t owns and that none of the living tables uses.
func unused(
	ctx context.Context, store objstore.Store, t *table.Table, candidates *reach, living []*table.Table,
) (Garbage, error) {
	live := newReach()
	if err := live.addTables(ctx, living...); err != nil {
		return nil, err
	}
	var files []File
	for _, file := range candidates.files {
		if !live.has(file.Path) && (file.Kind != DataFile || inOwnFolder(t, file.Path)) {
			files = append(files, file)
		}
	}
	return withoutRawFiles(ctx, store, t, files)
}

func inOwnFolder(t *table.Table, path string) bool {
	return objstore.Within(path, t.Metadata.Location()) || objstore.Within(path, write.DataFolder(t.Metadata))
}

func withoutRawFiles(ctx context.Context, store objstore.Store, t *table.Table, files []File) (Garbage, error) {
	properties := t.Metadata.Properties()
	imported := properties[icebergtable.DefaultNameMappingKey] != "" || properties[importedKey] != ""
	err := parallel.Each(ctx, files, parallel.Requests, func(ctx context.Context, i int, file File) error {
		raw, err := isRaw(ctx, store, file, imported)
		if raw {
			files[i] = File{}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file File) bool { return file == File{} })
	slices.SortFunc(files, func(a, b File) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Path, b.Path))
	})
	return files, nil
}

// isRaw reports whether a file may have been added by reference. No snapshot records that for good, but the file
// itself does: every Iceberg writer gives its columns field ids. imported says that the table has had such files.
func isRaw(ctx context.Context, store objstore.Store, file File, imported bool) (bool, error) {
	if file.Kind != DataFile && (file.Kind != Orphan || !imported) {
		return false, nil
	}
	if format := strings.ToLower(path.Ext(file.Path)); format == ".orc" || format == ".avro" {
		return imported && path.Base(path.Dir(file.Path)) != metadataFolder, nil
	}
	parquet, err := readFooter(ctx, store, file.Path)
	switch {
	case err == nil:
		return !hasFieldIDs(parquet.Fields()), nil
	case sqlerr.Is(err, sqlerr.UndefinedFile):
		return false, nil
	case sqlerr.Is(err, sqlerr.DataCorrupted):
		return imported && file.Kind == DataFile, nil
	case sqlerr.Is(err, sqlerr.FeatureNotSupported):
		return imported, nil
	}
	return false, err
}

func readFooter(ctx context.Context, store objstore.Store, path string) (*reader.File, error) {
	return reader.NewFooters(0).Open(ctx, store, objstore.Info{Path: path})
}

func hasFieldIDs(fields []types.Field) bool {
	return slices.ContainsFunc(fields, func(f types.Field) bool { return f.ID > 0 || hasFieldIDs(f.Type.Fields) })
}
