package write

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/apache/iceberg-go"
	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/schema"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/parquet/writer"
	"github.com/tarn-sql/tarn/storage/prune"
)

// metricsMode is how much a manifest says of a column. A positive mode is also the length at which bounds are cut.
type metricsMode int

const (
	noMetrics  metricsMode = -1
	countsOnly metricsMode = 0
	truncated  metricsMode = 16
	fullBounds metricsMode = math.MaxInt

	columnModePrefix   = "write.metadata.metrics.column."
	maxInferredKey     = "write.metadata.metrics.max-inferred-column-defaults"
	defaultMaxInferred = 100
)

var (
	namedModes   = map[string]metricsMode{"none": noMetrics, "counts": countsOnly, "full": fullBounds}
	truncateMode = regexp.MustCompile(`^truncate\(([1-9]\d{0,8})\)$`)
)

// Describer makes the manifest entries of new data files.
type Describer struct {
	spec iceberg.PartitionSpec
	// columns has the modes that were set by name. Of the other leaves, the first inferred ones have fallback.
	columns  map[int]metricsMode
	fallback metricsMode
	inferred int64
}

// NewDescriber follows a table's default partition spec and its write.metadata.metrics properties.
func NewDescriber(metadata icebergtable.Metadata) (d *Describer, err error) {
	d = &Describer{spec: metadata.PartitionSpec(), columns: map[int]metricsMode{}, fallback: truncated}
	properties := metadata.Properties()
	if d.inferred, err = Number(properties, maxInferredKey, defaultMaxInferred, 0); err != nil {
		return nil, err
	}
	for key, text := range properties {
		if key == icebergtable.DefaultWriteMetricsModeKey {
			d.inferred = math.MaxInt64
			d.fallback, err = parseMode(key, text)
		} else if name, ok := strings.CutPrefix(key, columnModePrefix); ok {
			if column, found := metadata.CurrentSchema().FindFieldByNameCaseInsensitive(name); found {
				d.columns[column.ID], err = parseMode(key, text)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

func parseMode(key, text string) (metricsMode, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	if mode, ok := namedModes[name]; ok {
		return mode, nil
	}
	if match := truncateMode.FindStringSubmatch(name); match != nil {
		length, err := strconv.Atoi(match[1])
		return metricsMode(length), err
	}
	return 0, sqlerr.New(sqlerr.InvalidParameterValue,
		"%s must be none, counts, truncate(length) or full, not %q", key, text)
}

// Describe starts the entry of a Parquet data file. A negative count in the summary is unknown.
func (d *Describer) Describe(
	path string, partition []types.Value, summary writer.Summary,
) (*iceberg.DataFileBuilder, error) {
	tuple := make(map[int]any, len(partition))
	for i, value := range partition {
		tuple[d.spec.Field(i).FieldID] = schema.ToPartition(value)
	}
	return d.describe(iceberg.EntryContentData, path, tuple, summary)
}

func (d *Describer) describe(
	content iceberg.ManifestEntryContent, path string, tuple map[int]any, summary writer.Summary,
) (*iceberg.DataFileBuilder, error) {
	file, err := iceberg.NewDataFileBuilder(
		d.spec, content, path, iceberg.ParquetFile, tuple, nil, nil, summary.Rows, summary.Bytes)
	if err != nil {
		return nil, err
	}
	sizes, values, nulls, nans := map[int]int64{}, map[int]int64{}, map[int]int64{}, map[int]int64{}
	lower, upper := map[int][]byte{}, map[int][]byte{}
	for i, leaf := range summary.Leaves {
		id, mode := leaf.FieldID, d.mode(i, leaf.FieldID)
		if mode == noMetrics {
			continue
		}
		// The counts and bounds of a list's elements say nothing of rows, yet some readers would prune by them.
		sizes[id] = leaf.Bytes
		if leaf.Repeated {
			continue
		}
		values[id] = leaf.Values
		if leaf.Nulls >= 0 {
			nulls[id] = leaf.Nulls
		}
		if leaf.Type.IsFloat() && leaf.NaNs >= 0 {
			nans[id] = leaf.NaNs
		}
		if mode == countsOnly {
			continue
		}
		if bound, ok := schema.LowerBound(prune.ShortMin(leaf.Min, int(mode))); ok {
			lower[id] = bound
		}
		if bound, ok := schema.UpperBound(prune.ShortMax(leaf.Max, int(mode))); ok {
			upper[id] = bound
		}
	}
	if len(summary.SplitOffsets) > 0 {
		file.SplitOffsets(summary.SplitOffsets)
	}
	return file.ColumnSizes(sizes).ValueCounts(values).NullValueCounts(nulls).NaNValueCounts(nans).
		LowerBoundValues(lower).UpperBoundValues(upper), nil
}

func (d *Describer) mode(leaf, fieldID int) metricsMode {
	if mode, set := d.columns[fieldID]; set {
		return mode
	}
	if int64(leaf) >= d.inferred {
		return noMetrics
	}
	return d.fallback
}
