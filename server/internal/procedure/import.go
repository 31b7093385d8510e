package procedure

import (
	"strconv"
	"strings"

	"github.com/tarn-sql/tarn/catalog/iceberg/maintain"
	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/objstore"
)

func (in *Invocation) registerMetadataFile() error {
	name, err := in.nameIn("table")
	if err != nil {
		return err
	}
	return in.register(name, in.values["metadata_file"].Text())
}

func (in *Invocation) registerLocation() error {
	location := in.values["table_location"].Text()
	if in.has("metadata_file_name") {
		location = objstore.Join(location, "metadata", in.values["metadata_file_name"].Text())
	}
	return in.register(in.nameOf("schema_name", "table_name"), location)
}

// register names the table of a metadata file, or of the newest one in a folder.
func (in *Invocation) register(name ast.Name, location string) error {
	stored, err := in.host.NewName(name)
	if err != nil {
		return err
	}
	t, err := in.host.Lake.Loader.OpenPath(in.host.Ctx, in.host.AbsolutePath(location), false)
	if err != nil {
		return err
	}
	snapshot := t.Metadata.CurrentSnapshot()
	if _, err := t.Loader().Manifests(in.host.Ctx, snapshot); err != nil {
		return err // as for a folder that was moved, whose metadata still names the old place
	}
	row := make([]types.Value, len(registerColumns))
	if snapshot != nil {
		row[0] = types.NewInt(types.BigInt, snapshot.SnapshotID)
	}
	if snapshot != nil && snapshot.Summary != nil {
		for i, key := range []string{"total-records", "total-data-files"} {
			if total, err := strconv.ParseInt(snapshot.Summary.Properties[key], 10, 64); err == nil {
				row[1+i] = types.NewInt(types.BigInt, total)
			}
		}
	}
	in.result.Add(row...)
	if err := in.host.Transaction.Register(in.host.Ctx, stored, t.Location); err != nil {
		return sqlerr.From(err).At(name[0].Pos)
	}
	return nil
}

// unregister drops a table, and gives the file from which it can be registered again.
func (in *Invocation) unregister() error {
	found, err := in.host.Find(in.nameOf("schema_name", "table_name"))
	if err != nil {
		return err
	}
	if _, ok := in.host.Transaction.Published(found.Version.Table); !ok {
		return sqlerr.Unsupported("unregistering a temporary table, or one with uncommitted changes,")
	}
	pointer, err := in.host.Transaction.Lookup(in.host.Ctx, found.Name)
	if err != nil {
		return err
	}
	in.result.Add(types.NewText(pointer.Location))
	return in.host.Transaction.Drop(in.host.Ctx, found.Name)
}

func (in *Invocation) addFiles(found lake.Target, _ *table.Table) error {
	if check := "check_duplicate_files"; in.has(check) && !in.values[check].Bool() {
		return sqlerr.Unsupported("adding files without the check for duplicates").At(in.positions[check]).
			WithDetail("Deleting a row of a file that is in a table twice would delete both copies.")
	}
	source, err := in.nameIn("source_table")
	if err != nil || len(source) != 2 || !strings.EqualFold(source[0].Name, "parquet") {
		return sqlerr.Unsupported("adding files from %q", in.values["source_table"].Text()).
			At(in.positions["source_table"]).WithHint("Name Parquet files, as in '`parquet`.`/path/to/folder`'.")
	}
	filter, err := in.texts("partition_filter")
	if err != nil {
		return err
	}
	return in.importFiles(found, source[1].Name, filter)
}

func (in *Invocation) addLocation(found lake.Target, _ *table.Table) error {
	if format := in.values["format"].Text(); !strings.EqualFold(format, "parquet") {
		return sqlerr.Unsupported("adding files in the format %q", format).At(in.positions["format"])
	}
	if recursive := "recursive_directory"; in.has(recursive) && !strings.EqualFold(in.values[recursive].Text(), "true") {
		return sqlerr.Unsupported("leaving out the folders within a location").At(in.positions[recursive]).
			WithHint("End the location in a pattern such as *.parquet.")
	}
	return in.importFiles(found, in.values["location"].Text(), nil)
}

func (in *Invocation) importFiles(found lake.Target, pattern string, filter map[string]string) error {
	files, err := maintain.NewImport(in.host.Ctx, in.host.RawFiles, found.Version.Table, in.host.Pattern(pattern), filter)
	if err != nil {
		return err
	}
	in.counts(int64(files.Files), int64(files.Partitions))
	return in.host.Transaction.Change(in.host.Ctx, found.Name, files.Apply)
}
