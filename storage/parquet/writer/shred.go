package writer

import (
	"math"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// present stands for the definition level of a slot that has met no NULL or empty list so far.
const present = math.MaxUint8

// slots is the places that a batch takes in a column, on the way down to a leaf.
type slots struct {
	count      int
	rows       []uint32 // for each present slot, its row in the vector at hand
	definition []uint8  // may be empty if every slot is present
	repetition []uint8  // empty outside lists
	lasting    bool     // whether the vector is, or is part of, a dictionary's entries
}

// shredder spreads columns over the chunks of their leaves, with the levels that put them together again.
type shredder struct {
	chunks []chunk
	work   *scratch
}

func (s shredder) addColumn(column *node, values *vector.Vector) error {
	if entries, codes := values.Dictionary(); entries != nil {
		return s.add(column, entries, values.MayHaveNulls(), slots{count: len(codes), rows: codes, lasting: true})
	}
	return s.add(column, values, values.MayHaveNulls(), slots{count: values.Len(), rows: vector.Identity(values.Len())})
}

func (s shredder) add(n *node, values *vector.Vector, nullable bool, in slots) error {
	buffers := &s.work.slots[n.depth]
	if nullable {
		buffers.notNull.dropNulls(in, values.Validity(), n.definition-1)
		if len(buffers.notNull.rows) < len(in.rows) {
			if n.field.NotNull {
				return sqlerr.New(sqlerr.NotNullViolation,
					"null value in column %q violates not-null constraint", n.path)
			}
			in.rows, in.definition = buffers.notNull.rows, buffers.notNull.definition
		}
	}
	if len(n.children) == 0 {
		return s.chunks[n.leaf].add(values, in, s.work)
	}
	if values.Layout() == types.LayoutList {
		buffers.elements.enterLists(in, values.Offsets(), n)
		in = buffers.elements
	}
	for i, child := range n.children {
		if err := s.add(child, values.Child(i), values.Child(i).MayHaveNulls(), in); err != nil {
			return err
		}
	}
	return nil
}

// dropNulls sets the rows and definition levels of s to those of in, with the slots of NULL rows ended at level.
func (s *slots) dropNulls(in slots, validity vector.Bitmap, level uint8) {
	rows, definition, kept := vector.Sized(s.rows, len(in.rows)), vector.Sized(s.definition, in.count), 0
	if len(in.definition) == 0 {
		for i, row := range in.rows {
			valid := validity[row>>6] >> (row & 63) & 1
			rows[kept], definition[i] = row, level|-uint8(valid)
			kept += int(valid)
		}
	} else {
		next := in.rows
		for i, reached := range in.definition {
			definition[i] = reached
			if reached != present {
				continue
			}
			if validity.Has(int(next[0])) {
				rows[kept] = next[0]
				kept++
			} else {
				definition[i] = level
			}
			next = next[1:]
		}
	}
	s.rows, s.definition = rows[:kept], definition
}

// enterLists makes s a slot for each element of the lists that in names, and one for each slot that has none.
func (s *slots) enterLists(in slots, offsets []int, list *node) {
	rows, definition, repetition, next := s.rows[:0], s.definition[:0], s.repetition[:0], in.rows
	for i := range in.count {
		var repeats uint8
		if len(in.repetition) > 0 {
			repeats = in.repetition[i]
		}
		if len(in.definition) > 0 && in.definition[i] != present {
			definition, repetition = append(definition, in.definition[i]), append(repetition, repeats)
			continue
		}
		first, end := offsets[next[0]], offsets[next[0]+1]
		next = next[1:]
		if first == end {
			definition, repetition = append(definition, list.definition), append(repetition, repeats)
		}
		for element := first; element < end; element++ {
			rows = append(rows, uint32(element))
			definition, repetition = append(definition, present), append(repetition, repeats)
			repeats = list.repetition + 1
		}
	}
	*s = slots{count: len(definition), rows: rows, definition: definition, repetition: repetition, lasting: in.lasting}
}
