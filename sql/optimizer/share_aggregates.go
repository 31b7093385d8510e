package optimizer

import (
	"slices"

	"github.com/tarn-sql/tarn/sql/plan"
)

// maxSharedAggregates bounds the aggregates that each one is compared with.
const maxSharedAggregates = 64

// shareAggregates computes in one pass the aggregates that group the same rows in the same way, as repeated
// subqueries do. It also unites those that sum up different rows of one table, which is then read once.
func (o *Optimizer) shareAggregates() {
	var unions []*aggregateUnion
	var visit func(place *plan.Node)
	visit = func(place *plan.Node) {
		if aggregate, ok := (*place).(*plan.Aggregate); ok && sharable(aggregate) {
			if slices.ContainsFunc(unions, func(u *aggregateUnion) bool { return u.admit(place) }) {
				return
			}
			if len(unions) < maxSharedAggregates {
				// Those inside it come first, so that none is united with one that it reads.
				visit(&aggregate.Input)
				unions = append(unions, &aggregateUnion{members: []unionMember{{place, aggregate, plan.Mapping{}}}})
				return
			}
		}
		for _, input := range plan.Inputs(*place) {
			visit(input)
		}
	}
	for _, shared := range o.shared() {
		visit(&shared.Input)
	}
	visit(&o.root)
	var alone []*plan.Aggregate
	for _, u := range unions {
		if len(u.members) > 1 {
			u.unite()
		} else {
			alone = append(alone, u.members[0].Aggregate)
		}
	}
	o.shareInputs(alone)
}

// sharable leaves alone the aggregates that are all DISTINCT, which groupDistinct serves better.
func sharable(aggregate *plan.Aggregate) bool {
	return len(aggregate.Seeds) == 0 && !hasVolatile(aggregate) &&
		(len(aggregate.Calls) == 0 || !all(aggregate.Calls, func(call plan.AggregateCall) bool { return call.Distinct }))
}

// aggregateUnion is aggregates that can be computed as one.
type aggregateUnion struct{ members []unionMember }

type unionMember struct {
	place *plan.Node
	*plan.Aggregate
	toFirst plan.Mapping // from its input's columns to those of the first member
}

// wholeTable returns the scan under an aggregate without keys, if its filters can become those of the calls.
func wholeTable(aggregate *plan.Aggregate) *plan.Scan {
	scan, ok := aggregate.Input.(*plan.Scan)
	if !ok || len(aggregate.Keys) > 0 || len(scan.Filters) == 0 || hasVolatile(scan) {
		return nil
	}
	return scan
}

func (u *aggregateUnion) admit(place *plan.Node) bool {
	first, other := u.members[0], unionMember{place, (*place).(*plan.Aggregate), plan.Mapping{}}
	ours, theirs := first.Input, other.Input
	if a, b := wholeTable(first.Aggregate), wholeTable(other.Aggregate); a != nil && b != nil {
		ours, theirs = &plan.Scan{Picked: a.Picked, Table: a.Table}, &plan.Scan{Picked: b.Picked, Table: b.Table}
	}
	if !plan.Match(ours, theirs, other.toFirst) ||
		!slices.EqualFunc(plan.AssignedValues(first.Keys), plan.SubstituteAll(plan.AssignedValues(other.Keys), other.toFirst), plan.Equal) {
		return false
	}
	u.members = append(u.members, other)
	return true
}

func (u *aggregateUnion) unite() {
	first := u.members[0]
	united := &plan.Aggregate{Input: first.Input}
	for _, key := range first.Keys {
		united.Keys = append(united.Keys, plan.Assignment{Column: key.Column.Fresh(), Expr: key.Expr})
	}
	shared, conditions := &plan.Shared{Name: "aggregates", Input: united}, u.liftFilters()
	for i, member := range u.members {
		scan := readShared(shared, plan.Assigned(member.Keys))
		for _, call := range member.Calls {
			result := call.Column
			call.Column, call.Args = result.Fresh(), plan.SubstituteAll(call.Args, member.toFirst)
			call.Filter, call.Order = plan.Substitute(call.Filter, member.toFirst), slices.Clone(call.Order)
			for j := range call.Order {
				call.Order[j].Expr = plan.Substitute(call.Order[j].Expr, member.toFirst)
			}
			if conditions != nil {
				call.Filter = both(conditions[i], call.Filter)
			}
			index := slices.IndexFunc(united.Calls, func(other plan.AggregateCall) bool { return plan.SameCall(other, call) })
			if index < 0 {
				index, united.Calls = len(united.Calls), append(united.Calls, call)
			}
			scan.Add(result, len(united.Keys)+index)
		}
		*member.place = scan
	}
}

// liftFilters makes the first member's scan give the rows of all, and returns each one's condition if they differ.
func (u *aggregateUnion) liftFilters() []plan.Expr {
	scan := wholeTable(u.members[0].Aggregate)
	if scan == nil {
		return nil
	}
	var conditions, distinct []plan.Expr
	for _, member := range u.members {
		condition := plan.Substitute(plan.And(wholeTable(member.Aggregate).Filters...), member.toFirst)
		conditions = append(conditions, condition)
		if plan.IndexOf(distinct, condition) < 0 {
			distinct = append(distinct, condition)
		}
	}
	if len(distinct) == 1 {
		return nil
	}
	scan.Filters = []plan.Expr{plan.Or(distinct...)}
	return conditions
}

// both returns a condition together with a call's filter, which may be nil.
func both(condition, filter plan.Expr) plan.Expr {
	if filter == nil {
		return condition
	}
	return plan.And(condition, filter)
}
