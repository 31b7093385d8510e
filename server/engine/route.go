package engine

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/tarn-sql/tarn/catalog/iceberg/table"
	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/server/internal/setting"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/trinosql"
)

// route says where a statement runs, and why. Without SQL it runs here.
type route struct {
	why string
	sql string
	// target is set if Trino writes it. Otherwise Trino's rows take the place of the plan's.
	target *lake.Target
}

// bind binds a statement, and has it run where the settings say.
func (st *statement) bind(syntax ast.Statement) (action, error) {
	a, err := st.bindLocally(syntax)
	if err != nil || a.plan == nil || st.settings.Routing.Engine == setting.LocalEngine || !st.settings.Routing.Available {
		return a, err
	}
	switch syntax.(type) {
	case *ast.Query, *ast.Assert, *ast.CreateTable, *ast.Insert, *ast.Delete, *ast.Update, *ast.Merge:
	default:
		return a, nil
	}
	here := a
	a.route = func() (route, error) { return st.chooseRoute(syntax, here) }
	a.run = func() (string, error) {
		r, err := st.chooseRoute(syntax, here)
		switch {
		case err != nil:
			return "", err
		case r.sql == "":
			return here.run()
		case r.target != nil:
			return st.writeOnTrino(syntax, r, here)
		}
		return st.readFromTrino(r, here.plan, here.run)
	}
	return a, nil
}

func (st *statement) chooseRoute(syntax ast.Statement, a action) (route, error) {
	if why := st.staysLocal(syntax, a.plan); why != "" {
		return route{why: why}, nil
	}
	r, err := st.renderForTrino(syntax, a)
	if st.settings.Routing.Engine == setting.TrinoEngine {
		r.why = "engine is trino"
		return r, err
	}
	if unlike, ok := errors.AsType[*trinosql.Unlike](err); ok {
		return route{why: unlike.What + " is not supported on Trino"}, nil
	} else if err != nil {
		return route{}, err
	}
	if st.settings.Routing.Threshold == 0 {
		r.why = "trino_threshold is 0"
		return r, nil
	}
	size, err := st.scanSize(syntax)
	reads, threshold := "it scans "+humanize.Bytes(size), humanize.Bytes(st.settings.Routing.Threshold)
	if size <= st.settings.Routing.Threshold {
		return route{why: reads + ", which is within the trino_threshold of " + threshold}, err
	}
	r.why = reads + ", which exceeds the trino_threshold of " + threshold
	return r, err
}

// staysLocal says why a statement is none of Trino's business, if it is not.
func (st *statement) staysLocal(syntax ast.Statement, root plan.Node) string {
	if create, ok := syntax.(*ast.CreateTable); ok {
		_, _, err := st.lookup(create.Name, st.settings.SearchPath)
		if create.NoData || err == nil && create.Mode == ast.CreateIfNotExists {
			return "it reads no rows"
		}
	}
	var data, listings, values bool
	plan.WalkAll(root, func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Scan:
			_, stored := n.Table.(*table.Version)
			holdsData := stored || st.isRawFiles(n.Table)
			data, listings = data || holdsData, listings || !holdsData
		case *plan.Values:
			values = values || len(n.Columns) > 0
		}
	})
	switch {
	case data:
	case listings:
		return "it reads only the catalog, metadata or a series"
	case !values || st.settings.Routing.Engine == setting.AutoEngine && st.settings.Routing.Threshold > 0:
		return "it reads no table"
	}
	return ""
}

func (st *statement) isRawFiles(source plan.Table) bool {
	return slices.Contains(slices.Collect(maps.Values(st.rawFiles)), source)
}

// scanSize returns the bytes of the data files that remain after pruning. It binds anew, since optimizing consumes a plan.
func (st *statement) scanSize(syntax ast.Statement) (size uint64, err error) {
	a, err := st.bindLocally(syntax)
	if err != nil {
		return 0, err
	}
	optimized, err := st.optimize(a.plan)
	if err != nil {
		return 0, err
	}
	plan.WalkAll(optimized, func(n plan.Node) {
		scan, ok := n.(*plan.Scan)
		if !ok || err != nil {
			return
		}
		var tasks []table.Task
		tasks, err = scan.Table.(*table.Version).Files(st.ctx, boundsOf(scan))
		for _, task := range tasks {
			size += uint64(task.File.FileSizeBytes())
		}
	})
	return size, err
}

// explainRoute returns the lines of EXPLAIN that say where a statement runs, followed by its plan or its SQL.
func (st *statement) explainRoute(a action, analyze bool) ([]string, error) {
	if a.route == nil {
		return st.describePlan(a.plan, analyze)
	}
	r, err := a.route()
	if err != nil {
		return nil, err
	}
	if r.sql == "" {
		lines, err := st.describePlan(a.plan, analyze)
		return slices.Insert(lines, 0, "Engine: local, because "+r.why), err
	}
	lines := []string{"Engine: trino, because " + r.why}
	if a.writes && r.target == nil {
		lines = append(lines, "tarn writes and commits the rows that Trino returns")
	}
	lines = append(lines, strings.Split(r.sql, "\n")...)
	if !analyze {
		return lines, nil
	}
	_, err = st.readFromTrino(r, a.plan, func() (string, error) {
		measured, err := st.describePlan(a.plan, true)
		lines = append(lines, measured...)
		return "", err
	})
	return lines, err
}
