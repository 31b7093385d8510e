package binder

import (
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/types"
)

var summaryColumns = []types.Field{
	{Name: "column_name", Type: types.Text},
	{Name: "column_type", Type: types.Text},
	{Name: "count", Type: types.BigInt},
	{Name: "null_count", Type: types.BigInt},
	{Name: "null_percentage", Type: types.Decimal(5, 2)},
	{Name: "min", Type: types.Text},
	{Name: "max", Type: types.Text},
	{Name: "avg", Type: types.Double},
	{Name: "std", Type: types.Double},
}

// Summarize aggregates the source into one wide row, and then cuts that into a row for each of its columns.
func (b *Binder) Summarize(syntax *ast.Summarize) (plan.Node, error) {
	source, err := b.Table(syntax.Source)
	if err != nil {
		return nil, err
	}
	s := summary{build: b.builder(), totals: &plan.Aggregate{Input: source}}
	cut, rows := &plan.Expand{Input: s.totals}, s.total("count")
	for _, field := range summaryColumns {
		cut.Columns = append(cut.Columns, plan.NewColumn(field.Name, field.Type))
	}
	for _, column := range source.Output() {
		cut.Rows = append(cut.Rows, s.row(column, rows))
	}
	return &plan.Project{Input: cut, Assignments: plan.Keep(cut.Columns)}, nil
}

type summary struct {
	build  plan.Builder
	totals *plan.Aggregate
}

func (s summary) total(function string, args ...plan.Expr) plan.Expr {
	call := s.build.Aggregate(function, args...)
	s.totals.Calls = append(s.totals.Calls, call)
	return call.Column
}

// row returns the values of summaryColumns. Those that a column's type does not have are NULL.
func (s summary) row(column *plan.Column, rows plan.Expr) []plan.Expr {
	t := column.Type()
	nulls := s.build.Call("-", rows, s.total("count", column))
	least, greatest := plan.Null(types.Text), plan.Null(types.Text)
	mean, deviation := plan.Null(types.Double), plan.Null(types.Double)
	if !t.IsNested() && t.Kind != types.KindJSON {
		least, greatest = s.total("min", column), s.total("max", column)
	}
	if t.IsNumber() {
		number := plan.Cast(column, types.Double)
		mean, deviation = s.total("avg", number), s.total("stddev_samp", number)
	}
	row := []plan.Expr{
		plan.Literal(types.NewText(column.Name)), plan.Literal(types.NewText(t.String())),
		rows, nulls, s.percentage(nulls, rows), least, greatest, mean, deviation,
	}
	for i, field := range summaryColumns {
		row[i] = plan.Cast(row[i], field.Type)
	}
	return row
}

// percentage is NULL if the whole is zero.
func (s summary) percentage(part, whole plan.Expr) plan.Expr {
	share := s.build.Call("/", plan.Cast(part, types.Double), plan.Cast(whole, types.Double))
	return plan.Case(s.build.Call(">", whole, plan.BigInt(0)),
		s.build.Call("*", share, plan.Literal(types.NewFloat(types.Double, 100))), plan.Null(types.Double))
}
