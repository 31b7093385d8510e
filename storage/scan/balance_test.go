package scan

import (
	"math"
	"slices"
	"testing"
)

type rowGroup struct {
	Split
	rows int64
}

func (g rowGroup) Rows() int64 { return g.rows }

func (g rowGroup) Divide(n int) []Split {
	return slices.Repeat([]Split{rowGroup{rows: g.rows / int64(n)}}, n)
}

func TestOnlyTheLastSplitsAreCut(t *testing.T) {
	const m = 1 << 20
	for _, c := range []struct {
		workers     int
		given, want []int64
	}{
		{1, []int64{m}, []int64{m}},
		{8, []int64{1000, 1000}, []int64{1000, 1000}},
		{8, []int64{3 * minPieceRows}, []int64{minPieceRows, minPieceRows, minPieceRows}},
		{2, []int64{m, m, m, m, m}, []int64{m, m, m, m / 2, m / 2, m / 4, m / 4, m / 4, m / 4}},
		{2, []int64{math.MaxInt64, 1}, append(slices.Repeat([]int64{math.MaxInt64 / 4}, 4), 1)}, // as a corrupt footer may claim
	} {
		var splits []Split
		for _, rows := range c.given {
			splits = append(splits, rowGroup{rows: rows})
		}
		var got []int64
		for _, split := range Balance(splits, c.workers) {
			got = append(got, split.Rows())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%d workers get %v as %v, want %v", c.workers, c.given, got, c.want)
		}
	}
}
