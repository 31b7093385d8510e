package optimizer

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tarn-sql/tarn/sql/plan"
)

const (
	// maxExactJoin is the most relations for which every order is weighed, at a cost of 3^n.
	maxExactJoin = 11
	// maxOrderedJoin is the most relations that a relationSet holds. Larger joins run as written.
	maxOrderedJoin = 64
	// buildCost is what putting a row in a hash table costs, beside probing with one or producing one.
	buildCost = 3
)

// relationSet has a bit for each relation of a joinGraph.
type relationSet uint64

func (s relationSet) has(other relationSet) bool { return s&other == other }

// joinGraph is a run of inner joins, taken apart.
type joinGraph struct {
	estimates *estimator
	relations []plan.Node
	edges     []joinEdge
}

// joinEdge holds all the conditions over one set of relations.
type joinEdge struct {
	relations  relationSet
	conditions []plan.Expr
	share      float64
}

// joinTree is a way to join some relations.
type joinTree struct {
	relations   relationSet
	left, right *joinTree
	rows, cost  float64
}

// orderJoins rearranges each run of inner joins so that the rows between them are few.
func (o *Optimizer) orderJoins(n plan.Node) plan.Node {
	var places []*plan.Node
	var conditions []plan.Expr
	var gather func(*plan.Node)
	gather = func(place *plan.Node) {
		join, ok := (*place).(*plan.Join)
		if !ok || join.Kind != plan.InnerJoin || hasVolatile(join) {
			places = append(places, place)
			return
		}
		gather(&join.Left)
		gather(&join.Right)
		conditions = append(conditions, join.Conditions...)
	}
	gather(&n)
	if len(places) == 1 {
		places = plan.Inputs(n)
		for _, place := range places {
			*place = o.orderJoins(*place)
		}
		return n
	}
	graph := &joinGraph{estimates: o.estimates}
	for _, place := range places {
		*place = o.orderJoins(*place)
		graph.relations = append(graph.relations, *place)
	}
	if len(places) > maxOrderedJoin {
		return n
	}
	graph.connect(conditions)
	best := graph.exact()
	if best == nil {
		best = graph.greedy()
	}
	return graph.node(best)
}

func (g *joinGraph) connect(conditions []plan.Expr) {
	owners := map[*plan.Column]relationSet{}
	for i, relation := range g.relations {
		g.estimates.rows(relation)
		for _, column := range relation.Output() {
			owners[column] = 1 << i
		}
	}
	for _, condition := range conditions {
		var set relationSet
		for _, column := range plan.Used(condition) {
			set |= owners[column]
		}
		if bits.OnesCount64(uint64(set)) < 2 {
			only := &g.relations[bits.TrailingZeros64(uint64(max(set, 1)))] // the first takes a condition without columns
			*only = plan.Where(*only, condition)
			continue
		}
		index := slices.IndexFunc(g.edges, func(e joinEdge) bool { return e.relations == set })
		if index < 0 {
			index, g.edges = len(g.edges), append(g.edges, joinEdge{relations: set})
		}
		g.edges[index].conditions = append(g.edges[index].conditions, condition)
	}
	for i := range g.edges {
		edge := &g.edges[i]
		first, last := bits.TrailingZeros64(uint64(edge.relations)), bits.Len64(uint64(edge.relations))-1
		pair := &plan.Join{Left: g.relations[first], Right: g.relations[last], Conditions: edge.conditions}
		edge.share = g.estimates.join(pair) / g.estimates.rows(pair.Left) / g.estimates.rows(pair.Right)
	}
}

func (g *joinGraph) leaf(i int) *joinTree {
	return &joinTree{relations: 1 << i, rows: g.estimates.rows(g.relations[i])}
}

// spans reports whether an edge can first be tested where left and right meet.
func (e *joinEdge) spans(left, right relationSet) bool {
	return (left | right).has(e.relations) && !left.has(e.relations) && !right.has(e.relations)
}

