package window

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// merger batches calls of Accumulator.Merge, which takes pairs of groups in turn.
type merger struct {
	source, target function.Accumulator
	from, into     []uint32
	later          []int
}

func (m *merger) add(source function.Accumulator, from, into int) {
	if source != m.source {
		m.flush()
		m.source = source
	}
	m.from, m.into = append(m.from, uint32(from)), append(m.into, uint32(into))
}

func (m *merger) flush() {
	if len(m.from) > 0 {
		sqlerr.Check(m.target.Merge(m.source, m.from, m.into))
		m.from, m.into = m.from[:0], m.into[:0]
	}
}

// mergePrefixes serves running totals within one block: group i comes to hold its partition's rows up to i.
func (a *aggregation) mergePrefixes() fillFunc {
	b := a.blocks.of(0)
	prefixes := a.newState(2 * b.size())
	a.fold(prefixes, b.span, func(row int) int { return b.size() + row })
	m := &merger{target: prefixes}
	for row := range b.size() {
		if row > b.partition(row).from {
			m.add(prefixes, row-1, row)
		}
		m.add(prefixes, b.size()+row, row)
		if len(m.from) >= frameRows {
			m.flush()
		}
	}
	m.flush()
	return func(state function.Accumulator, frames []frame) {
		m.target = state
		for group, parts := range frames {
			if parts[0].size() > 0 {
				m.add(prefixes, parts[0].to-1, group)
			}
		}
		m.flush()
	}
}

// tree is a segment tree: group i holds groups 2i and 2i+1, and the leaves follow the inner nodes.
type tree struct {
	state  function.Accumulator
	leaves int
}

func (a *aggregation) newTree(rows span, leaves int, leafOf func(row int) int) tree {
	t := tree{state: a.newState(2 * leaves), leaves: leaves}
	a.fold(t.state, rows, func(row int) int { return leaves + leafOf(row) })
	m := &merger{target: t.state}
	for node := leaves - 1; node > 0; node-- {
		m.add(t.state, 2*node, node)
		m.add(t.state, 2*node+1, node)
		if len(m.from) >= frameRows {
			m.flush()
		}
	}
	m.flush()
	return t
}

// cover merges a range of leaves, in order, into a group.
func (t tree) cover(m *merger, leaves span, into int) {
	m.later = m.later[:0]
	for low, high := t.leaves+leaves.from, t.leaves+leaves.to; low < high; low, high = (low+1)/2, high/2 {
		if low%2 == 1 {
			m.add(t.state, low, into)
		}
		if high%2 == 1 {
			m.later = append(m.later, high-1)
		}
	}
	for _, node := range slices.Backward(m.later) {
		m.add(t.state, node, into)
	}
}

// mergeTrees serves any frame: its ends from trees over their blocks' rows, and the rest from a tree over the blocks.
func (a *aggregation) mergeTrees() fillFunc {
	ofRows := &recent[tree]{make: func(number int) tree {
		p := a.places[number]
		return a.newTree(p.span, p.size(), func(row int) int { return row - p.from })
	}}
	var ofBlocks tree
	if len(a.places) > 1 {
		ofBlocks = a.newTree(span{0, a.count()}, len(a.places), a.blockOf)
	}
	m := &merger{}
	coverIn := func(number int, rows span, into int) {
		p := a.places[number]
		rows = rows.within(p.span)
		ofRows.of(number).cover(m, span{rows.from - p.from, rows.to - p.from}, into)
	}
	// Neighbouring frames mostly need the same tree at each step, so taking the steps in turn makes few calls.
	steps := []func(rows span, first, last, into int){
		func(rows span, first, _, into int) { coverIn(first, rows, into) },
		func(_ span, first, last, into int) { ofBlocks.cover(m, span{first + 1, last}, into) },
		func(rows span, first, last, into int) {
			if last > first {
				coverIn(last, rows, into)
			}
		},
	}
	return func(state function.Accumulator, frames []frame) {
		m.target = state
		for part := range len(frame{}) {
			for _, step := range steps[:min(len(steps), 2*len(a.places)-1)] {
				for group := range frames {
					if rows := frames[group][part]; rows.size() > 0 {
						step(rows, a.blockOf(rows.from), a.blockOf(rows.to-1), group)
					}
				}
			}
		}
		m.flush()
	}
}
