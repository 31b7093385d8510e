package datetime

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

func plain(kernel function.Kernel, result types.Type, params ...types.Type) function.Overload {
	return prepared(function.Stateless(kernel), result, params...)
}

func prepared(prepare function.Prepare, result types.Type, params ...types.Type) function.Overload {
	return function.Overload{Signature: function.Takes(result, params...), Kernel: prepare}
}

// tight declares a kernel that also runs on NULL rows, and so fails only after asking whether the row is one.
func tight(prepare function.Prepare, result types.Type, params ...types.Type) function.Overload {
	return function.Overload{
		Signature: function.Takes(result, params...), Kernel: prepare, Nulls: function.IgnoresNulls,
	}
}

// zoneOf returns the zone on whose wall clock values of t are read.
func zoneOf(call function.Call, t types.Type) *temporal.Zone {
	if t.Kind == types.KindTimestampTZ {
		return temporal.NewZone(call.Session.Zone)
	}
	return temporal.UTC
}

type row = column.Row

func arg[T vector.Fixed](r row, n int) T { return vector.Values[T](r.Args[n])[r.At] }

// rowwise makes a kernel of a step that may fail, and does too much for a call on each row to matter.
func rowwise[R vector.Fixed](step func(row) (R, error)) function.Kernel {
	return func(args []*vector.Vector, rows int, out *vector.Vector) (err error) {
		results := vector.Resize[R](out, rows)
		for i := range results {
			if results[i], err = step(row{Args: args, At: i}); err != nil {
				return err
			}
		}
		return nil
	}
}

// swapped returns an operator's overload with its operands the other way round.
func swapped(o function.Overload) function.Overload {
	prepare := o.Kernel
	o.Params = []types.Type{o.Params[1], o.Params[0]}
	o.Kernel = func(call function.Call) (function.Kernel, error) {
		call.Args = []overload.Argument{call.Args[1], call.Args[0]}
		kernel, err := prepare(call)
		operands := make([]*vector.Vector, 2)
		return func(args []*vector.Vector, rows int, out *vector.Vector) error {
			operands[0], operands[1] = args[1], args[0]
			return kernel(operands, rows, out)
		}, err
	}
	return o
}

// excerpt runs a kernel on a range of a batch's rows.
type excerpt struct {
	args   []*vector.Vector
	result *vector.Vector
}

// run appends the results to out, or nothing if it fails.
func (e *excerpt) run(kernel function.Kernel, args []*vector.Vector, from, to int, out *vector.Vector) error {
	if e.result == nil {
		e.result = vector.New(out.Type())
		for _, source := range args {
			e.args = append(e.args, vector.New(source.Type()))
		}
	}
	for i, source := range args {
		e.args[i].Reset()
		e.args[i].AppendRange(source, from, to)
	}
	e.result.Reset()
	if err := kernel(e.args, to-from, e.result); err != nil {
		return err
	}
	out.AppendAll(e.result)
	return nil
}

// orNull returns overloads that give NULL for a row in which these meet a bad value.
func orNull(strict ...function.Overload) overloads {
	lenient := slices.Clone(strict)
	for i, o := range strict {
		lenient[i].Kernel = func(call function.Call) (function.Kernel, error) {
			kernel, err := o.Kernel(call)
			return nullOnBadRows(kernel), err
		}
	}
	return lenient
}

func nullOnBadRows(kernel function.Kernel) function.Kernel {
	var part excerpt
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		if err := kernel(args, rows, out); !sqlerr.IsData(err) {
			return err
		}
		out.Reset()
		for i := range rows {
			if err := part.run(kernel, args, i, i+1, out); sqlerr.IsData(err) {
				out.AppendNull()
			} else if err != nil {
				return err
			}
		}
		return nil
	}
}

// checkTimestamps refuses the values at the very ends of 64 bits, which a file may hold and a loop would overflow on.
func checkTimestamps(v *vector.Vector) error {
	for i, t := range vector.Values[int64](v) {
		if uint64(t-temporal.MinTimestamp) > uint64(temporal.MaxTimestamp)+uint64(-temporal.MinTimestamp) &&
			!v.IsNull(i) {
			return temporal.ErrTimestampRange
		}
	}
	return nil
}

// wallClock reads instants on a zone's clock, a batch at a time.
type wallClock struct {
	zone   *temporal.Zone
	buffer []int64
}

// read returns values that last until the next call.
func (w *wallClock) read(v *vector.Vector) ([]int64, error) {
	instants := vector.Values[int64](v)
	if w.zone.IsUTC() {
		return instants, nil
	}
	w.buffer = vector.Sized(w.buffer, len(instants))
	for i, instant := range instants {
		w.buffer[i] = instant + w.zone.Offset(instant)
	}
	return w.buffer, checkTimestamps(v)
}

// dateMemo remembers a function of the date. A column has few distinct dates, so the calendar is seldom consulted.
type dateMemo struct {
	compute func(date int32) int32
	slots   [memoDays]struct{ date, result int32 }
}

const memoDays = 4096

func newDateMemo(compute func(int32) int32) *dateMemo {
	m := &dateMemo{compute: compute}
	m.slots[0].result = compute(0) // the only empty slot that a date can match
	return m
}

func (m *dateMemo) ofDates(dates, results []int32) {
	results = results[:len(dates)]
	for i, day := range dates {
		slot := &m.slots[day&(memoDays-1)]
		if slot.date != day {
			slot.date, slot.result = day, m.compute(day)
		}
		results[i] = slot.result
	}
}

func (m *dateMemo) ofTimestamps(timestamps []int64, results []int32) {
	results = results[:len(timestamps)]
	for i, t := range timestamps {
		results[i] = int32(temporal.FloorDiv(t, temporal.Day))
	}
	m.ofDates(results, results)
}
