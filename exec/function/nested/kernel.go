package nested

import (
	"math"
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/storage/vector"
)

// missing stands for a NULL among the rows to copy.
const missing = math.MaxUint32

// copyRows is AppendRows for rows of which some are missing.
func copyRows(out, source *vector.Vector, rows []uint32) {
	for at := slices.Index(rows, missing); at >= 0; at = slices.Index(rows, missing) {
		out.AppendRows(source, rows[:at])
		out.AppendNull()
		rows = rows[at+1:]
	}
	out.AppendRows(source, rows)
}

// picking makes a kernel that gives one row, or a missing one, of source.
func picking(source func(*scope) *vector.Vector, pick func(*scope) (uint32, error), roles ...role) function.Prepare {
	return func(function.Call) (function.Kernel, error) {
		var s scope
		var picked []uint32
		return func(args []*vector.Vector, rows int, out *vector.Vector) (err error) {
			s.load(args, roles)
			picked = vector.Sized(picked, rows)
			for s.At = range rows {
				if picked[s.At], err = pick(&s); err != nil {
					return err
				}
			}
			copyRows(out, source(&s), picked)
			return nil
		}, nil
	}
}

func fromPool(s *scope) *vector.Vector { return s.pool }

// selection returns, in the memory of buffer, the pool's rows that make one array, unless it sets the scope's null.
type selection func(s *scope, buffer []uint32) ([]uint32, error)

// selecting makes a kernel that gives arrays of elements that its arguments have.
func selecting(choose selection, roles ...role) function.Prepare {
	return func(function.Call) (function.Kernel, error) {
		var s scope
		var chosen, all []uint32
		return func(args []*vector.Vector, rows int, out *vector.Vector) (err error) {
			s.load(args, roles)
			all = all[:0]
			for s.At = range rows {
				s.null = false
				if chosen, err = choose(&s, chosen[:0]); err != nil {
					return err
				}
				if s.null {
					column.EndNullList(out)
					continue
				}
				all = append(all, chosen...)
				column.EndList(out, len(all))
			}
			copyRows(out.Child(0), s.pool, all)
			return nil
		}, nil
	}
}

// answering makes a kernel that gives a fixed-width answer about its arguments' elements, or NULL unless ok.
func answering[R vector.Fixed](answer func(*scope) (result R, ok bool), roles ...role) function.Prepare {
	return func(function.Call) (function.Kernel, error) {
		var s scope
		return func(args []*vector.Vector, rows int, out *vector.Vector) error {
			s.load(args, roles)
			results := vector.Resize[R](out, rows)
			for s.At = range rows {
				var ok bool
				if results[s.At], ok = answer(&s); !ok {
					out.SetNull(s.At)
				}
			}
			return nil
		}, nil
	}
}
