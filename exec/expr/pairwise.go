package expr

import (
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// pairwise is a lambda of two values that must run step by step. Each step serves all of a batch's lists at once.
type pairwise struct {
	operand, body node
	slot          int
	inner         frame
	flat, pairs   *vector.Vector
}

func (c *compiler) pairwise(e *plan.Apply, operand node, slot int) pairwise {
	return pairwise{
		operand: operand, body: c.compile(e.Args[1]), slot: slot,
		flat: vector.New(e.Args[0].Type()), pairs: vector.New(e.Bound.Type()),
	}
}

// pair makes the lambda's arguments of some rows of two vectors.
func (p *pairwise) pair(first *vector.Vector, firstRows []uint32, second *vector.Vector, secondRows []uint32) {
	p.pairs.Reset()
	p.pairs.Child(0).AppendRows(first, firstRows)
	p.pairs.Child(1).AppendRows(second, secondRows)
	p.pairs.Grow(len(firstRows))
}

// step runs the lambda on the pairs, which belong to the given rows of f.
func (p *pairwise) step(f *frame, owners []uint32) (*vector.Vector, error) {
	p.inner.narrow(f, owners).columns[p.slot] = p.pairs
	return p.body.eval(&p.inner)
}

// reduce folds the first element of every list, then the second, and so on.
type reduce struct {
	pairwise
	merger
	open, going, positions []uint32
	ended, endedRows       []uint32
	states, finals         *vector.Vector
}

func (r *reduce) eval(f *frame) (*vector.Vector, error) {
	operand, err := r.operand.eval(f)
	if err != nil {
		return nil, err
	}
	operand = operand.Flat(r.flat)
	lists, states := operand.Child(0), operand.Child(1)
	r.startNull(f.rows)
	r.open = append(r.open[:0], vector.Identity(f.rows)...)
	for done := 0; ; done++ {
		r.advance(lists, done)
		finals := vector.Scratch(&r.finals, r.result.Type())
		finals.Take(states, r.ended)
		r.add(finals, r.endedRows)
		if len(r.open) == 0 {
			return r.finish(), nil
		}
		r.pair(states, r.going, lists.Child(0), r.positions)
		next, err := r.step(f, r.open)
		if err != nil {
			return nil, err
		}
		states = vector.Scratch(&r.states, r.result.Type()) // a copy, as next may lie within the pairs
		states.Reset()
		states.AppendAll(next)
	}
}

// advance parts the open rows, and their states, into those with another element and those without.
func (r *reduce) advance(lists *vector.Vector, done int) {
	open, offsets := r.open, lists.Offsets()
	r.open, r.going, r.positions, r.ended, r.endedRows = open[:0], r.going[:0], r.positions[:0], r.ended[:0], r.endedRows[:0]
	for state, row := range open {
		switch position := offsets[row] + done; {
		case lists.IsNull(int(row)):
		case position < offsets[row+1]:
			r.open, r.going = append(r.open, row), append(r.going, uint32(state))
			r.positions = append(r.positions, uint32(position))
		default:
			r.ended, r.endedRows = append(r.ended, uint32(state)), append(r.endedRows, row)
		}
	}
}

// mergeSort sorts lists by a lambda. It is stable, and ends even if the lambda defines no order.
type mergeSort struct {
	pairwise
	order, merged         []uint32 // rows of the lists' child
	merges                []merge
	owners, lefts, rights []uint32
	result, signs         *vector.Vector
}

// merge joins two neighbouring runs of one list, of which order[left:middle] and order[right:end] remain.
type merge struct{ row, left, middle, right, end int }

func (m merge) next() int { return m.left + m.right - m.middle }

func (s *mergeSort) eval(f *frame) (*vector.Vector, error) {
	lists, err := s.operand.eval(f)
	if err != nil {
		return nil, err
	}
	lists = lists.Flat(s.flat)
	offsets := lists.Offsets()
	s.order = vector.Sized(s.order, offsets[f.rows])
	for i := range s.order {
		s.order[i] = uint32(i)
	}
	for width := 1; s.plan(lists, width); width *= 2 {
		s.merged = append(s.merged[:0], s.order...)
		for len(s.merges) > 0 {
			if err := s.mergeOne(f, lists.Child(0)); err != nil {
				return nil, err
			}
		}
		s.order, s.merged = s.merged, s.order
	}
	s.result.Reset()
	for row, ends := 0, s.result.ExtendOffsets(f.rows); row < f.rows; row++ {
		ends[row] = offsets[row+1] - offsets[0]
	}
	s.result.Child(0).AppendRows(lists.Child(0), s.order[offsets[0]:])
	s.result.AddNulls(lists)
	return s.result, nil
}

// plan lists the merges of runs of a width, and reports whether there are any.
func (s *mergeSort) plan(lists *vector.Vector, width int) bool {
	s.merges = s.merges[:0]
	for row := range lists.Len() {
		end := lists.Offsets()[row+1]
		for left := lists.Offsets()[row]; left+width < end && !lists.IsNull(row); left += 2 * width {
			s.merges = append(s.merges, merge{row, left, left + width, left + width, min(left+2*width, end)})
		}
	}
	return len(s.merges) > 0
}

// mergeOne takes every merge one element further.
func (s *mergeSort) mergeOne(f *frame, elements *vector.Vector) error {
	s.owners, s.lefts, s.rights = s.owners[:0], s.lefts[:0], s.rights[:0]
	for _, m := range s.merges {
		s.owners = append(s.owners, uint32(m.row))
		s.lefts, s.rights = append(s.lefts, s.order[m.left]), append(s.rights, s.order[m.right])
	}
	s.pair(elements, s.rights, elements, s.lefts)
	signs, err := s.step(f, s.owners)
	if err != nil {
		return err
	}
	if signs = signs.Flat(vector.Scratch(&s.signs, types.BigInt)); signs.NullCount() > 0 {
		return sqlerr.New(sqlerr.NullValueNotAllowed, "the comparator of array_sort must not give NULL")
	}
	unfinished := s.merges[:0]
	for i, m := range s.merges {
		taken := &m.left
		if vector.Values[int64](signs)[i] < 0 {
			taken = &m.right
		}
		s.merged[m.next()] = s.order[*taken]
		*taken++
		if m.left < m.middle && m.right < m.end {
			unfinished = append(unfinished, m)
		} else {
			copy(s.merged[m.next():], s.order[m.left:m.middle]) // the rest of a right run is in its place already
		}
	}
	s.merges = unfinished
	return nil
}
