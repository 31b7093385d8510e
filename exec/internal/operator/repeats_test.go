package operator

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// The SQL tests have too few rows to be divided by hash.
func TestWithoutRepeatsKeepsEachGroupsFirstsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, ends := range [][]int{{0}, {3, 3, 500}, {2 * cachedSetRows}, {0, 40, cachedSetRows, 2 * cachedSetRows}} {
		rows := vector.NewBatch([]types.Type{types.BigInt})
		rows.Rows = ends[len(ends)-1]
		values := vector.Resize[int64](rows.Columns[0], rows.Rows)
		var want []int64
		var wantEnds []int
		row := 0
		for _, end := range ends {
			seen := map[int64]bool{}
			for ; row < end; row++ {
				if values[row] = random.Int64N(int64(end)); !seen[values[row]] {
					seen[values[row]], want = true, append(want, values[row])
				}
			}
			wantEnds = append(wantEnds, len(want))
		}
		got, err := withoutRepeats(rows, ends)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(vector.Values[int64](got.Columns[0]), want) || !slices.Equal(ends, wantEnds) {
			t.Errorf("of %d rows, got %d that end at %v, want %d that end at %v", rows.Rows, got.Rows, ends, len(want), wantEnds)
		}
	}
}
