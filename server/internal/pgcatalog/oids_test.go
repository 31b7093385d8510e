package pgcatalog

import (
	"strconv"
	"testing"
)

func TestCollisions(t *testing.T) {
	const crowded oidRange = 1 << 12 // room for 1,024
	keys := make([]string, 500)
	for i := range keys {
		keys[i] = strconv.Itoa(i)
	}
	owners, hashes, moved := map[int64]string{}, map[int64]bool{}, 0
	for i, oid := range crowded.assign(keys) {
		hash := crowded.hash(keys[i])
		if other, taken := owners[oid]; taken || !crowded.has(oid) || oid&spareBits != 0 {
			t.Fatalf("key %s got %d, which is out of range or %q's", keys[i], oid, other)
		}
		if (oid != hash) != hashes[hash] {
			t.Errorf("key %s must move if, and only if, an earlier one has its hash", keys[i])
		}
		owners[oid], hashes[hash] = keys[i], true
		if oid != hash {
			moved++
		}
	}
	if moved == 0 {
		t.Error("no keys collided")
	}
}
