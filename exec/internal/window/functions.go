package window

import (
	"sort"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/vector"
)

var functions = map[string]func(*Computation) blockFunc{
	"row_number": byRow(func(b *block, row int) int64 { return int64(row - b.partition(row).from + 1) }),
	"rank":       byRow(func(b *block, row int) int64 { return int64(b.peerGroup(row).from - b.partition(row).from + 1) }),
	"dense_rank": byRow(func(b *block, row int) int64 {
		if first := b.partition(row).from; first >= b.from {
			return int64(b.group(row) - b.group(first) + 1)
		}
		return int64(b.group(row) - b.partitionGroup + 1)
	}),
	"percent_rank": byRow(func(b *block, row int) float64 {
		partition := b.partition(row)
		return float64(b.peerGroup(row).from-partition.from) / float64(max(partition.size()-1, 1))
	}),
	"cume_dist": byRow(func(b *block, row int) float64 {
		partition := b.partition(row)
		return float64(b.peerGroup(row).to-partition.from) / float64(partition.size())
	}),
	"ntile":       ntile,
	"lag":         func(c *Computation) blockFunc { return shift(c, -1) },
	"lead":        func(c *Computation) blockFunc { return shift(c, 1) },
	"first_value": nthValue,
	"last_value":  nthValue,
	"nth_value":   nthValue,
}

func byRow[T int64 | float64](value func(b *block, row int) T) func(*Computation) blockFunc {
	return func(*Computation) blockFunc {
		return func(b *block, out *vector.Vector) {
			results := vector.Resize[T](out, b.size())
			for i := range results {
				results[i] = value(b, b.from+i)
			}
		}
	}
}

// appending makes a blockFunc of a function that appends one row's result, or nothing for NULL.
func appending(result func(b *block, row int, out *vector.Vector)) blockFunc {
	return func(b *block, out *vector.Vector) {
		out.Reserve(b.size())
		for row := b.from; row < b.to; row++ {
			result(b, row, out)
			if out.Len() == row-b.from {
				out.AppendNull()
			}
		}
	}
}

// ntile gives the first buckets one row more than the others.
func ntile(c *Computation) blockFunc {
	return appending(func(b *block, row int, out *vector.Vector) {
		partition := b.partition(row)
		buckets, ok := c.integer(0, partition.from)
		if !ok {
			return
		}
		if buckets <= 0 {
			panic(sqlerr.New(sqlerr.InvalidArgumentForNtile, "argument of ntile must be greater than zero"))
		}
		size, larger, position := partition.size()/buckets, partition.size()%buckets, row-partition.from
		bucket := position / (size + 1)
		if bucket >= larger {
			bucket = (position - larger) / size
		}
		vector.Append(out, int32(bucket+1))
	})
}

// candidates numbers the rows that a call may pick its value from: all, or with IGNORE NULLS those that have one.
type candidates struct {
	*Computation
	counts  []int // the candidates before each block, and before the end
	notNull recent[notNullRows]
}

// notNullRows lists a block's candidates, and counts those before each of its rows.
type notNullRows struct{ rows, before []uint32 }

func newCandidates(c *Computation) *candidates {
	all := &candidates{Computation: c, counts: []int{0}}
	all.notNull.make = func(number int) notNullRows {
		values := c.inputs.of(number)[0]
		found := notNullRows{rows: values.NotNullRows(nil), before: make([]uint32, values.Len()+1)}
		for row := range values.Len() {
			found.before[row+1] = found.before[row] + uint32(vector.Bit(!values.IsNull(row)))
		}
		return found
	}
	for number := 0; number < len(c.places) && c.IgnoreNulls; number++ {
		all.counts = append(all.counts, all.counts[number]+len(all.notNull.of(number).rows))
	}
	return all
}

// before returns the number of candidates before a row, or before the end.
func (c *candidates) before(row int) int {
	if !c.IgnoreNulls {
		return row
	}
	number := c.blockOf(min(row, c.count()-1))
	return c.counts[number] + int(c.notNull.of(number).before[row-c.places[number].from])
}

// among returns the numbers of the candidates among some rows.
func (c *candidates) among(rows span) span {
	if rows.size() == 0 {
		return span{}
	}
	return span{c.before(rows.from), c.before(rows.to)}
}

func (c *candidates) appendTo(out *vector.Vector, candidate int) {
	row := candidate
	if c.IgnoreNulls {
		number := sort.SearchInts(c.counts, candidate+1) - 1
		row = c.places[number].from + int(c.notNull.of(number).rows[candidate-c.counts[number]])
	}
	c.appendInput(out, 0, row)
}

// shift is lag and lead, whose further arguments are the distance and the default.
func shift(c *Computation, direction int) blockFunc {
	all := newCandidates(c)
	return appending(func(b *block, row int, out *vector.Vector) {
		distance := direction
		if len(c.Args) > 1 {
			given, ok := c.integer(1, row)
			distance *= given
			if !ok {
				return
			}
		}
		candidate := all.before(row) + distance
		if distance > 0 {
			candidate = all.before(row+1) + distance - 1
		}
		switch inPartition := all.among(b.partition(row)); {
		case distance == 0:
			c.appendInput(out, 0, row)
		case inPartition.from <= candidate && candidate < inPartition.to:
			all.appendTo(out, candidate)
		case len(c.Args) > 2:
			c.appendInput(out, 2, row)
		}
	})
}

func nthValue(c *Computation) blockFunc {
	all, frames, last := newCandidates(c), c.frames(), c.Function.Declared().Name == "last_value"
	return appending(func(b *block, row int, out *vector.Vector) {
		parts, skip := frames.of(b, row), 0
		for i := range parts {
			parts[i] = all.among(parts[i])
		}
		if last {
			skip = parts[0].size() + parts[1].size() + parts[2].size() - 1
		} else if len(c.Args) > 1 {
			n, ok := c.integer(1, row)
			skip = n - 1
			if !ok {
				return
			}
			if n <= 0 {
				panic(sqlerr.New(sqlerr.InvalidArgumentForNthValue, "argument of nth_value must be greater than zero"))
			}
		}
		for _, part := range parts {
			if 0 <= skip && skip < part.size() {
				all.appendTo(out, part.from+skip)
			}
			skip -= part.size()
		}
	})
}
