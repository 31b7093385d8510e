package files

import (
	"context"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/prune"
	"github.com/tarn-sql/tarn/storage/scan"
)

// format opens files of one kind.
type format interface {
	set(option string, value types.Value) error
	open(ctx context.Context, info objstore.Info) (contents, error)
	// isText reports whether the files are text. Any of their values can then be read as text, and their rows have no
	// exact count or position.
	isText() bool
}

// contents is an opened file.
type contents interface {
	Fields() []types.Field
	Rows() int64
	Bounds(field types.Field, byID bool) prune.Bounds
	Splits(read reader.Read, request scan.Request) ([]scan.Split, error)
}

type parquetFormat struct{ opener Opener }

func (parquetFormat) set(option string, _ types.Value) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, "unrecognized Parquet option %q", option).
		Suggesting(option, []string{filenameOption, hiveOption, unionOption})
}

func (f parquetFormat) open(ctx context.Context, info objstore.Info) (contents, error) {
	return f.opener.Footers.Open(ctx, f.opener.Store, info)
}

func (parquetFormat) isText() bool { return false }
