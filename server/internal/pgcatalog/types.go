package pgcatalog

import (
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/server/internal/pgtype"
	"github.com/tarn-sql/tarn/sql/types"
)

// lengthWord is what PostgreSQL adds to a length or a precision to make a type's modifier.
const lengthWord = 4

// dataType is a row of pg_type: a scalar or the row of a relation, or the array of either.
type dataType struct {
	pgtype.Scalar
	array bool
	rowOf *relation
}

var allTypes = func() (all []dataType) {
	for _, scalar := range pgtype.Scalars {
		all = append(all, dataType{Scalar: scalar})
		if scalar.ArrayOID != 0 {
			all = append(all, dataType{Scalar: scalar, array: true})
		}
	}
	return all
}()

func typeWithOID(oid int64) (dataType, bool) {
	scalar, ok := pgtype.ScalarOf(uint32(oid))
	return dataType{Scalar: scalar, array: scalar.OID != uint32(oid)}, ok
}

func typeOf(t types.Type) dataType {
	found, _ := typeWithOID(int64(pgtype.Describe(t).OID))
	return found
}

// typeNamed finds a type by its name in pg_type. If there is none, the oid is 0.
func typeNamed(name string) dataType {
	if i := slices.IndexFunc(allTypes, func(t dataType) bool { return t.name() == name }); i >= 0 {
		return allTypes[i]
	}
	return dataType{}
}

func (t dataType) oid() uint32  { return either(t.array, t.ArrayOID, t.OID) }
func (t dataType) name() string { return either(t.array, "_"+t.Name, t.Name) }
func (t dataType) size() int16  { return either(t.array, -1, t.Size) }

func (t dataType) is(names ...string) bool { return !t.array && slices.Contains(names, t.base()) }

// base returns the name of the type whose rules t, or its element, follows.
func (t dataType) base() string { return either(t.rowOf != nil, "record", t.Name) }

func (t dataType) element() uint32 {
	switch {
	case t.array:
		return t.OID
	case t.Holder.IsVector():
		return pgtype.Describe(t.Holder.Element()).OID
	case t.is("name"):
		return typeNamed("char").OID
	}
	return 0
}

func (t dataType) alignment() string {
	switch {
	case t.Size == 8 || slices.Contains([]string{"interval", "aclitem", "record", "anyarray"}, t.base()):
		return "d"
	case t.is("int2"):
		return "s"
	case t.is("bool", "char", "name", "uuid", "unknown", "cstring"):
		return "c"
	}
	return "i"
}

func (t dataType) storage() string {
	switch {
	case t.is("numeric", "inet"):
		return "m"
	case t.size() == -1 && !t.is("int2vector", "oidvector"):
		return "x"
	}
	return "p"
}

func (t dataType) collation() int {
	switch t.base() {
	case "text", "varchar", "bpchar", "pg_node_tree":
		return defaultCollationOID
	case "name":
		return cCollationOID
	}
	return 0
}

// The suffixes of the functions that convert a type's values. Drivers tell an array by their names.
var conversions = []string{"in", "out", "recv", "send"}

func (t dataType) conversion(suffix string) string {
	switch {
	case t.array:
		return "array_" + suffix
	case strings.ContainsRune("CDIPT", rune(t.Category)) || t.is("numeric", "uuid", "json", "jsonb", "pg_lsn", "pg_node_tree"):
		return t.base() + "_" + suffix
	}
	return t.Name + suffix
}

func convertedBy(suffix string) func(dataType) types.Value {
	return func(t dataType) types.Value { return number(conversionOIDs()[t.conversion(suffix)]) }
}

func (t dataType) kind() string {
	switch {
	case t.Category == 'P' || t.is("unknown"):
		return "p"
	case t.rowOf != nil && !t.array:
		return "c"
	}
	return "b"
}

var typeTable = Table[dataType]{
	size: relationRows,
	Rows: (*Catalog).typesIn,
	Columns: Columns[dataType]{
		"oid":          func(t dataType) types.Value { return number(t.oid()) },
		"typname":      func(t dataType) types.Value { return text(t.name()) },
		"typlen":       func(t dataType) types.Value { return number(t.size()) },
		"typbyval":     func(t dataType) types.Value { return boolean(t.size() > 0 && t.size() <= 8) },
		"typtype":      func(t dataType) types.Value { return text(t.kind()) },
		"typrelid":     func(t dataType) types.Value { return number(either(t.kind() == "c", t.OID-rowTypeOffset, 0)) },
		"typnamespace": func(t dataType) types.Value { return number(t.schema()) },
		"typcategory":  func(t dataType) types.Value { return text(either(t.array, "A", string(t.Category))) },
		"typelem":      func(t dataType) types.Value { return number(t.element()) },
		"typarray":     func(t dataType) types.Value { return number(either(t.array, 0, t.ArrayOID)) },
		"typalign":     func(t dataType) types.Value { return text(t.alignment()) },
		"typstorage":   func(t dataType) types.Value { return text(t.storage()) },
		"typcollation": func(t dataType) types.Value { return number(t.collation()) },
		"typispreferred": func(t dataType) types.Value {
			return boolean(t.is("bool", "text", "oid", "float8", "inet", "timestamptz", "interval"))
		},
		"typinput": convertedBy("in"), "typoutput": convertedBy("out"),
		"typreceive": convertedBy("recv"), "typsend": convertedBy("send"),
		"typowner":     Always[dataType](number(ownerOID)),
		"typisdefined": Always[dataType](yes), "typdelim": Always[dataType](text(",")),
		"typtypmod": Always[dataType](number(pgtype.NoModifier)),
	},
}

// rowType returns the type of a relation's rows. The system catalogs have none.
func (r *relation) rowType(array bool) dataType {
	if r.isSystem() {
		return dataType{}
	}
	return dataType{array: array, rowOf: r, Scalar: pgtype.Scalar{
		Name: r.name.Table, OID: uint32(r.oid + rowTypeOffset), ArrayOID: uint32(r.oid + arrayOffset), Size: -1, Category: 'C',
	}}
}

func (t dataType) schema() int64 {
	if t.rowOf != nil {
		return t.rowOf.schema
	}
	return systemSchemaOID
}

// dataType finds a type of either sort.
func (c *Catalog) dataType(oid int64) (_ dataType, found bool, _ error) {
	if offset := oid & spareBits; oid > databaseOID && (offset == arrayOffset || offset == rowTypeOffset) {
		r, err := c.relation(oid - offset)
		if r == nil {
			return dataType{}, false, err
		}
		return r.rowType(offset == arrayOffset), true, nil
	}
	t, found := typeWithOID(oid)
	return t, found, nil
}

func (c *Catalog) typesIn(f Filter) (all []dataType, _ error) {
	if oids, confined := f.oids("oid"); confined {
		for _, oid := range oids {
			if t, found, err := c.dataType(oid); err != nil {
				return nil, err
			} else if found {
				all = append(all, t)
			}
		}
		return all, nil
	}
	listed, err := c.listing()
	if err != nil {
		return nil, err
	}
	all = slices.Grow(slices.Clone(allTypes), 2*len(listed.all))
	for _, r := range listed.all {
		all = append(all, r.rowType(false), r.rowType(true))
	}
	return all, nil
}
