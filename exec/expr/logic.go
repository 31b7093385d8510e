package expr

import (
	"math/bits"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/internal/hashtable"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// logical is AND or OR in three-valued logic. An operand cannot fail for a row that those before it have settled.
type logical struct {
	decisive bool // the value that settles a row: true for OR
	operands []node
	narrowed frame
	flat     flattener
	// result holds, until the end, whether each row is still open.
	result  *vector.Vector
	open    vector.Selection
	unknown []uint32 // the rows that were open when they met a NULL
}

func newLogical(decisive bool, operands []node) node {
	return &logical{decisive: decisive, operands: operands, result: vector.New(types.Boolean)}
}

func (l *logical) eval(f *frame) (_ *vector.Vector, err error) {
	open := vector.Resize[bool](l.result, f.rows)
	for row := range open {
		open[row] = true
	}
	l.unknown = l.unknown[:0]
	for i, count := 0, f.rows; i < len(l.operands) && count > 0; i++ {
		if count, err = l.apply(l.operands[i], f, count); err != nil {
			return nil, err
		}
	}
	for _, row := range l.unknown {
		if open[row] {
			l.result.SetNull(int(row))
		}
	}
	for row := 0; row < len(open) && l.decisive; row++ {
		open[row] = !open[row]
	}
	return l.result, nil
}

// denseShare is one over the least share of open rows for which gathering them costs more than it saves.
const denseShare = 4

// apply settles rows by one operand, and returns how many stay open. While many are, it tries all rows first.
func (l *logical) apply(operand node, f *frame, count int) (int, error) {
	if denseShare*count > f.rows {
		value, err := operand.eval(f)
		if err == nil {
			return l.settleAll(l.flat.flatten(value)), nil
		}
		if !sqlerr.IsData(err) || count == f.rows {
			return 0, err
		}
	}
	l.open = TrueRows(l.result, l.open)
	value, err := operand.eval(l.narrowed.narrow(f, l.open))
	if err != nil {
		return 0, err
	}
	value, count = l.flat.flatten(value), 0
	open, values := vector.Values[bool](l.result), vector.Values[bool](value)
	for i, row := range l.open {
		open[row] = values[i] != l.decisive
		if value.IsNull(i) {
			open[row], l.unknown = true, append(l.unknown, row)
		}
		count += vector.Bit(open[row])
	}
	return count, nil
}

func (l *logical) settleAll(value *vector.Vector) int {
	open, known := vector.Values[bool](l.result), len(l.unknown)
	for word, valid := range value.Validity() {
		for nulls := ^valid; nulls != 0; nulls &= nulls - 1 {
			if row := 64*word + bits.TrailingZeros64(nulls); open[row] {
				l.unknown = append(l.unknown, uint32(row))
			}
		}
	}
	count := keepFlags(l.result.Raw(), value.Raw(), l.decisive)
	for _, row := range l.unknown[known:] {
		count += vector.Bit(!open[row])
		open[row] = true
	}
	return count
}

func not(args []*vector.Vector, rows int, out *vector.Vector) error {
	results := vector.Resize[bool](out, rows)
	for i, value := range vector.Values[bool](args[0]) {
		results[i] = !value
	}
	return nil
}

type isNull struct {
	operand node
	result  *vector.Vector
}

func (n *isNull) eval(f *frame) (*vector.Vector, error) {
	value, err := n.operand.eval(f)
	if err != nil {
		return nil, err
	}
	results := vector.Resize[bool](n.result, f.rows)
	clear(results)
	if value.MayHaveNulls() {
		for row := range results {
			results[row] = value.IsNull(row)
		}
	}
	return n.result, nil
}

// inKernel tests for membership in a list of constants. If the list has a NULL, what is not found is NULL.
func inKernel(list []plan.Expr) function.Kernel {
	members := vector.New(list[0].Type())
	for _, e := range list {
		members.AppendValue(e.(*plan.Constant).Value)
	}
	index := hashtable.NewIndex([]*vector.Vector{members}, []bool{false}, members.Len(), 1)
	index.Fill(0)
	prober := index.NewProber()
	var found []uint32
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		found = vector.Sized(found, rows)
		prober.Find(args, found)
		results := vector.Resize[bool](out, rows)
		for row, member := range found {
			results[row] = member != 0
			if members.MayHaveNulls() && member == 0 {
				out.SetNull(row)
			}
		}
		return nil
	}
}
