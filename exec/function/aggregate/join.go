package aggregate

import (
	"slices"
	"unsafe"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

func joinedBy(usual string) []function.Overload {
	text, start := signature.Returns(types.Text), func(call function.Call) (function.Accumulator, error) {
		return newJoiner(call, call.Args[0].Type, usual), nil
	}
	return []function.Overload{
		{Signature: signature.Of(text, signature.Any), Accumulator: start},
		{Signature: signature.Of(text, notBinary, signature.As(types.Text)), Accumulator: start},
		{
			Signature:   function.Takes(types.Binary, types.Binary, types.Binary),
			Accumulator: func(call function.Call) (function.Accumulator, error) { return newJoiner(call, types.Text, ""), nil },
		},
	}
}

func notBinary(t types.Type) (types.Type, bool) { return t.Known(), t.Kind != types.KindBinary }

// joiner puts before each value the separator of that value's own row.
type joiner struct {
	format textual.Format // nil for values that are their own text
	usual  []byte
	groups []joined
	bytes  int64
}

// joined keeps its first separator too, which counts if it is merged after another.
type joined struct {
	text    []byte
	start   int // of the first value
	started bool
}

func newJoiner(call function.Call, t types.Type, usual string) *joiner {
	j := &joiner{usual: []byte(usual)}
	if t.Kind != types.KindText {
		j.format = textual.Formatter(t, call.Session.Zone)
	}
	return j
}

func (j *joiner) Grow(groups int) {
	j.groups = append(j.groups, make([]joined, groups-len(j.groups))...)
}

func (j *joiner) Size() int64 { return j.bytes + int64(cap(j.groups))*int64(unsafe.Sizeof(joined{})) }

func (j *joiner) Update(groups []uint32, args []*vector.Vector) error {
	for row, group := range groups {
		values, at := args[0].Locate(row)
		if values.IsNull(at) {
			continue
		}
		separator := j.usual
		if len(args) > 1 {
			separators, at := args[1].Locate(row)
			separator = separators.Bytes(at)
			if separators.IsNull(at) {
				separator = nil
			}
		}
		into := &j.groups[group]
		into.begin(len(separator))
		text := into.text
		text = append(text, separator...)
		if j.format == nil {
			text = append(text, values.Bytes(at)...)
		} else {
			text = j.format(text, values, at)
		}
		if err := j.keep(into, text); err != nil {
			return err
		}
	}
	return nil
}

func (g *joined) begin(start int) {
	if !g.started {
		g.start, g.started = start, true
	}
}

func (j *joiner) keep(into *joined, text []byte) error {
	j.bytes += int64(cap(text) - cap(into.text))
	into.text = text
	return column.CheckLength(len(text) - into.start)
}

func (j *joiner) UpdateOne(group uint32, rows int, args []*vector.Vector) error {
	return j.Update(slices.Repeat([]uint32{group}, rows), args)
}

func (j *joiner) Merge(other function.Accumulator, from, into []uint32) error {
	for i, group := range from {
		if source, target := other.(*joiner).groups[group], &j.groups[into[i]]; source.started {
			target.begin(source.start)
			if err := j.keep(target, append(target.text, source.text...)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *joiner) Finish(from, to int, out *vector.Vector) error {
	for _, group := range j.groups[from:to] {
		if !group.started {
			out.AppendNull()
			continue
		}
		if err := column.CheckRoom(out, len(group.text)-group.start); err != nil {
			return err
		}
		out.AppendBytes(group.text[group.start:])
	}
	return nil
}
