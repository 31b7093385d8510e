package operator

import (
	"context"

	"github.com/tarn-sql/tarn/exec/expr"
	"github.com/tarn-sql/tarn/exec/internal/hashtable"
	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// probe is one worker's side of a join.
type probe struct {
	*Join
	build  *buildSide
	next   pipeline.Push
	prober *hashtable.Prober

	keys  []*vector.Vector
	first []uint32 // each left row's next candidate, or 0
	// matched and unknown say for each left row whether it had a match, and whether a mark join's test gave NULL.
	matched, unknown []bool
	// lefts and rights are pairs of rows, counted from 0.
	lefts, rights []uint32

	residual, test *pairProgram
	kept           vector.Selection
	left           picker
	right          rightPicker
	marks          *vector.Vector
}

// pairProgram computes a condition on pairs of rows.
type pairProgram struct {
	program *expr.Program
	left    picker
	right   rightPicker
}

func (j *Join) newProbe(build *buildSide, next pipeline.Push) (p *probe, err error) {
	p = &probe{
		Join: j, build: build, next: next, prober: build.index.NewProber(), keys: make([]*vector.Vector, len(j.Keys)),
		left: picker{indexes: j.KeepLeft}, right: rightPicker{build: build, indexes: j.KeepRight},
		marks: vector.New(types.Boolean),
	}
	if p.residual, err = j.compilePairs(j.Residual, build); err == nil {
		p.test, err = j.compilePairs(j.Test, build)
	}
	return p, err
}

func (j *Join) compilePairs(condition plan.Expr, build *buildSide) (p *pairProgram, err error) {
	if condition == nil {
		return nil, nil
	}
	p = &pairProgram{right: rightPicker{build: build}}
	used := plan.SetOf(plan.Used(condition))
	var inputs []*plan.Column
	pick := func(side Stream) (indexes []int) {
		for i, column := range side.Columns {
			if used[column] {
				inputs, indexes = append(inputs, column), append(indexes, i)
			}
		}
		return indexes
	}
	p.left.indexes = pick(j.Left)
	p.right.indexes = pick(j.Right)
	p.program, err = expr.Compile([]plan.Expr{condition}, inputs, j.Left.X.Session)
	return p, err
}

func (p *pairProgram) eval(batch *vector.Batch, lefts, rights []uint32) (*vector.Vector, error) {
	pairs := p.left.pick(batch, lefts, false)
	pairs.Columns = p.right.appendTo(pairs.Columns, rights, false)
	result, err := p.program.Eval(pairs)
	if err != nil {
		return nil, err
	}
	return result.Columns[0], nil
}

func (p *probe) probe(ctx context.Context, batch *vector.Batch) error {
	for i, key := range p.Keys {
		p.keys[i] = batch.Columns[key.Left]
	}
	p.first = vector.Sized(p.first, batch.Rows)
	p.prober.Find(p.keys, p.first)
	unconditional := p.residual == nil && p.test == nil
	if unconditional && p.givesPairs() && p.build.index.Unique() && p.build.matched == nil && p.build.carry == nil {
		return p.pushLookups(batch)
	}
	p.matched, p.unknown = vector.Sized(p.matched, batch.Rows), vector.Sized(p.unknown, batch.Rows)
	clear(p.matched)
	clear(p.unknown)
	if p.build.carry != nil {
		p.build.carry.restore(p.matched, p.unknown)
	}
	if unconditional && !p.Kind.ReturnsRight() {
		for row, first := range p.first {
			p.matched[row] = p.matched[row] || first != 0
		}
		return p.pushLeftRows(batch)
	}
	for row := 0; row < batch.Rows; {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		row = p.nextPairs(row)
		if err := p.matchPairs(batch); err != nil {
			return err
		}
	}
	return p.pushLeftRows(batch)
}

func (p *probe) givesPairs() bool { return p.Kind.ReturnsLeft() && p.Kind.ReturnsRight() }

// pushLookups serves the usual join, in which a left row has at most one match, and often passes on untouched.
func (p *probe) pushLookups(batch *vector.Batch) error {
	p.lefts, p.rights = vector.Sized(p.lefts, batch.Rows), vector.Sized(p.rights, batch.Rows)
	lefts, rights, count := p.lefts, p.rights, 0
	if p.Kind.KeepsLeft() {
		nullRow := uint32(p.build.rows.Rows)
		for row, first := range p.first {
			rights[row] = min(first-1, nullRow)
			count += vector.Bit(first != 0)
		}
		return p.pushPairs(batch, vector.Identity(batch.Rows), rights, true, count < batch.Rows)
	}
	for row, first := range p.first {
		lefts[count], rights[count] = uint32(row), first-1
		count += vector.Bit(first != 0)
	}
	return p.pushPairs(batch, lefts[:count], rights[:count], count == batch.Rows, false)
}

func (p *probe) pushPairs(batch *vector.Batch, lefts, rights []uint32, whole, padded bool) error {
	if len(lefts) == 0 {
		return nil
	}
	out := p.left.pick(batch, lefts, whole)
	out.Columns = p.right.appendTo(out.Columns, rights, padded)
	return p.next(out)
}

// nextPairs lists up to a batch of candidates, from the given left row on, and returns the row to go on with.
func (p *probe) nextPairs(row int) int {
	limit, index, count := p.Left.X.BatchRows, p.build.index, 0
	lefts, rights := vector.Sized(p.lefts, limit), vector.Sized(p.rights, limit)
	// Where only the fact of a match counts, the rows that have one need no more candidates.
	leftSettles, keySettles := !p.Kind.ReturnsRight(), !p.Kind.ReturnsLeft() && p.residual == nil
	for ; row < len(p.first); row++ {
		candidate := p.first[row]
		if leftSettles && p.matched[row] || keySettles && p.build.matched[candidate].Load() {
			continue
		}
		for ; candidate != 0 && count < limit; candidate = index.Next(candidate) {
			lefts[count], rights[count] = uint32(row), candidate-1
			count++
		}
		p.first[row] = candidate
		if candidate != 0 {
			break
		}
	}
	p.lefts, p.rights = lefts[:count], rights[:count]
	return row
}

// matchPairs tests the candidates, records the matches, and gives them if the join gives pairs.
func (p *probe) matchPairs(batch *vector.Batch) error {
	for _, condition := range []*pairProgram{p.residual, p.test} {
		if condition != nil && len(p.lefts) > 0 {
			if err := p.keepTrue(condition, batch); err != nil {
				return err
			}
		}
	}
	for _, row := range p.lefts {
		if p.Kind == plan.SingleJoin && p.matched[row] {
			return sqlerr.New(sqlerr.CardinalityViolation, "more than one row returned by a subquery used as an expression")
		}
		p.matched[row] = true
	}
	for i := 0; i < len(p.rights) && p.build.matched != nil; i++ {
		if flag := &p.build.matched[p.rights[i]+1]; !flag.Load() {
			flag.Store(true)
		}
	}
	if !p.givesPairs() {
		return nil
	}
	return p.pushPairs(batch, p.lefts, p.rights, false, false)
}

func (p *probe) keepTrue(condition *pairProgram, batch *vector.Batch) error {
	results, err := condition.eval(batch, p.lefts, p.rights)
	if err != nil {
		return err
	}
	for i := 0; i < len(p.lefts) && condition == p.test && results.MayHaveNulls(); i++ {
		p.unknown[p.lefts[i]] = p.unknown[p.lefts[i]] || results.IsNull(i)
	}
	p.kept = expr.TrueRows(results, p.kept)
	vector.Gather(p.lefts, p.lefts, p.kept)
	vector.Gather(p.rights, p.rights, p.kept)
	p.lefts, p.rights = p.lefts[:len(p.kept)], p.rights[:len(p.kept)]
	return nil
}

// pushLeftRows gives what the join gives once for a left row, now that its matches are known.
func (p *probe) pushLeftRows(batch *vector.Batch) error {
	if carry := p.build.carry; carry != nil {
		carry.save(p.matched, p.unknown)
		if !carry.last {
			return nil
		}
	}
	if p.Kind == plan.MarkJoin {
		return p.pushMarks(batch)
	}
	if p.Kind != plan.SemiJoin && !p.Kind.KeepsLeft() {
		return nil
	}
	lefts, wanted, count := vector.Sized(p.lefts, batch.Rows), p.Kind == plan.SemiJoin, 0
	for row, matched := range p.matched {
		lefts[count] = uint32(row)
		count += vector.Bit(matched == wanted)
	}
	p.lefts, p.rights = lefts[:count], vector.Sized(p.rights, count)
	for i := range p.rights {
		p.rights[i] = uint32(p.build.rows.Rows)
	}
	return p.pushPairs(batch, p.lefts, p.rights, count == batch.Rows, true)
}

func (p *probe) pushMarks(batch *vector.Batch) error {
	copy(vector.Resize[bool](p.marks, batch.Rows), p.matched)
	nullKeysCount := p.TestIsKey && p.build.whole.rows > 0
	nullOnRight := p.build.whole.nullKeys > 0
	for row, matched := range p.matched {
		if !matched && (p.unknown[row] || nullOnRight || nullKeysCount && p.keys[0].IsNull(row)) {
			p.marks.SetNull(row)
		}
	}
	out := p.left.whole(batch)
	out.Columns = append(out.Columns, p.marks)
	return p.next(out)
}
