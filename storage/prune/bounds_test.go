package prune

import (
	"strings"
	"testing"

	"github.com/tarn-sql/tarn/sql/types"
)

func TestLongBoundsStillEncloseTheValue(t *testing.T) {
	repeat := strings.Repeat
	for _, c := range []struct {
		typ                 types.Type
		value, lower, upper string
	}{
		{types.Text, repeat("é", 16), repeat("é", 16), repeat("é", 16)},
		{types.Text, repeat("é", 17), repeat("é", 16), repeat("é", 15) + "ê"},
		{types.Text, repeat("\ud7ff", 17), repeat("\ud7ff", 16), repeat("\ud7ff", 15) + "\ue000"},
		{types.Text, "a" + repeat("\U0010ffff", 16), "a" + repeat("\U0010ffff", 15), "b"},
		{types.Text, repeat("\U0010ffff", 17), repeat("\U0010ffff", 16), ""},
		{types.Binary, "a" + repeat("\xff", 16), "a" + repeat("\xff", 15), "b"},
		{types.Binary, repeat("\xff", 17), repeat("\xff", 16), ""},
	} {
		value := types.NewBytes(c.typ, c.value)
		lower, upper := ShortMin(value, 16), ShortMax(value, 16)
		if lower.Text() != c.lower || upper.Text() != c.upper || upper.IsNull() != (c.upper == "") {
			t.Errorf("%q: got %q to %q", c.value, lower.Text(), upper.Text())
		}
	}
}
