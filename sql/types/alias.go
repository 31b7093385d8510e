package types

// Alias marks one of the types of PostgreSQL's catalogs. It is stored and computed as its Kind is, and differs only in
// the name that clients are told, and sometimes in its text.
type Alias uint8

// The aliases. Those from aliasRegClass to aliasRegRole are references: oids that are read and printed as names.
const (
	aliasOID Alias = iota + 1
	aliasXID
	aliasRegClass
	aliasRegType
	aliasRegProc
	aliasRegProcedure
	aliasRegOper
	aliasRegOperator
	aliasRegNamespace
	aliasRegRole
	aliasName
	aliasChar
	aliasVarchar
	aliasACLItem
	aliasNodeTree
	aliasInet
	aliasLSN
	aliasAnyArray
	aliasInt2Vector
	aliasOIDVector
	aliasJSONB
)

var aliasNames = [...]string{
	aliasOID: "oid", aliasXID: "xid", aliasRegClass: "regclass", aliasRegType: "regtype", aliasRegProc: "regproc",
	aliasRegProcedure: "regprocedure", aliasRegNamespace: "regnamespace", aliasRegRole: "regrole", aliasName: "name",
	aliasChar: `"char"`, aliasVarchar: "character varying", aliasACLItem: "aclitem", aliasNodeTree: "pg_node_tree",
	aliasInet: "inet", aliasLSN: "pg_lsn", aliasAnyArray: "anyarray", aliasInt2Vector: "int2vector",
	aliasOIDVector: "oidvector", aliasRegOper: "regoper", aliasRegOperator: "regoperator", aliasJSONB: "jsonb",
}

// The types of PostgreSQL's catalogs.
var (
	OID          = BigInt.as(aliasOID)
	XID          = BigInt.as(aliasXID)
	RegClass     = BigInt.as(aliasRegClass)
	RegType      = BigInt.as(aliasRegType)
	RegProc      = BigInt.as(aliasRegProc)
	RegProcedure = BigInt.as(aliasRegProcedure)
	RegOper      = BigInt.as(aliasRegOper)
	RegOperator  = BigInt.as(aliasRegOperator)
	RegNamespace = BigInt.as(aliasRegNamespace)
	RegRole      = BigInt.as(aliasRegRole)
	Name         = Text.as(aliasName)
	Char         = Text.as(aliasChar)
	Varchar      = Text.as(aliasVarchar)
	ACLItem      = Text.as(aliasACLItem)
	NodeTree     = Text.as(aliasNodeTree)
	Inet         = Text.as(aliasInet)
	LSN          = Text.as(aliasLSN)
	AnyArray     = Text.as(aliasAnyArray)
	Int2Vector   = List(SmallInt).as(aliasInt2Vector)
	OIDVector    = List(OID).as(aliasOIDVector)
)

// JSONB is JSON whose text is in one normal form, so that equal documents differ at most in their numbers' scale.
var JSONB = JSON.as(aliasJSONB)

func (t Type) as(alias Alias) Type {
	t.Alias = alias
	return t
}

// Plain returns the type that t is an alias of, or t itself.
func (t Type) Plain() Type { return t.as(0) }

// IsOID reports whether t is an unsigned number of 32 bits: oid, xid or a reference.
func (t Type) IsOID() bool { return t.Kind == KindBigInt && t.Alias != 0 }

// IsReference reports whether t is one of the reg* types.
func (t Type) IsReference() bool { return t.Kind == KindBigInt && t.Alias >= aliasRegClass }

// IsVector reports whether t is int2vector or oidvector, which count from 0 and print without braces.
func (t Type) IsVector() bool { return t.Kind == KindList && t.Alias != 0 }

// Labeled returns the form in which a reference leaves a query. Text wants the name and the wire's binary format the
// oid, and neither has a catalog at hand, so it has both.
func (t Type) Labeled() Type {
	return Struct(Field{Name: "oid", Type: OID}, Field{Name: "name", Type: Text}).as(t.Alias)
}

// IsLabeled reports whether t is what Labeled returns.
func (t Type) IsLabeled() bool { return t.Kind == KindStruct && t.Alias != 0 }

// commonOID is Common for two integers of which at least b is an oid.
func commonOID(a, b Type) Type {
	if a.Alias == 0 || a.Alias == b.Alias {
		return b
	}
	return OID
}
