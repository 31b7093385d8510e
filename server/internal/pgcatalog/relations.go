package pgcatalog

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tarn-sql/tarn/catalog/lake"
	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/parallel"
)

const (
	// maxLookups is the most oids for which asking the catalog about each is cheaper than listing it.
	maxLookups = 8
)

// relation is a table or a view.
type relation struct {
	oid, schema int64
	name        metastore.Name
	view        bool
	location    string // of its metadata, if the catalog has said so already
	details     atomic.Pointer[details]
}

func (r *relation) isSystem() bool    { return r.oid < databaseOID }
func (r *relation) isTemporary() bool { return r.name.Schema == lake.TemporarySchema }

// listing is a set of relations.
type listing struct {
	all    []*relation
	byOID  map[int64]*relation
	byName map[metastore.Name]*relation
}

func newListing() *listing {
	return &listing{byOID: map[int64]*relation{}, byName: map[metastore.Name]*relation{}}
}

// add also files a name under its lower case, by which SQL finds a table that Spark has named.
func (l *listing) add(r *relation) {
	l.all, l.byOID[r.oid], l.byName[r.name] = append(l.all, r), r, r
	if lower := (metastore.Name{Schema: r.name.Schema, Table: strings.ToLower(r.name.Table)}); l.byName[lower] == nil {
		l.byName[lower] = r
	}
}

// listRelations returns the lake's relations and the session's. It reads no metadata.
func (c *Catalog) listRelations() (*listing, error) {
	stored, temporary, err := c.listEntries()
	if err != nil {
		return nil, err
	}
	for _, view := range c.TemporaryViews {
		r := &relation{schema: temporarySchemaOID, name: metastore.Name{Schema: lake.TemporarySchema, Table: view.Name}, view: true}
		r.details.Store(&details{columns: view.Columns, query: view.SQL, rows: unknown})
		temporary = append(temporary, r)
	}
	found := newListing()
	found.number(stored, relationOIDs)
	c.server.remember(found)
	found.number(temporary, temporaryOIDs)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.relations, c.listed = found.byOID, true
	return found, nil
}

func (c *Catalog) listEntries() (stored, temporary []*relation, err error) {
	known, err := c.schemas()
	if err != nil {
		return nil, nil, err
	}
	entries := make([][]metastore.Entry, len(known.all))
	err = parallel.Each(c.ctx, known.all, parallel.Requests, func(ctx context.Context, i int, schema object) (err error) {
		if schema.oid < databaseOID {
			return nil
		}
		entries[i], err = c.Lake.List(ctx, schema.name)
		if sqlerr.Is(err, sqlerr.InvalidSchemaName) || sqlerr.Is(err, sqlerr.InsufficientPrivilege) {
			return nil // it has just been dropped, or the catalog shows us nothing of it
		}
		return err
	})
	for i, schema := range known.all {
		into := either(schema.oid == temporarySchemaOID, &temporary, &stored)
		for _, entry := range entries[i] {
			*into = append(*into, &relation{schema: schema.oid, name: entry.Name, view: entry.View, location: entry.Location})
		}
	}
	return stored, temporary, err
}

// number adds relations, with oids from a range.
func (l *listing) number(relations []*relation, oids oidRange) {
	keys := make([]string, len(relations))
	for i, r := range relations {
		keys[i] = r.name.Schema + "\x00" + r.name.Table
	}
	for i, oid := range oids.assign(keys) {
		relations[i].oid = oid
		l.add(relations[i])
	}
}

// remember keeps the names of a listing's oids, and forgets the details of what is no longer there.
func (s *Server) remember(stored *listing) {
	names := make(map[int64]metastore.Name, len(stored.all))
	for _, r := range stored.all {
		names[r.oid] = r.name
	}
	s.lastListing.Store(&names)
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.details, func(name metastore.Name, _ *details) bool { return stored.byName[name] == nil })
}

// relation returns the relation of an oid, or nil.
func (c *Catalog) relation(oid int64) (*relation, error) {
	if !relationOIDs.has(oid) && !temporaryOIDs.has(oid) {
		return systemRelations().byOID[oid], nil
	}
	if r := c.withoutListing(oid); r != nil {
		return r, nil
	}
	found, err := c.listing()
	if err != nil {
		return nil, err
	}
	return found.byOID[oid], nil
}

// withoutListing finds a relation by the name that its oid had in the server's last listing. It leaves any failure
// for a listing to meet again.
func (c *Catalog) withoutListing(oid int64) *relation {
	c.mu.Lock()
	defer c.mu.Unlock()
	names := c.server.lastListing.Load()
	if r := c.relations[oid]; r != nil || c.listed || names == nil || len(c.relations) >= maxLookups {
		return r
	}
	name, ok := (*names)[oid]
	if !ok {
		return nil
	}
	pointer, err := c.Lake.Lookup(c.ctx, name)
	if err != nil {
		return nil
	}
	known, err := c.schemas()
	if err != nil {
		return nil
	}
	if c.relations == nil {
		c.relations = map[int64]*relation{}
	}
	c.relations[oid] = &relation{
		oid: oid, schema: known.byName[name.Schema], name: name, view: pointer.View, location: pointer.Location,
	}
	return c.relations[oid]
}

// relationsIn returns the relations whose oids a filter allows in a column.
func (c *Catalog) relationsIn(f Filter, column string) (found []*relation, err error) {
	oids, confined := f.oids(column)
	if !confined {
		listed, err := c.listing()
		if err != nil {
			return nil, err
		}
		return slices.Concat(systemRelations().all, listed.all), nil
	}
	return c.relationsOf(oids)
}

// relationsOf returns the relations that are among some oids.
func (c *Catalog) relationsOf(oids []int64) (found []*relation, err error) {
	for _, oid := range oids {
		r, err := c.relation(oid)
		if err != nil {
			return nil, err
		}
		if r != nil {
			found = append(found, r)
		}
	}
	return found, nil
}

// relationNamed returns the first relation of a name in some schemas, or nil.
func (c *Catalog) relationNamed(name string, path []string) (*relation, error) {
	for _, schema := range path {
		in := systemRelations()
		if !IsSystem(schema) {
			known, err := c.schemas()
			if err != nil {
				return nil, err
			}
			if schema = known.byOID[known.find(schema)]; schema == "" {
				continue
			}
			if in, err = c.listing(); err != nil {
				return nil, err
			}
		}
		for _, spelling := range []string{name, strings.ToLower(name)} {
			if r := in.byName[metastore.Name{Schema: schema, Table: spelling}]; r != nil {
				return r, nil
			}
		}
	}
	return nil, nil
}

// isVisible reports whether a relation's bare name finds it.
func (c *Catalog) isVisible(r *relation) (bool, error) {
	path := c.fullPath()
	place := slices.Index(path, r.name.Schema)
	if place < 0 {
		return false, nil
	}
	earlier, err := c.relationNamed(r.name.Table, path[:place])
	return earlier == nil, err
}
