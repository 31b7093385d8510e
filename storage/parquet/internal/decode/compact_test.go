package decode

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tarn-sql/tarn/storage/vector"
)

func TestCompactAgreesWithGather(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 500 {
		codes, share := randomValues(random, random.IntN(400), 32), random.Float64()
		picks := slices.DeleteFunc(slices.Clone(vector.Identity(len(codes))), func(uint32) bool {
			return random.Float64() > share
		})
		want := slices.Clone(codes)
		vector.Gather(want, codes, picks)
		Compact(codes, picks)
		if !slices.Equal(codes, want) {
			t.Fatalf("picks %v differ", picks)
		}
	}
}
