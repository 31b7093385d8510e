package hashtable

import (
	"github.com/tarn-sql/tarn/exec/sortkey"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Groups numbers distinct keys from 0, as it first meets them.
type Groups struct {
	table
	search
	hasher Hasher
	direct directCache
	// values has each group's key as it was given. table.keys shares the columns that needed no encoding.
	values          *vector.Batch
	count           int
	given, searched []*vector.Vector // the batch being searched, before and after normalization
}

// NewGroups returns no groups, for keys of at least one column.
func NewGroups(keys []types.Type) *Groups {
	g := &Groups{values: vector.NewBatch(keys)}
	for _, column := range g.values.Columns {
		if !sortkey.Native(column.Layout()) {
			column = vector.New(types.Binary)
		}
		g.keys = append(g.keys, column)
	}
	return g
}

// Len returns the number of groups.
func (g *Groups) Len() int { return g.count }

// Keys returns each group's key.
func (g *Groups) Keys() *vector.Batch { return g.values }

// Size returns about the bytes held.
func (g *Groups) Size() int64 { return g.values.Size() + int64(8*len(g.slots)+4*cap(g.direct.groups)) }

// Reset forgets all groups and keeps the buffers.
func (g *Groups) Reset() {
	clear(g.slots)
	g.values.Reset()
	for _, key := range g.keys {
		key.Reset()
	}
	g.count, g.direct.domains = 0, nil
}

// Assign sets groups[i] to the group of row i of keys, and adds those that are new.
func (g *Groups) Assign(keys []*vector.Vector, groups []uint32) {
	if !g.direct.assign(keys, groups, g.assignByHash) {
		g.assignByHash(keys, groups)
	}
}

func (g *Groups) assignByHash(keys []*vector.Vector, groups []uint32) {
	g.Reserve(len(groups))
	g.given, g.searched = keys, g.hasher.normalize(keys)
	g.find(&g.table, g.searched, vector.Identity(len(groups)), g.hasher.hash(g.searched, 0, len(groups)), groups, g)
	for i := range groups {
		groups[i]--
	}
}

// Reserve makes room for n more groups.
func (g *Groups) Reserve(n int) {
	if 2*(g.count+n) <= len(g.slots) {
		return
	}
	old := g.slots
	g.allocate(g.count+n, 1)
	for _, slot := range old {
		if slot != 0 {
			position := uint32(slot >> g.shift)
			for g.slots[position] != 0 {
				position = g.following(position)
			}
			g.slots[position] = slot
		}
	}
}

func (g *Groups) place(uint32) uint32 {
	g.count++
	return uint32(g.count - 1)
}

func (g *Groups) store(rows []uint32) {
	g.values.Rows = g.count
	for i, key := range g.keys {
		key.AppendRows(g.searched[i], rows)
		if key != g.values.Columns[i] {
			g.values.Columns[i].AppendRows(g.given[i], rows)
		}
	}
}
