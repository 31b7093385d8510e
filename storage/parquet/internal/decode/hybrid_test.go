package decode

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func pack(data []byte, values []uint32, width int) []byte {
	start := len(data)
	data = append(data, make([]byte, (len(values)*width+7)/8)...)
	for bit := range len(values) * width {
		data[start+bit/8] |= byte(values[bit/width]>>(bit%width)&1) << (bit % 8)
	}
	return data
}

func randomValues(random *rand.Rand, n, width int) []uint32 {
	values := make([]uint32, n)
	for i := range values {
		values[i] = min(random.Uint32()&(1<<width-1), math.MaxUint32-1)
	}
	return values
}

// randomRuns returns encoded runs, most of them short, and their values.
func randomRuns(random *rand.Rand, width int) (data []byte, values []uint32) {
	for len(values) < 3000 {
		count := 1 + random.IntN([]int{3, 3, 12, 90}[random.IntN(4)])
		run := randomValues(random, count*groupSize, width)
		if random.IntN(2) == 0 {
			data = pack(binary.AppendUvarint(data, uint64(count<<1|1)), run, width)
		} else {
			run = slices.Repeat(run[:1], count)
			data = pack(binary.AppendUvarint(data, uint64(count<<1)), run[:1], width)
		}
		values = append(values, run...)
	}
	return data, values
}

func TestUnpackAgreesWithItsPortableTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for width := range 33 {
		for _, n := range []int{1, 7, 8, 9, 64, 257, 1000} {
			want := randomValues(random, n, width)
			for _, spare := range []int{0, 5, 64} {
				data := append(pack(nil, want, width), slices.Repeat([]byte{0xff}, spare)...)
				for _, implementation := range []func([]uint32, []byte, int) uint32{unpack, unpackPortable} {
					got := make([]uint32, n+1)
					if highest := implementation(got[:n], data, width); highest != slices.Max(want) ||
						!slices.Equal(got[:n], want) || got[n] != 0 {
						t.Fatalf("%d values of width %d differ", n, width)
					}
				}
			}
		}
	}
}

func TestHybridReadsSkipsAndPicks(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for round := range 33 * 4 {
		width := round % 33
		data, values := randomRuns(random, width)
		h := NewHybrid(data, width, slices.Max(values)+1)
		for len(values) > 0 {
			n := 1 + random.IntN(min(len(values), 700))
			got, want := make([]uint32, n+1), values[:n]
			var err error
			switch random.IntN(4) {
			case 0:
				want, err = nil, h.Skip(n)
			case 1:
				picks := slices.Compact([]uint32{uint32(n / 3), uint32(n / 2), uint32(n - 1)})
				want = nil
				for _, pick := range picks {
					want = append(want, values[pick])
				}
				err = h.Pick(got[:len(picks)], picks)
			default:
				err = h.Read(got[:n])
			}
			if err != nil || !slices.Equal(got[:len(want)], want) || got[n] != 0 {
				t.Fatalf("width %d: %v", width, err)
			}
			values = values[n:]
		}
		if err := h.Read(make([]uint32, 1)); !errors.Is(err, ErrShort) {
			t.Fatalf("width %d: reading past the end gives %v", width, err)
		}
	}
}

func TestHybridRefusesValuesAtItsLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for width := 1; width <= 32; width++ {
		data, values := randomRuns(random, width)
		h := NewHybrid(data, width, slices.Max(values))
		if err := h.Read(values); !errors.Is(err, errRange) {
			t.Errorf("width %d: got %v", width, err)
		}
	}
}

func TestBitsAndSpread(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 20 {
		data, levels := randomRuns(random, 1)
		var valid Bits
		valid.Reset(len(levels))
		h := NewHybrid(data, 1, 2)
		if err := h.ReadBits(&valid, len(levels)); err != nil {
			t.Fatal(err)
		}
		got, want, count := make([]int, len(levels)), make([]int, len(levels)), 0
		for row, level := range levels {
			want[row] = -1
			if level == 1 {
				got[count], want[row] = row, row
				count++
			}
		}
		Spread(got, valid.Count(0, len(levels)), &valid, -1)
		if !slices.Equal(got, want) {
			t.Fatal("values are not at their rows")
		}
	}
}

// FuzzHybrid holds the loop over whole runs, which may be assembly, to the portable reading of single values.
func FuzzHybrid(f *testing.F) {
	for _, width := range []uint8{1, 3, 12, 25, 32} {
		data, _ := randomRuns(rand.New(rand.NewPCG(5, 5)), int(width))
		f.Add(data, width, uint32(math.MaxUint32), uint16(2000))
		f.Add(data, width, uint32(5), uint16(2000))
	}
	f.Fuzz(func(t *testing.T, data []byte, width uint8, limit uint32, n uint16) {
		whole := NewHybrid(data, int(width%33), limit)
		single, got, want := whole, make([]uint32, n), make([]uint32, n)
		var wantErr error
		for i := 0; i < len(want) && wantErr == nil; i++ {
			wantErr = single.Pick(want[i:i+1], []uint32{0})
		}
		if err := whole.Read(got); (err == nil) != (wantErr == nil) || err == nil && !slices.Equal(got, want) {
			t.Fatalf("reading gives %v, picking gives %v", err, wantErr)
		}
	})
}

func BenchmarkHybrid(b *testing.B) {
	data, values := randomRuns(rand.New(rand.NewPCG(6, 6)), 9)
	b.SetBytes(int64(4 * len(values)))
	for b.Loop() {
		h := NewHybrid(data, 9, 1<<9)
		if err := h.Read(values); err != nil {
			b.Fatal(err)
		}
	}
}
