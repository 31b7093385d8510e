package aggregate

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/calltest"
	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/temporal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

type (
	record = []types.Value
	// model computes an aggregate of type t from all of a group's rows.
	model func(t types.Type, rows []record) types.Value
)

var (
	wide     = types.Decimal(30, 2)
	everyOne = []types.Type{
		types.Boolean, types.Integer, types.BigInt, types.Real, types.Double, wide, types.Numeric, types.Interval,
		types.Text, types.List(types.Integer),
	}
)

func randomValue(r *rand.Rand, t types.Type) types.Value {
	n := r.Int64N(40) - 20
	switch {
	case r.IntN(5) == 0:
		return types.Null(t)
	case t.Kind == types.KindBoolean:
		return types.NewBool(n < 15)
	case t.Kind == types.KindBigInt, t.Equal(wide):
		return types.NewInt(t, n*(math.MaxInt64/20))
	case t.IsFloat():
		return types.NewFloat(t, float64(n)/4)
	case t.Kind == types.KindNumeric:
		return types.NewNumeric(decimal.Numeric{Coefficient: decimal.FromInt64(n), Scale: 1})
	case t.Kind == types.KindInterval:
		return types.NewInterval(temporal.Interval{Micros: n})
	case t.Kind == types.KindText:
		return types.NewText(fmt.Sprintf("%d%900s", n, "")) // long enough to force sweeps
	case t.Kind == types.KindList:
		return types.NewNested(t, randomValue(r, t.Element()), randomValue(r, t.Element()))
	}
	return types.NewInt(t, n)
}

// randomColumn is flat, a dictionary or a constant.
func randomColumn(r *rand.Rand, t types.Type, rows int) *vector.Vector {
	flat, size := vector.New(t), []int{rows, 7, 1}[r.IntN(3)]
	for range size {
		flat.AppendValue(randomValue(r, t))
	}
	if size == rows {
		return flat
	}
	dictionary := vector.New(t)
	codes := dictionary.SetDictionary(flat, rows, true)
	for i := range codes {
		codes[i] = r.Uint32N(uint32(size))
	}
	return dictionary
}

