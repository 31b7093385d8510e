package datetime

import (
	"math"
	"strings"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var extractAliases = []string{"date_part", "datepart"}

var extractFunctions = []function.Function{
	{
		Name: "extract", Aliases: extractAliases, Usage: "extract(field FROM x), date_part('field', x)",
		Description: "A field of a date, time, timestamp or interval: a unit from microsecond to " +
			"millennium, dow (0 is " +
			"Sunday), isodow, doy, isoyear, epoch, timezone, timezone_hour or timezone_minute. It is an integer, " +
			"except that second, millisecond and epoch are decimals.",
		Example: "extract(dow FROM DATE '2024-03-03')", Gives: "0",
		Overloads: extractOverloads(nil),
	},
	{
		Name: "extract", Aliases: extractAliases, Dialects: function.InSpark, Usage: "extract(field FROM x)",
		Description: "A field of a value, where dow is 1 for Sunday.",
		Example:     "extract(dow FROM DATE '2024-03-03')", Gives: "1",
		Overloads: extractOverloads(sparkFields),
	},
	{
		Name: "extract", Dialects: function.InTrino, Usage: "extract(field FROM x)",
		Description: "A field of a value, where dow is 7 for Sunday and second has no fraction.",
		Example:     "extract(dow FROM DATE '2024-03-03')", Gives: "7",
		Overloads: extractOverloads(trinoFields),
	},
}

func findField(name string, dialectFields map[string]*field) *field {
	name = strings.ToLower(name)
	if f, ok := dialectFields[name]; ok {
		return f
	}
	if unit, ok := temporal.LookupUnit(name); ok {
		return unitFields[unit]
	}
	return namedFields[name]
}

func extractOverloads(dialectFields map[string]*field) overloads {
	sources := []types.Type{timestampTZ, timestamp, date, timeOfDay, interval}
	return forTypes(sources, func(t types.Type) function.Overload {
		o := tight(byOption(0, func(call function.Call, name string) (function.Kernel, error) {
			f := findField(name, dialectFields)
			if f == nil {
				return nil, unknownUnit(name, t)
			}
			kernel := f.kernel(t, zoneOf(call, t))
			switch {
			case kernel == nil:
				return nil, unsuitableUnit(name, t)
			case call.Result.Kind == types.KindNumeric:
				return asNumeric(kernel, f.result()), nil
			}
			return kernel, nil
		}), types.Numeric, text, t)
		o.Derive = func(args []overload.Argument) ([]types.Type, types.Type, bool) {
			result := types.Numeric
			if len(args) == 2 && args[0].Constant {
				if f := findField(args[0].Value.Text(), dialectFields); f != nil {
					result = f.result()
				}
			}
			return []types.Type{text, t}, result, len(args) == 2
		}
		return o
	})
}

// kernel takes the field from a call's second argument. It is nil if values of t have no such field.
func (f *field) kernel(t types.Type, zone *temporal.Zone) function.Kernel {
	switch kind := t.Kind; {
	case f == epoch:
		return epochKernel(kind)
	case kind == types.KindInterval && f.ofInterval != nil:
		return intervalField(f.ofInterval)
	case kind == types.KindInterval:
		return nil
	case kind == types.KindTime && f.ofClock != nil:
		return timeField(f)
	case kind == types.KindDate && f.ofDate != nil:
		return ofDates(1, f.ofDate)
	case kind == types.KindTimestampTZ && f.ofOffset != nil:
		return rowwise(func(r row) (int32, error) {
			return int32(f.ofOffset(zone.Offset(arg[int64](r, 1)) / temporal.Second)), nil
		})
	case kind == types.KindDate, kind == types.KindTime, f.ofOffset != nil:
		return nil
	}
	loop, clock := f.ofClock, wallClock{zone: zone}
	if f.ofDate != nil {
		memo := newDateMemo(f.ofDate)
		loop = func(local []int64, out *vector.Vector) {
			memo.ofTimestamps(local, vector.Resize[int32](out, len(local)))
		}
	}
	return func(args []*vector.Vector, _ int, out *vector.Vector) error {
		local, err := clock.read(args[1])
		loop(local, out)
		return err
	}
}

// ofDates makes a kernel of a function of the date at one position of the call.
func ofDates(position int, compute func(int32) int32) function.Kernel {
	memo := newDateMemo(compute)
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		memo.ofDates(vector.Values[int32](args[position]), vector.Resize[int32](out, rows))
		return nil
	}
}

func timeField(f *field) function.Kernel {
	if f == unitFields[temporal.Hours] { // 24:00 is no hour of the next day
		return rowwise(func(r row) (int32, error) { return int32(arg[int64](r, 1) / temporal.Hour), nil })
	}
	return func(args []*vector.Vector, _ int, out *vector.Vector) error {
		f.ofClock(vector.Values[int64](args[1]), out)
		return nil
	}
}

func intervalField(take func(temporal.Interval) int64) function.Kernel {
	return func(args []*vector.Vector, _ int, out *vector.Vector) error {
		for i, value := range vector.Values[temporal.Interval](args[1]) {
			switch n := take(value); {
			case out.Layout() == types.LayoutInt64:
				vector.Append(out, n)
			case n >= math.MinInt32 && n <= math.MaxInt32 || args[1].IsNull(i):
				vector.Append(out, int32(n))
			default:
				return sqlerr.New(sqlerr.NumericValueOutOfRange, "integer out of range")
			}
		}
		return nil
	}
}

// epochLimit is the first count of microseconds that has too many digits for the type of epoch.
const epochLimit = 1_000_000_000_000_000_000

func epochKernel(kind types.Kind) function.Kernel {
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		results := vector.Resize[int64](out, rows)
		switch kind {
		case types.KindDate:
			for i, day := range vector.Values[int32](args[1]) {
				results[i] = daysAsMicros(int64(day))
			}
		case types.KindInterval:
			for i, value := range vector.Values[temporal.Interval](args[1]) {
				results[i] = intervalEpoch(value)
			}
		default:
			copy(results, vector.Values[int64](args[1]))
		}
		for i, micros := range results {
			if uint64(micros+epochLimit-1) >= 2*epochLimit-1 && !args[1].IsNull(i) {
				return sqlerr.New(sqlerr.NumericValueOutOfRange, "epoch of %s is out of range for type %s",
					args[1].Value(i), epoch.decimal)
			}
		}
		return nil
	}
}

// daysAsMicros stops well beyond epochLimit and well short of overflow.
func daysAsMicros(days int64) int64 {
	const bound = 2 * epochLimit / temporal.Day
	return min(max(days, -bound), bound) * temporal.Day
}

// intervalEpoch counts a year as 365.25 days and any other month as 30, as PostgreSQL does.
func intervalEpoch(i temporal.Interval) int64 {
	if i.Months == 0 && i.Days == 0 {
		return i.Micros
	}
	years, months := int64(i.Months/12), int64(i.Months%12)
	days := years*365 + years/4 + months*temporal.DaysPerMonth + int64(i.Days) + i.Micros/temporal.Day
	return daysAsMicros(days) + years%4*6*temporal.Hour + i.Micros%temporal.Day
}

// asNumeric widens the results of a kernel, which have type t, for a call whose field is not known in advance.
func asNumeric(kernel function.Kernel, t types.Type) function.Kernel {
	narrow := vector.New(t)
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		narrow.Reset()
		if err := kernel(args, rows, narrow); err != nil {
			return err
		}
		results := vector.Resize[decimal.Numeric](out, rows)
		for i := range results {
			results[i] = narrow.Value(i).Numeric()
		}
		return nil
	}
}
