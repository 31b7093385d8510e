package files

import (
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/objstore"
)

// partitionTypes are tried in order. Values that fit none of them are text.
var partitionTypes = []types.Type{types.BigInt, types.Date, types.Timestamp}

// partition is a column whose values are in the names of key=value folders.
type partition struct {
	name string
	// texts has each member's value, or nil if it is in no such folder.
	texts []*string
}

// findPartitions looks at every folder of each path. Of two with one key, the deeper counts.
func findPartitions(members []member) []partition {
	var partitions []partition
	for i, m := range members {
		for key, text := range objstore.HiveFolders(m.path) {
			at := slices.IndexFunc(partitions, func(p partition) bool { return strings.EqualFold(p.name, key) })
			if at < 0 {
				at = len(partitions)
				partitions = append(partitions, partition{name: key, texts: make([]*string, len(members))})
			}
			partitions[at].texts[i] = &text
		}
	}
	return partitions
}

func (p partition) column() column {
	for _, t := range partitionTypes {
		values, ok := p.valuesAs(t)
		if ok && slices.ContainsFunc(values, func(v types.Value) bool { return !v.IsNull() }) {
			return column{Field: types.Field{Name: p.name, Type: t}, constants: values}
		}
	}
	values, _ := p.valuesAs(types.Text)
	return column{Field: types.Field{Name: p.name, Type: types.Text}, constants: values}
}

// valuesAs reports whether every value has type t and prints as it is spelled, so that 007 keeps its zeros.
func (p partition) valuesAs(t types.Type) ([]types.Value, bool) {
	values := make([]types.Value, len(p.texts))
	for i, text := range p.texts {
		switch {
		case text == nil || *text == objstore.HiveNull:
			values[i] = types.Null(t)
		case t.Kind == types.KindText:
			values[i] = types.NewText(*text)
		default:
			value, ok := parse(t, *text)
			if !ok || spell(value) != *text {
				return nil, false
			}
			values[i] = value
		}
	}
	return values, true
}
