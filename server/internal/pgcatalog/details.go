package pgcatalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tarn-sql/tarn/catalog/iceberg/schema"
	"github.com/tarn-sql/tarn/catalog/iceberg/view"
	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/parallel"
)

const (
	commentProperty = "comment"
	// unknown stands for a count that nothing has recorded, as it does in pg_class.reltuples.
	unknown = -1
	// maxWarnings is how many unreadable tables one statement names.
	maxWarnings = 10
)

// details is what the system catalogs need of a metadata file. It is far smaller, so all of a lake's can be kept.
type details struct {
	location       string
	columns        []types.Field
	comment, query string
	rows, bytes    int64
}

// describe gives relations their details. One that cannot be read gets no columns, and the statement a warning.
func (c *Catalog) describe(relations []*relation) error {
	var unread []*relation
	for _, r := range relations {
		if r.details.Load() == nil {
			r.details.CompareAndSwap(nil, c.server.cached(r.name, r.location))
		}
		if r.details.Load() == nil {
			unread = append(unread, r)
		}
	}
	err := parallel.Each(c.ctx, unread, parallel.Requests, func(_ context.Context, _ int, r *relation) error {
		d, err := c.load(r)
		if err != nil {
			d = &details{rows: unknown, bytes: unknown}
			c.noteUnreadable(r.name, err)
		}
		r.details.Store(d)
		return nil
	})
	return cmp.Or(context.Cause(c.ctx), err)
}

func (s *Server) cached(name metastore.Name, location string) *details {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.details[name]; d != nil && d.location == location {
		return d
	}
	return nil
}

func (c *Catalog) load(r *relation) (d *details, err error) {
	defer sqlerr.Recover(&err)
	pointer := metastore.Pointer{Location: r.location, View: r.view}
	if r.location == "" {
		if pointer, err = c.Lake.Lookup(c.ctx, r.name); err != nil {
			return nil, err
		}
	}
	if cached := c.server.cached(r.name, pointer.Location); cached != nil {
		return cached, nil
	}
	if d, err = either(pointer.View, c.loadView, c.loadTable)(r.name, pointer.Location); err != nil {
		return nil, err
	}
	if d.location = pointer.Location; d.location != "" && !r.isTemporary() {
		c.server.mu.Lock()
		defer c.server.mu.Unlock()
		c.server.details[r.name] = d
	}
	return d, nil
}

func (c *Catalog) loadView(name metastore.Name, location string) (*details, error) {
	metadata, err := c.Lake.View(c.ctx, name, location)
	if err != nil {
		return nil, err
	}
	v, err := view.Read(metadata)
	return &details{columns: v.Columns, comment: v.Properties[commentProperty], query: v.SQL, rows: unknown}, err
}

func (c *Catalog) loadTable(name metastore.Name, location string) (*details, error) {
	t, err := c.Lake.Table(c.ctx, name, location)
	if err != nil {
		return nil, err
	}
	d := &details{comment: t.Metadata.Properties()[commentProperty]}
	if snapshot := t.Metadata.CurrentSnapshot(); snapshot != nil {
		total := func(key string) int64 {
			if snapshot.Summary != nil {
				if n, err := strconv.ParseInt(snapshot.Summary.Properties[key], 10, 64); err == nil {
					return n
				}
			}
			return unknown
		}
		d.rows = max(total("total-records")-max(total("total-position-deletes"), 0), unknown)
		d.bytes = total("total-files-size")
	}
	d.columns, err = schema.Fields(t.Metadata.CurrentSchema())
	return d, err
}

func (c *Catalog) noteUnreadable(name metastore.Name, err error) {
	if sqlerr.Is(err, sqlerr.UndefinedTable) {
		return // dropped since the listing
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unreadable == nil {
		c.unreadable = map[metastore.Name]error{}
	}
	c.unreadable[name] = err
}

// Warnings returns a message for each relation whose columns and comment the statement had to leave out.
func (c *Catalog) Warnings() (messages []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	names := slices.SortedFunc(maps.Keys(c.unreadable), func(a, b metastore.Name) int {
		return strings.Compare(a.String(), b.String())
	})
	for _, name := range names[:min(len(names), maxWarnings)] {
		messages = append(messages, "could not describe "+strconv.Quote(name.String())+": "+c.unreadable[name].Error())
	}
	if len(names) > maxWarnings {
		messages = append(messages, "could not describe "+strconv.Itoa(len(names)-maxWarnings)+" more relations")
	}
	return messages
}

// described is relationsIn with the details of each.
func (c *Catalog) described(f Filter, column string) ([]*relation, error) {
	relations, err := c.relationsIn(f, column)
	if err != nil {
		return nil, err
	}
	return relations, c.describe(relations)
}
