// Package expr evaluates expressions over batches. It owns everything that function kernels are spared: constants,
// dictionaries, NULL arguments, and running a branch on only the rows that reach it.
package expr

import (
	"math"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// node is a compiled expression. It owns the buffers behind its result, which is borrowed until it next runs.
type node interface {
	eval(f *frame) (*vector.Vector, error)
}

// Program computes some expressions, for one worker.
type Program struct {
	roots  []node
	types  []types.Type
	frame  frame
	result vector.Batch

	pace   pace
	step   frame         // some rows of frame
	joined *vector.Batch // the results of several steps
}

// Compile prepares expressions over batches of the given columns.
func Compile(exprs []plan.Expr, inputs []*plan.Column, session *function.Session) (p *Program, err error) {
	defer sqlerr.Recover(&err)
	p = &Program{result: vector.Batch{Columns: make([]*vector.Vector, len(exprs))}, pace: pace{rows: math.MaxInt}}
	c := &compiler{session: session, slots: map[*plan.Column]int{}, width: len(inputs), pace: &p.pace}
	for i, column := range inputs {
		c.slots[column] = i
	}
	for _, e := range exprs {
		compile := c.compile
		if _, passedOn := e.(*plan.Column); passedOn {
			compile = c.unwatched
		}
		p.roots, p.types = append(p.roots, compile(e)), append(p.types, e.Type())
	}
	p.frame.columns = make([]*vector.Vector, c.width)
	return p, nil
}

// Each pushes the expressions' values, in several batches if any value on the way to them is long.
func (p *Program) Each(batch *vector.Batch, push func(*vector.Batch) error) error {
	p.load(batch)
	for rest := vector.Identity(batch.Rows); len(rest) > 0; {
		rows := rest[:min(p.pace.rows, len(rest))]
		result, err := p.run(p.step.subset(&p.frame, rows))
		if err == nil {
			err = push(result)
		}
		rest = rest[len(rows):]
		if err != nil {
			return err
		}
	}
	return nil
}

// Eval returns the expressions' values, borrowed until the next call and for no longer than the batch.
func (p *Program) Eval(batch *vector.Batch) (*vector.Batch, error) {
	if batch.Rows <= p.pace.rows {
		p.load(batch)
		return p.run(&p.frame)
	}
	if p.joined == nil {
		p.joined = vector.NewBatch(p.types)
	}
	p.joined.Reset()
	return p.joined, p.Each(batch, func(part *vector.Batch) error {
		p.joined.AppendAll(part)
		return nil
	})
}

func (p *Program) load(batch *vector.Batch) {
	p.frame.rows = batch.Rows
	copy(p.frame.columns, batch.Columns)
}

func (p *Program) run(f *frame) (*vector.Batch, error) {
	for i, root := range p.roots {
		column, err := root.eval(f)
		if err != nil {
			return nil, err
		}
		p.result.Columns[i] = column
	}
	p.result.Rows = f.rows
	p.pace.endStep()
	return &p.result, nil
}

// Predicate finds the rows that meet a condition, for one worker.
type Predicate struct {
	program  *Program
	selected vector.Selection
}

// CompilePredicate prepares a condition over batches of the given columns.
func CompilePredicate(condition plan.Expr, inputs []*plan.Column, session *function.Session) (*Predicate, error) {
	program, err := Compile([]plan.Expr{condition}, inputs, session)
	return &Predicate{program: program}, err
}

// Select returns the rows for which the condition is true, borrowed until the next call.
func (p *Predicate) Select(batch *vector.Batch) (vector.Selection, error) {
	result, err := p.program.Eval(batch)
	if err != nil {
		return nil, err
	}
	p.selected = TrueRows(result.Columns[0], p.selected)
	return p.selected, nil
}

// Evaluate returns the value of an expression that uses no columns.
func Evaluate(e plan.Expr, session *function.Session) (value types.Value, err error) {
	if value, ok := plan.ValueOf(e); ok {
		return value, nil
	}
	defer sqlerr.Recover(&err)
	program, err := Compile([]plan.Expr{e}, nil, session)
	if err != nil {
		return value, err
	}
	result, err := program.Eval(&vector.Batch{Rows: 1})
	if err != nil {
		return value, err
	}
	return result.Columns[0].Value(0), nil
}
