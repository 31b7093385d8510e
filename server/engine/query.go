package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/optimizer"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/vector"
)

// query returns the action that gives the rows of what the binder returned.
func (st *statement) query(node plan.Node, err error) (action, error) {
	if err != nil {
		return action{}, err
	}
	node = st.binder.ForClient(node)
	return action{columns: plan.FieldsOf(node), plan: node, run: func() (string, error) {
		rows := 0
		err := st.runInOrder(node, func(batch *vector.Batch) error {
			rows += batch.Rows
			return st.out.Rows(batch)
		})
		return fmt.Sprint("SELECT ", rows), err
	}}, nil
}

// listing returns the action that gives the rows of a source.
func (st *statement) listing(tag string, source scan.Source) action {
	return action{columns: source.Columns(), run: func() (string, error) { return tag, st.send(source) }}
}

// send gives the rows of a source to the output.
func (st *statement) send(source scan.Source) error {
	return st.runInOrder(plan.ScanOf(source), st.out.Rows)
}

func (st *statement) newOptimizer() *optimizer.Optimizer {
	memory := st.execution.Memory.Limit()
	if st.settings.ForceSpill {
		memory = 0
	}
	return optimizer.New(st.ctx, st.binder.Functions, st.binder.Evaluator, memory)
}

func (st *statement) optimize(node plan.Node) (plan.Node, error) {
	if isPlainValues(node) { // no rule can save as much as it costs
		return node, nil
	}
	return st.newOptimizer().Optimize(node, st.settings.DisabledRules)
}

// run optimizes a plan, which that consumes, and pushes its rows into a sink.
func (st *statement) run(node plan.Node, to *pipeline.Sink) error {
	optimized, err := st.optimize(node)
	if err != nil {
		return err
	}
	return st.runOptimized(optimized, to, nil)
}

func (st *statement) runInOrder(node plan.Node, push pipeline.Push) error {
	return st.run(node, st.execution.InOrder(push))
}

// isPlainValues reports whether a plan's rows are all in the statement itself.
func isPlainValues(node plan.Node) bool {
	if project, ok := node.(*plan.Project); ok {
		hasSubquery := func(a plan.Assignment) bool { return plan.HasSubquery(a.Expr) }
		return !slices.ContainsFunc(project.Assignments, hasSubquery) && isPlainValues(project.Input)
	}
	_, ok := node.(*plan.Values)
	return ok
}

func (st *statement) assert(syntax *ast.Assert) (action, error) {
	node, err := st.binder.Condition(syntax.Cond, "ASSERT")
	a := command("ASSERT", func() error {
		return st.runInOrder(node, func(row *vector.Batch) error {
			value := row.Columns[0].Value(0)
			if value.Bool() {
				return nil
			}
			return sqlerr.New(sqlerr.AssertFailure, "%s", cmp.Or(syntax.Message, "assertion failed")).
				WithDetail("The condition %s is %s.", syntax.CondText, value)
		})
	})
	a.plan = node
	return a, err
}