// start returns an accumulator with the given groups, and the type of its result.
func start(t *testing.T, name string, groups int, params ...types.Type) (function.Accumulator, types.Type) {
	t.Helper()
	c := calltest.Case{Name: name}
	for _, param := range params {
		c.Args = append(c.Args, types.Null(param))
	}
	chosen, call, err := calltest.Resolve(Family, c, false)
	must(t, err)
	accumulator, err := chosen.Accumulator(call)
	must(t, err)
	accumulator.Grow(groups)
	return accumulator, call.Result
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// trial is an accumulator beside the rows that each of its groups stands for.
type trial struct {
	function.Accumulator
	rows [6][]record
}

func (a *trial) update(r *rand.Rand, params []types.Type) error {
	groups, args, one := make([]uint32, r.IntN(70)), []*vector.Vector{}, r.Uint32N(8)
	for _, param := range params {
		args = append(args, randomColumn(r, param, len(groups)))
	}
	for i := range groups {
		groups[i] = one
		if one >= 4 {
			groups[i] = r.Uint32N(4)
		}
		var row record
		for _, arg := range args {
			row = append(row, arg.Value(i))
		}
		a.rows[groups[i]] = append(a.rows[groups[i]], row)
	}
	if one < 4 {
		return a.UpdateOne(one, len(groups), args)
	}
	return a.Update(groups, args)
}

func (a *trial) merge(r *rand.Rand, other *trial) error {
	from, into := make([]uint32, 3), make([]uint32, 3)
	for i := range from {
		from[i], into[i] = r.Uint32N(6), r.Uint32N(6)
		a.rows[into[i]] = append(a.rows[into[i]], other.rows[from[i]]...)
	}
	return a.Merge(other.Accumulator, from, into)
}

func agree(t *testing.T, name string, want model, params ...types.Type) {
	t.Helper()
	r := rand.New(rand.NewPCG(1, 2))
	var trials [2]trial
	var result types.Type
	for i := range trials {
		trials[i].Accumulator, result = start(t, name, 6, params...)
	}
	for step := range 36 {
		a := &trials[r.IntN(2)]
		if step%4 == 3 {
			must(t, a.merge(r, &trials[r.IntN(2)]))
		} else {
			must(t, a.update(r, params))
		}
		out := vector.New(result)
		must(t, a.Finish(0, 2, out))
		must(t, a.Finish(2, 6, out))
		for group, rows := range a.rows {
			if got, expected := out.Value(group), want(result, rows); !alike(got, expected) {
				t.Fatalf("%s%v, step %d: got %s, want %s", name, params, step,
					calltest.Print(out, group), calltest.Print(vector.Of(result, expected), 0))
			}
		}
	}
}

func alike(a, b types.Value) bool {
	return types.Compare(a, b) == 0 ||
		a.Type.IsFloat() && !a.IsNull() && !b.IsNull() && math.Abs(a.Float()-b.Float()) < 1e-9*(1+math.Abs(b.Float()))
}

func complete(rows []record) []record {
	return slices.DeleteFunc(slices.Clone(rows), func(row record) bool {
		return slices.ContainsFunc(row, types.Value.IsNull)
	})
}

// skipping gives a model only complete rows, and NULL if there are none.
func skipping(m model) model {
	return func(t types.Type, rows []record) types.Value {
		if rows = complete(rows); len(rows) == 0 {
			return types.Null(t)
		}
		return m(t, rows)
	}
}

// best is the first value of the earliest row whose last value no other row beats.
func best(sign int) model {
	return func(t types.Type, rows []record) types.Value {
		value, key := types.Null(t), types.Value{}
		for _, row := range rows {
			if last := row[len(row)-1]; !last.IsNull() && (key.IsNull() || types.Compare(last, key)*sign > 0) {
				value, key = row[0], last
			}
		}
		return value
	}
}

func TestAggregatesOfEveryType(t *testing.T) {
	count := func(t types.Type, rows []record) types.Value { return types.NewInt(t, int64(len(complete(rows)))) }
	agree(t, "count", count)
	agree(t, "count", count, types.Integer, types.Double)
	for _, param := range everyOne {
		agree(t, "count", count, param)
		agree(t, "min", best(-1), param)
		agree(t, "max", best(1), param)
		agree(t, "min_by", best(-1), types.Text, param)
		agree(t, "max_by", best(1), param, types.Integer)
		agree(t, "any_value", best(0), param)
		agree(t, "last", func(t types.Type, rows []record) types.Value {
			if len(rows) == 0 {
				return types.Null(t)
			}
			return rows[len(rows)-1][0]
		}, param)
	}
}

func TestJoinedTexts(t *testing.T) {
	agree(t, "string_agg", func(t types.Type, rows []record) types.Value {
		joined := types.Null(t)
		for _, row := range rows {
			switch {
			case row[0].IsNull():
			case joined.IsNull():
				joined = row[0]
			default:
				joined = types.NewText(joined.Text() + row[1].Text() + row[0].Text())
			}
		}
		return joined
	}, types.Text, types.Text)
}

func TestSmallDistinctCountsAreExact(t *testing.T) {
	for _, param := range []types.Type{types.Double, types.Text, wide} {
		agree(t, "approx_distinct", func(t types.Type, rows []record) types.Value {
			rows = complete(rows)
			slices.SortFunc(rows, func(a, b record) int { return types.Compare(a[0], b[0]) })
			rows = slices.CompactFunc(rows, func(a, b record) bool { return a[0].Identical(b[0]) })
			return types.NewInt(t, int64(len(rows)))
		}, param)
	}
}

func exactTotal(rows []record) decimal.Numeric {
	total := new(big.Int)
	for _, row := range rows {
		total.Add(total, big.NewInt(row[0].Int()))
	}
	n, _ := decimal.Parse(total.String())
	n.Scale = rows[0][0].Numeric().Scale
	return n
}

func TestExactAggregates(t *testing.T) {
	for _, param := range []types.Type{types.SmallInt, types.BigInt, types.Decimal(9, 2), wide, types.Numeric} {
		agree(t, "sum", skipping(func(t types.Type, rows []record) types.Value {
			return calltest.Value(t, exactTotal(rows).String())
		}), param)
		agree(t, "avg", skipping(func(_ types.Type, rows []record) types.Value {
			mean, _ := exactTotal(rows).Div(decimal.Numeric{Coefficient: decimal.FromInt64(int64(len(rows)))})
			return types.NewNumeric(mean)
		}), param)
	}
	for name, combine := range map[string]func(a, b int64) int64{
		"bit_and": func(a, b int64) int64 { return a & b }, "bit_or": func(a, b int64) int64 { return a | b },
		"bit_xor": func(a, b int64) int64 { return a ^ b },
	} {
		agree(t, name, skipping(func(t types.Type, rows []record) types.Value {
			bits := rows[0][0].Int()
			for _, row := range rows[1:] {
				bits = combine(bits, row[0].Int())
			}
			return types.NewInt(t, bits)
		}), types.Integer)
	}
}

// moment is the mean of the product of the given columns' distances from their means.
func moment(rows []record, columns ...int) (total float64) {
	means := make([]float64, len(rows[0]))
	for i := range means {
		means[i] = floatSum(rows, i) / float64(len(rows))
	}
	for _, row := range rows {
		product := 1.0
		for _, i := range columns {
			product *= row[i].Float() - means[i]
		}
		total += product
	}
	return total / float64(len(rows))
}

func floatSum(rows []record, column int) (total float64) {
	for _, row := range rows {
		total += row[column].Float()
	}
	return total
}

func TestFloatAggregates(t *testing.T) {
	check := func(name string, formula func(rows []record, n float64) float64, params ...types.Type) {
		agree(t, name, skipping(func(t types.Type, rows []record) types.Value {
			if value := formula(rows, float64(len(rows))); !math.IsNaN(value) {
				return types.NewFloat(t, value)
			}
			return types.Null(t)
		}), params...)
	}
	d := types.Double
	check("sum", func(r []record, _ float64) float64 { return floatSum(r, 0) }, types.Real)
	check("avg", func(r []record, n float64) float64 { return floatSum(r, 0) / n }, d)
	check("var_pop", func(r []record, _ float64) float64 { return moment(r, 0, 0) }, d)
	check("stddev", func(r []record, n float64) float64 { return math.Sqrt(moment(r, 0, 0) * n / (n - 1)) }, d)
	check("skewness", func(r []record, _ float64) float64 {
		return moment(r, 0, 0, 0) / math.Pow(moment(r, 0, 0), 1.5)
	}, d)
	check("kurtosis", func(r []record, _ float64) float64 {
		return moment(r, 0, 0, 0, 0)/math.Pow(moment(r, 0, 0), 2) - 3
	}, d)
	check("covar_pop", func(r []record, _ float64) float64 { return moment(r, 0, 1) }, d, d)
	check("regr_slope", func(r []record, _ float64) float64 { return moment(r, 0, 1) / moment(r, 1, 1) }, d, d)
	check("corr", func(r []record, _ float64) float64 {
		return moment(r, 0, 1) / math.Sqrt(moment(r, 0, 0)*moment(r, 1, 1))
	}, d, d)
}

func TestEdges(t *testing.T) {
	const maxBigint, nines = "9223372036854775807", "99999999999999999999999999999999999999"
	for _, c := range []struct {
		name   string
		param  types.Type
		values []string
		want   string
	}{
		{"min", types.Double, []string{"NaN", "2", "NaN", "1"}, "1"},
		{"min", types.Real, []string{"NaN", "NaN"}, "NaN"},
		{"max", types.Double, []string{"1", "NaN", "Infinity"}, "NaN"},
		{"sum", types.BigInt, []string{maxBigint, maxBigint}, "18446744073709551614"},
		{"spark:sum", types.BigInt, []string{maxBigint, "1"}, "22003"},
		{"trino:sum", types.BigInt, []string{maxBigint, "1", "-2"}, "9223372036854775806"},
		{"sum", types.Decimal(38, 0), []string{nines, "1"}, "22003"},
		{"sum", types.Decimal(38, 0), []string{nines, nines, nines, nines}, "22003"},
		{"sum", types.Decimal(38, 0), []string{nines, nines, "-" + nines}, nines},
		{"sum", types.Numeric, []string{nines, nines}, "22003"},
		{"avg", types.Integer, []string{"1", "2", "2", "5"}, "2.5000000000000000"},
		{"spark:avg", types.SmallInt, []string{"1", "2"}, "1.5"},
		{"avg", types.Interval, []string{"1 month", "1 day"}, "15 days 12:00:00"},
		{"var_samp", types.Double, []string{"1000000000001", "1000000000002", "1000000000003"}, "1"},
		{"stddev", types.Double, []string{"0.1", "0.1", "0.1"}, "0"},
		{"stddev_pop", types.Double, []string{"Infinity"}, "NaN"},
		{"count_if", types.Boolean, []string{"t", "f", "t"}, "2"},
		{"count_if", types.Boolean, nil, "0"},
		{"approx_distinct", types.Double, []string{"0", "-0", "NaN", "NaN"}, "2"},
	} {
		a, result := start(t, c.name, 2, c.param)
		args := []*vector.Vector{vector.New(c.param)}
		for _, text := range c.values {
			args[0].AppendValue(calltest.Value(c.param, text))
		}
		must(t, a.Update(vector.Zeros(len(c.values)), args))
		must(t, a.UpdateOne(1, len(c.values), args))
		for group := range 2 {
			out := vector.New(result)
			if err := a.Finish(group, group+1, out); err != nil {
				out = vector.Of(types.Text, types.NewText(string(sqlerr.From(err).Code)))
			}
			if got := calltest.Print(out, 0); got != c.want {
				t.Errorf("%s%v, group %d: got %s, want %s", c.name, c.values, group, got, c.want)
			}
		}
	}
}

func TestLargeDistinctCountsAreClose(t *testing.T) {
	for _, distinct := range []int{1024, 1500, 20_000, 45_000, 300_000} {
		a, result := start(t, "approx_count_distinct", 3, types.Text)
		values, groups := vector.New(types.Text), []uint32{}
		for i := range distinct + 500 {
			values.AppendText(strconv.Itoa(i % distinct))
			groups = append(groups, uint32(i/700%3))
		}
		must(t, a.Update(groups, []*vector.Vector{values}))
		must(t, a.Merge(a, []uint32{1, 2}, []uint32{0, 0}))
		out := vector.New(result)
		must(t, a.Finish(0, 1, out))
		if got := out.Value(0).Int(); math.Abs(float64(got)/float64(distinct)-1) > 0.025 {
			t.Errorf("estimated %d for %d", got, distinct)
		}
	}
}

func TestReplacedRowsAreFreed(t *testing.T) {
	a, _ := start(t, "last", 1, types.Text)
	args := []*vector.Vector{vector.Of(types.Text, types.NewText(fmt.Sprintf("%1000s", "")))}
	for range 5000 {
		must(t, a.UpdateOne(0, 1, args))
	}
	if a.Size() > 4*sweepSlack {
		t.Errorf("one value holds %d bytes", a.Size())
	}
}

func TestEverydayAggregatesDoNotAllocate(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"count", "sum", "avg", "min", "max", "stddev"} {
		a, _ := start(t, name, 1, types.Double)
		for range 8 {
			args := []*vector.Vector{randomColumn(r, types.Double, 500)}
			if allocations := testing.AllocsPerRun(3, func() {
				must(t, a.Update(vector.Zeros(500), args))
				must(t, a.UpdateOne(0, 500, args))
			}); allocations > 0 {
				t.Errorf("%s allocates %v times for a batch", name, allocations)
			}
		}
	}
}
