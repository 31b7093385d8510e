// Package files makes one source of rows from raw Parquet, CSV or JSON files. It never changes them.
package files

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/parallel"
	"github.com/tarn-sql/tarn/storage/parquet/reader"
	"github.com/tarn-sql/tarn/storage/scan"
)

// Opener opens raw files.
type Opener struct {
	Store   objstore.Store
	Footers *reader.Footers
	// ParseType reads the type names in options.
	ParseType func(string) (types.Type, error)
	// Zone is that of the timestamps in text files that name none, or nil for UTC.
	Zone *time.Location
	// Expected gives types, in place of guessed ones, to the columns of text files that have these names.
	Expected []types.Field
}

// Open returns the rows of the files that the patterns match, in the patterns' order. format is the name of one
// of the Formats, or empty to go by the files' extensions.
func (o Opener) Open(
	ctx context.Context, format string, patterns []string, options Options,
) (scan.Source, error) {
	infos, err := o.find(ctx, patterns)
	if err != nil {
		return nil, err
	}
	if format == "" {
		if format, err = commonFormat(infos); err != nil {
			return nil, err
		}
	}
	opened, err := o.format(format)
	if err != nil {
		return nil, err
	}
	settings, err := readOptions(options, opened)
	if err != nil {
		return nil, err
	}
	members, err := openAll(ctx, opened, infos)
	if err != nil {
		return nil, err
	}
	return newSource(strings.Join(patterns, ", "), opened, members, settings)
}

func (o Opener) find(ctx context.Context, patterns []string) ([]objstore.Info, error) {
	if len(patterns) == 0 {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the list of files is empty")
	}
	matches, err := parallel.Map(ctx, patterns, parallel.Requests, func(ctx context.Context, pattern string) ([]objstore.Info, error) {
		return objstore.Glob(ctx, o.Store, pattern)
	})
	return slices.Concat(matches...), err
}

func openAll(ctx context.Context, f format, infos []objstore.Info) ([]member, error) {
	return parallel.Map(ctx, infos, parallel.Requests, func(ctx context.Context, info objstore.Info) (member, error) {
		contents, err := f.open(ctx, info)
		return member{path: info.Path, contents: contents}, err
	})
}

// Glob lists the files that a pattern matches, with the size and time of each.
func (o Opener) Glob(ctx context.Context, pattern string) (scan.Source, error) {
	infos, err := objstore.Glob(ctx, o.Store, pattern)
	if err != nil {
		return nil, err
	}
	listing := scan.NewListing(pattern, types.Field{Name: "file", Type: types.Text},
		types.Field{Name: "size", Type: types.BigInt}, types.Field{Name: "modified", Type: types.TimestampTZ})
	for _, info := range infos {
		listing.Add(types.NewText(info.Path), types.NewInt(types.BigInt, info.Size),
			types.NewInt(types.TimestampTZ, info.Modified.UnixMicro()))
	}
	return listing, nil
}
