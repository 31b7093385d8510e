package maintain

import (
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/apache/iceberg-go"
	icebergtable "github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/iceberg/define"
	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/iceberg/write"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// Compaction says which data files are worth rewriting.
type Compaction struct {
	TargetBytes int64
	// A file is a candidate if its size is outside these limits, or if it has many deletes.
	MinFileBytes, MaxFileBytes int64
	// A partition's candidates are rewritten if there are this many, or more than fill one file.
	MinInputFiles int64
	// A file has many deletes if this many delete files apply to it, or they remove this share of its rows.
	DeleteFiles int64
	DeleteRatio float64
	All         bool
	// Reorders says that the rows come in an order of their own, and not in the table's.
	Reorders bool
}

const (
	targetSizeOption  = "target-file-size-bytes"
	deleteRatioOption = "delete-ratio-threshold"
	rewriteAllOption  = "rewrite-all"
)

// SparkCompaction returns what the options of rewrite_data_files ask for.
func SparkCompaction(t *table.Table, options map[string]string) (c Compaction, err error) {
	if c.TargetBytes, err = write.TargetFileSize(t.Metadata.Properties()); err != nil {
		return c, err
	}
	if c.TargetBytes, err = write.Number(options, targetSizeOption, c.TargetBytes, 1); err != nil {
		return c, err
	}
	c.MinFileBytes, c.MaxFileBytes = c.TargetBytes-c.TargetBytes/4, int64(min(1.8*float64(c.TargetBytes), 1<<62))
	c.MinInputFiles, c.DeleteFiles, c.DeleteRatio = 5, math.MaxInt64, 0.3
	numbers := map[string]struct {
		value *int64
		least int64
	}{
		targetSizeOption:        {&c.TargetBytes, 1},
		"min-file-size-bytes":   {&c.MinFileBytes, 0},
		"max-file-size-bytes":   {&c.MaxFileBytes, 1},
		"min-input-files":       {&c.MinInputFiles, 1},
		"delete-file-threshold": {&c.DeleteFiles, 0},
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		switch text, number := options[name], numbers[name]; {
		case number.value != nil:
			*number.value, err = write.Number(options, name, 0, number.least)
		case name == rewriteAllOption:
			if c.All = strings.EqualFold(text, "true"); !c.All && !strings.EqualFold(text, "false") {
				err = sqlerr.New(sqlerr.InvalidParameterValue, "%s must be true or false, not %q", name, text)
			}
		case name == deleteRatioOption:
			c.DeleteRatio, err = strconv.ParseFloat(text, 64)
			if valid := err == nil && 0 < c.DeleteRatio && c.DeleteRatio <= 1; !valid {
				err = sqlerr.New(sqlerr.InvalidParameterValue, "%s must be above 0 and at most 1, not %q", name, text)
			}
		default:
			known := append(slices.Sorted(maps.Keys(numbers)), deleteRatioOption, rewriteAllOption)
			err = sqlerr.New(sqlerr.InvalidParameterValue, "rewrite_data_files has no option %q", name).
				WithDetail("Its options are %s.", strings.Join(known, ", ")).Suggesting(name, known)
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

// TrinoCompaction rewrites every partition that has several files smaller than threshold, and every file with deletes.
func TrinoCompaction(t *table.Table, threshold int64) (Compaction, error) {
	target, err := write.TargetFileSize(t.Metadata.Properties())
	return Compaction{
		TargetBytes: target, MinFileBytes: threshold, MaxFileBytes: math.MaxInt64,
		MinInputFiles: 2, DeleteFiles: 1, DeleteRatio: 1,
	}, err
}

// Output returns t as the writer of the new files must see it, with the compaction's target size and order.
func (c Compaction) Output(t *table.Table) (*table.Version, error) {
	size := iceberg.Properties{icebergtable.WriteTargetFileSizeBytesKey: strconv.FormatInt(c.TargetBytes, 10)}
	updates := []icebergtable.Update{icebergtable.NewSetPropertiesUpdate(size)}
	if c.Reorders {
		unsorting, err := define.SetSortOrder(nil)(t.Metadata)
		if err != nil {
			return nil, err
		}
		updates = append(updates, unsorting...)
	}
	metadata, err := icebergtable.UpdateTableMetadata(t.Metadata, updates, "")
	if err != nil {
		return nil, err
	}
	return t.Loader().Staged(t.Name, metadata).Current()
}

// Choose returns the files to rewrite, by partition. tooFew is the most small files in a partition that is left alone.
func (c Compaction) Choose(t *table.Table, tasks []table.Task) (chosen []table.Task, tooFew int) {
	candidates := slices.DeleteFunc(slices.Clone(tasks), func(task table.Task) bool {
		size := task.File.FileSizeBytes()
		return c.MinFileBytes <= size && size <= c.MaxFileBytes && !c.must(task)
	})
	// A file of an older spec may have rows of any new partition, so all such files are one group.
	current := t.Metadata.DefaultPartitionSpec()
	byPartition := func(a, b table.Task) int {
		switch aIsOld, bIsOld := a.SpecID != current, b.SpecID != current; {
		case aIsOld && bIsOld:
			return 0
		case aIsOld:
			return -1
		case bIsOld:
			return 1
		}
		return comparePartitions(a.Partition, b.Partition)
	}
	slices.SortStableFunc(candidates, byPartition)
	for len(candidates) > 0 {
		group := candidates[:sort.Search(len(candidates), func(i int) bool {
			return byPartition(candidates[0], candidates[i]) < 0
		})]
		candidates = candidates[len(group):]
		if c.isWorthIt(group) {
			chosen = append(chosen, group...)
		} else {
			tooFew = max(tooFew, len(group))
		}
	}
	return chosen, tooFew
}

func (c Compaction) isWorthIt(group []table.Task) bool {
	files, bytes := int64(len(group)), Bytes(group)
	return files > 1 && (files >= c.MinInputFiles || bytes > c.TargetBytes) ||
		bytes > c.MaxFileBytes || slices.ContainsFunc(group, c.must)
}

// must reports whether a file is rewritten whatever its size and its partition's other files.
func (c Compaction) must(task table.Task) bool {
	var deleted int64
	for _, entry := range task.Deletes {
		if isForOneFile(entry.File) {
			deleted += entry.File.Count()
		}
	}
	return c.All || int64(len(task.Deletes)) >= c.DeleteFiles ||
		deleted > 0 && float64(deleted) >= c.DeleteRatio*float64(task.File.Count())
}

func isForOneFile(deletes iceberg.DataFile) bool {
	pathID := iceberg.PositionalDeleteSchema.Field(0).ID
	lower := deletes.LowerBoundValues()[pathID]
	return deletes.ReferencedDataFile() != nil ||
		len(lower) > 0 && slices.Equal(lower, deletes.UpperBoundValues()[pathID])
}

// Bytes returns the size of some data files.
func Bytes(tasks []table.Task) (bytes int64) {
	for _, task := range tasks {
		bytes += task.File.FileSizeBytes()
	}
	return bytes
}
