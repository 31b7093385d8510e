package expr

import (
	"github.com/tarn-sql/tarn/exec/cast"
	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// compiler panics with a *sqlerr.Error, which Compile recovers.
type compiler struct {
	session *function.Session
	slots   map[*plan.Column]int
	width   int
	pace    *pace
	// perEntry says that an enclosing expression already runs once for each entry of a dictionary.
	perEntry bool
}

func (c *compiler) compile(e plan.Expr) node { return c.pace.watch(c.unwatched(e), e.Type()) }

func (c *compiler) unwatched(e plan.Expr) node {
	switch e := e.(type) {
	case *plan.Column:
		return c.column(e)
	case *plan.Constant:
		return &constant{entry: vector.Of(e.Type(), e.Value), result: vector.New(e.Type())}
	case *plan.Apply:
		if c.perEntry {
			return c.apply(e)
		}
		if used := plan.Used(e); len(used) == 1 && !plan.IsVolatile(e) {
			c.perEntry = true
			defer func() { c.perEntry = false }()
			return &perEntry{column: c.column(used[0]), body: c.apply(e), pace: c.pace, result: vector.New(e.Result)}
		}
		return c.apply(e)
	}
	panic(sqlerr.New(sqlerr.InternalError, "cannot evaluate %s", e))
}

func (c *compiler) column(wanted *plan.Column) column {
	slot, ok := c.slots[wanted]
	if !ok {
		panic(sqlerr.New(sqlerr.InternalError, "column %q is not available here", wanted.Name))
	}
	return column(slot)
}

func (c *compiler) compileAll(exprs []plan.Expr) []node {
	nodes := make([]node, len(exprs))
	for i, e := range exprs {
		nodes[i] = c.compile(e)
	}
	return nodes
}

func (c *compiler) apply(e *plan.Apply) node {
	switch e.Op {
	case plan.OpCall:
		implementation := e.Function.(*function.Overload)
		kernel, err := implementation.Kernel(CallOf(e.Args, e.Result, c.session))
		sqlerr.Check(err)
		return c.call(e, kernel, implementation.Nulls)
	case plan.OpCast:
		convert, err := cast.New(e.Args[0].Type(), e.Result, cast.Options{Zone: c.session.Zone, Rounding: e.Rounding})
		sqlerr.Check(err)
		return c.call(e, func(args []*vector.Vector, _ int, out *vector.Vector) error { return convert(args[0], out) },
			function.HandlesNulls)
	case plan.OpNot:
		return c.call(e, not, function.IgnoresNulls)
	case plan.OpIn:
		return c.call(e.With(e.Args[0]), inKernel(e.Args[1:]), function.IgnoresNulls)
	case plan.OpIsNull:
		return &isNull{operand: c.compile(e.Args[0]), result: vector.New(types.Boolean)}
	case plan.OpAnd, plan.OpOr:
		return newLogical(e.Op == plan.OpOr, c.compileAll(e.Args))
	case plan.OpCase:
		return newChoice(e, c.compileAll(e.Args))
	case plan.OpCoalesce:
		return &coalesce{operands: c.compileAll(e.Args), merger: newMerger(e.Result)}
	case plan.OpTry:
		return &try{operand: c.compile(e.Args[0]), merger: newMerger(e.Result)}
	}
	value, slot := c.compile(e.Args[0]), c.width
	c.slots[e.Bound] = slot
	c.width++
	switch e.Op {
	case plan.OpLet:
		return &let{value: value, slot: slot, body: c.compile(e.Args[1])}
	case plan.OpReduce:
		return &reduce{pairwise: c.pairwise(e, value, slot), merger: newMerger(e.Result)}
	case plan.OpSort:
		return &mergeSort{pairwise: c.pairwise(e, value, slot), result: vector.New(e.Result)}
	}
	return &transform{
		list: value, slot: slot, body: c.compile(e.Args[1]), result: vector.New(e.Result),
		flat: vector.New(e.Args[0].Type()), elements: vector.New(e.Bound.Type()),
	}
}

// CallOf describes a call to the function that it calls.
func CallOf(args []plan.Expr, result types.Type, session *function.Session) function.Call {
	return function.Call{Args: plan.Arguments(args), Result: result, Session: session}
}

func newMerger(t types.Type) merger { return merger{parts: vector.New(t), result: vector.New(t)} }

type column int

func (c column) eval(f *frame) (*vector.Vector, error) { return f.column(int(c)), nil }

type constant struct{ entry, result *vector.Vector }

func (c *constant) eval(f *frame) (*vector.Vector, error) {
	c.result.SetConstant(c.entry, f.rows)
	return c.result, nil
}
