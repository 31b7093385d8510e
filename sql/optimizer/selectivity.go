package optimizer

import (
	"github.com/tarn-sql/tarn/sql/plan"
)

// share returns the share of rows that meet all the conditions. Bounds on one column count as one range.
func (e *estimator) share(conditions []plan.Expr) float64 {
	type span struct{ from, to float64 }
	share, spans := 1.0, map[*plan.Column]span{}
	var ranged []*plan.Column
	for _, condition := range conditions {
		column, below, isUpper := e.position(condition)
		if column == nil {
			share *= e.conditionShare(condition)
			continue
		}
		s, ok := spans[column]
		if !ok {
			s, ranged = span{to: 1}, append(ranged, column)
		}
		if isUpper {
			s.to = min(s.to, below)
		} else {
			s.from = max(s.from, below)
		}
		spans[column] = s
	}
	for _, column := range ranged {
		share *= max(spans[column].to-spans[column].from, 1/e.columns[column].distinct)
	}
	return share
}

// position returns, for a bound on a column with known extremes, the share of its values that lie below the bound.
func (e *estimator) position(condition plan.Expr) (column *plan.Column, below float64, isUpper bool) {
	name, args := plan.AsCall(condition)
	if name != "<" && name != "<=" && name != ">" && name != ">=" {
		return nil, 0, false
	}
	column, _ = args[0].(*plan.Column)
	value, _ := plan.ValueOf(args[1])
	bound, isNumber := asNumber(value)
	estimate := e.columns[column]
	if !estimate.bounded || !isNumber {
		return nil, 0, false
	}
	step := 0.0
	if estimate.counted {
		step = 1
	}
	if name == "<=" || name == ">" {
		bound += step
	}
	if width := estimate.high + step - estimate.low; width > 0 {
		return column, min(max((bound-estimate.low)/width, 0), 1), name[0] == '<'
	}
	return nil, 0, false
}

func (e *estimator) conditionShare(condition plan.Expr) float64 {
	apply, ok := condition.(*plan.Apply)
	if !ok {
		return unknownShare
	}
	switch name, args := plan.AsCall(apply); {
	case name == plan.Equals && plan.Equal(args[0], args[1]):
		return 1
	case name == plan.Equals:
		return e.valueShare(args[0])
	case name == "<>":
		return 1 - e.valueShare(args[0])
	case name == "like" || name == "ilike": // a search, which is as picky as an equality
		return equalityShare
	case apply.Op == plan.OpIn:
		return min(e.valueShare(apply.Args[0])*float64(len(apply.Args)-1), 1)
	case apply.Op == plan.OpIsNull:
		return nullShare
	case apply.Op == plan.OpNot:
		return max(1-e.conditionShare(apply.Args[0]), equalityShare)
	case apply.Op == plan.OpOr:
		missed := 1.0
		for _, alternative := range apply.Args {
			missed *= 1 - e.share(plan.Operands(alternative, plan.OpAnd))
		}
		return 1 - missed
	}
	return unknownShare
}

// valueShare returns the share of rows in which an expression has one given value.
func (e *estimator) valueShare(expr plan.Expr) float64 {
	estimate := e.of(expr, 1/equalityShare)
	if estimate.counted {
		return 1 / max(estimate.distinct, 2)
	}
	return max(equalityShare, 1/max(estimate.distinct, 2))
}
