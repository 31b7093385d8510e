package operator

import (
	"context"
	"math/bits"

	"github.com/tarn-sql/tarn/exec/internal/hashtable"
	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/storage/spill"
	"github.com/tarn-sql/tarn/storage/vector"
)

// router returns the rows of a batch that belong to each part, borrowed until the next call.
type router func(*vector.Batch) ([]vector.Selection, error)

// divide runs the stream to its end, and keeps its rows in so many parts. One part needs no router.
func (s Stream) divide(ctx context.Context, parts int, newRouter func() router, purpose string) ([]spill.Set, error) {
	keepers := pipeline.NewLocal[spill.Keeper](s.X)
	err := s.Run(ctx, s.newSink(func(worker int) (pipeline.Push, error) {
		keepers[worker] = s.newKeeper(parts, purpose)
		if parts == 1 {
			return keepers[worker].AddAll, nil
		}
		route := newRouter()
		return func(batch *vector.Batch) error { return keepRouted(keepers[worker], route, batch) }, nil
	}))
	if err != nil {
		return nil, err
	}
	return spill.Gather(keepers.Started(), parts)
}

// redivide is divide for kept rows, which it releases.
func (s Stream) redivide(ctx context.Context, rows spill.Set, parts int, newRouter func() router, purpose string) ([]spill.Set, error) {
	sets, err := s.replay(rows.Chunks()).divide(ctx, parts, newRouter, purpose)
	rows.Release()
	// Many divisions may wait for their turn, and the allowance of each would add up.
	for i := 0; i < len(sets) && err == nil && !s.X.Memory.CanSpare(0); i++ {
		err = sets[i].Spill()
	}
	return sets, err
}

func keepRouted(keeper *spill.Keeper, route router, batch *vector.Batch) error {
	parts, err := route(batch)
	for part := 0; part < len(parts) && err == nil; part++ {
		err = keeper.Add(part, batch, parts[part])
	}
	return err
}

const (
	// partitionBits makes enough partitions to keep the workers busy, and to make most fit the processor's cache.
	partitionBits = 6
	partitions    = 1 << partitionBits
	// freeHashBits is how many of a hash's low bits no table uses.
	freeHashBits = 32
)

// radix is the bits of the keys' hash that choose a row's part.
type radix struct{ shift, bits int }

var firstRadix = radix{bits: partitionBits}

func (r radix) parts() int { return 1 << r.bits }

// next returns the bits that divide one of r's parts, with room to spare, into so many pieces. They run out at last.
func (r radix) next(pieces int) radix {
	shift := r.shift + r.bits
	return radix{shift: shift, bits: min(bits.Len(uint(pieces+pieces/4)), partitionBits, freeHashBits-shift)}
}

// spentIfSkewed returns r for a part of so many rows. If that is nearly all, one key has most, and no bits divide it.
func (r radix) spentIfSkewed(part, all int) radix {
	if part > all-all/8-1 {
		r.shift = freeHashBits - r.bits
	}
	return r
}

// router routes rows by the columns at keys.
func (r radix) router(keys []int) router {
	var hasher hashtable.Hasher
	var rows []uint32
	picked, parts := picker{indexes: keys}, make([]vector.Selection, r.parts())
	shift, mask := r.shift&63, uint64(r.parts()-1)&(partitions-1)
	return func(batch *vector.Batch) ([]vector.Selection, error) {
		hashes := hasher.Hash(picked.whole(batch).Columns, batch.Rows)
		var next [partitions]uint32
		for _, hash := range hashes {
			next[hash>>shift&mask]++
		}
		rows = vector.Sized(rows, batch.Rows)
		var start uint32
		for part, count := range next[:len(parts)] {
			parts[part], next[part], start = rows[start:start+count], start, start+count
		}
		for row, hash := range hashes {
			place := &next[hash>>shift&mask]
			rows[*place] = uint32(row)
			*place++
		}
		return parts, nil
	}
}

// divideByHash is divide by the columns at keys.
func (s Stream) divideByHash(ctx context.Context, by radix, keys []int, purpose string) ([]spill.Set, error) {
	return s.divide(ctx, by.parts(), func() router { return by.router(keys) }, purpose)
}

// redivideByHash is redivide by the columns at keys.
func (s Stream) redivideByHash(ctx context.Context, rows spill.Set, by radix, keys []int, purpose string) ([]spill.Set, error) {
	return s.redivide(ctx, rows, by.parts(), func() router { return by.router(keys) }, purpose)
}
