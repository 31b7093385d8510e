package maintain

import (
	"slices"

	"github.com/apache/iceberg-go"

	"github.com/tarn-sql/tarn/catalog/iceberg/transform"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

// parseFolders returns the values of the key=value folders that name a column. Of two with one key, the deeper counts.
func (im *Import) parseFolders(file string) (map[int]types.Value, error) {
	texts := map[string]string{}
	for key, text := range objstore.HiveFolders(file) {
		if types.FindField(im.columns, key) >= 0 {
			texts[key] = text
		}
	}
	return im.parseValues(texts)
}

// parseValues turns texts by column name into values by column id.
func (im *Import) parseValues(texts map[string]string) (map[int]types.Value, error) {
	values := map[int]types.Value{}
	for name, text := range texts {
		at := types.FindField(im.columns, name)
		if at < 0 {
			return nil, sqlerr.New(sqlerr.UndefinedColumn, "table %q has no column %q", im.base.Name, name).
				Suggesting(name, types.Names(im.columns))
		}
		column := im.columns[at]
		parsed := vector.New(column.Type)
		if text == objstore.HiveNull {
			parsed.AppendNull()
		} else if err := textual.Parser(column.Type, nil)(text, parsed); err != nil {
			return nil, err
		}
		values[column.ID] = parsed.Value(0)
	}
	return values, nil
}

func (f *rawFile) isIn(folders map[int]types.Value) bool {
	for id, wanted := range folders {
		if value, found := f.folders[id]; !found || types.Compare(value, wanted) != 0 {
			return false
		}
	}
	return true
}

// boundsOf returns what is known of a column: from the file, or from its folder if the file lacks the column.
func (im *Import) boundsOf(file *rawFile, column types.Field) prune.Bounds {
	if value, inFolder := file.folders[column.ID]; inFolder && types.FindField(file.Fields(), column.Name) < 0 {
		return prune.Exactly(value)
	}
	return file.Bounds(column, false)
}

// partitionOf returns the one partition that all of a file's rows are in.
func (im *Import) partitionOf(file *rawFile) ([]types.Value, error) {
	spec := im.base.Metadata.PartitionSpec()
	for _, column := range im.columns {
		_, inFolder := file.folders[column.ID]
		if inFolder && types.FindField(file.Fields(), column.Name) < 0 &&
			!slices.ContainsFunc(spec.FieldsBySourceID(column.ID), isIdentity) {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue,
				"only its folder has column %q, and the table is not partitioned by that", column.Name).
				WithHint(copyInstead)
		}
	}
	values := make([]types.Value, spec.NumFields())
	for i, field := range spec.Fields() {
		var err error
		if values[i], err = im.partitionValue(file, field); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func isIdentity(field iceberg.PartitionField) bool {
	return field.Transform == iceberg.IdentityTransform{}
}

func (im *Import) partitionValue(file *rawFile, field iceberg.PartitionField) (types.Value, error) {
	if field.Transform == (iceberg.VoidTransform{}) {
		return types.Value{}, nil
	}
	at := slices.IndexFunc(im.columns, func(column types.Field) bool { return column.ID == field.SourceID() })
	if at < 0 {
		return types.Value{}, sqlerr.Unsupported("adding files to a table that is partitioned by a nested field")
	}
	bound, err := transform.Bind(field.Transform, im.columns[at].Type)
	if err != nil {
		return types.Value{}, err
	}
	bounds := im.boundsOf(file, im.columns[at])
	if bounds.AllNulls {
		return types.Null(bound.Result), nil
	}
	if bounds.NoNulls && bounds.NoNaNs && !bounds.Min.IsNull() && !bounds.Max.IsNull() {
		low := bound.Of(bounds.Min)
		if types.Compare(bounds.Min, bounds.Max) == 0 ||
			field.Transform.PreservesOrder() && types.Compare(low, bound.Of(bounds.Max)) == 0 {
			return low, nil
		}
	}
	return types.Value{}, sqlerr.New(sqlerr.InvalidParameterValue,
		"its statistics do not show that all its rows have one value of partition field %q", field.Name).
		WithHint(copyInstead)
}