// combine joins two trees, the smaller on the right, and reports whether any condition connects them.
func (g *joinGraph) combine(left, right *joinTree) (tree joinTree, connected bool) {
	if left.rows < right.rows {
		left, right = right, left
	}
	rows := left.rows * right.rows
	for i := range g.edges {
		if g.edges[i].spans(left.relations, right.relations) {
			rows, connected = rows*g.edges[i].share, true
		}
	}
	rows = min(max(rows, 1), math.MaxFloat32)
	cost := left.cost + right.cost + left.rows + buildCost*right.rows + rows
	return joinTree{relations: left.relations | right.relations, left: left, right: right, rows: rows, cost: cost}, connected
}

// exact returns the cheapest tree without cross joins, or nil if there is none or the graph is too large.
func (g *joinGraph) exact() *joinTree {
	if len(g.relations) > maxExactJoin {
		return nil
	}
	best := make([]*joinTree, 1<<len(g.relations))
	for i := range g.relations {
		best[1<<i] = g.leaf(i)
	}
	for set := range best {
		for part := (set - 1) & set; part > set^part; part = (part - 1) & set {
			if best[part] == nil || best[set^part] == nil {
				continue
			}
			tree, connected := g.combine(best[set^part], best[part])
			if connected && (best[set] == nil || tree.cost < best[set].cost) {
				best[set] = new(tree)
			}
		}
	}
	return best[len(best)-1]
}

// greedy keeps making the join that gives the fewest rows, and cross joins last.
func (g *joinGraph) greedy() *joinTree {
	trees := make([]*joinTree, len(g.relations))
	for i := range trees {
		trees[i] = g.leaf(i)
	}
	for len(trees) > 1 {
		var best joinTree
		bestConnected := false
		for i, left := range trees {
			for _, right := range trees[i+1:] {
				tree, connected := g.combine(left, right)
				if best.left == nil || connected && !bestConnected || connected == bestConnected && tree.rows < best.rows {
					best, bestConnected = tree, connected
				}
			}
		}
		trees = append(slices.DeleteFunc(trees, func(t *joinTree) bool { return t == best.left || t == best.right }), &best)
	}
	return trees[0]
}

func (g *joinGraph) node(tree *joinTree) plan.Node {
	if tree.left == nil {
		return g.relations[bits.TrailingZeros64(uint64(tree.relations))]
	}
	join := &plan.Join{Left: g.node(tree.left), Right: g.node(tree.right)}
	for _, edge := range g.edges {
		if edge.spans(tree.left.relations, tree.right.relations) {
			join.Conditions = append(join.Conditions, edge.conditions...)
		}
	}
	g.estimates.known[join] = tree.rows
	return join
}

var mirroredJoins = map[plan.JoinKind]plan.JoinKind{
	plan.InnerJoin: plan.InnerJoin, plan.FullJoin: plan.FullJoin,
	plan.LeftJoin: plan.RightJoin, plan.RightJoin: plan.LeftJoin,
	plan.SemiJoin: plan.RightSemiJoin, plan.AntiJoin: plan.RightAntiJoin,
}

func swap(join *plan.Join) {
	join.Left, join.Right, join.Kind = join.Right, join.Left, mirroredJoins[join.Kind]
}

// fewRows is a size of build side that costs next to nothing.
const fewRows = 4096

// chooseBuildSide puts the smaller side on the right, where it is held in memory. A side that is certain to be
// small goes there whatever the other's estimate, which may be far too low.
func (o *Optimizer) chooseBuildSide(n plan.Node) plan.Node {
	join, ok := n.(*plan.Join)
	if !ok {
		return n
	}
	left, right := o.estimates.mostRows(join.Left), o.estimates.mostRows(join.Right)
	if (left <= fewRows) == (right <= fewRows) {
		left, right = o.estimates.rows(join.Left), o.estimates.rows(join.Right)
	}
	if _, canSwap := mirroredJoins[join.Kind]; canSwap && left < right {
		swap(join)
	}
	return n
}
