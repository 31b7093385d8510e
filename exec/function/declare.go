// Package function is how functions and operators are declared and found. Each is declared once, with its overloads,
// its manual entry and an example that the tests run. The families live in the packages beneath this one.
package function

import (
	"time"

	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Family is a section of the function reference.
type Family struct {
	Title     string
	Functions []Function
}

// Function is a function, or an operator named by its symbol. Several may share a name: their overloads are pooled.
type Function struct {
	Name    string
	Aliases []string
	// Dialects, if set, confines the function to those dialects, where it is preferred to its namesakes.
	// It is only for clashes: a function that one engine alone has belongs to every dialect.
	Dialects []dialect.Dialect
	// Usage shows the call, as in "substr(text, start [, count])".
	Usage       string
	Description string
	// Example is an expression that prints as Gives, in the first of Dialects and the time zone UTC.
	// An aggregate's or window function's example is over the rows t(x, y): (1, 'a'), (2, 'b'), (2, 'c'), (5, NULL).
	Example, Gives string
	Volatile       bool
	Overloads      []Overload
}

// Overload is one signature of a function. It has one of Kernel, Macro, Accumulator and Collected, or is a window
// function, which the window operator knows by name.
type Overload struct {
	overload.Signature
	Nulls Nulls
	// Kernel prepares a scalar call for one worker. The kernel may keep state, such as a compiled pattern.
	Kernel func(Call) (Kernel, error)
	// Macro defines a scalar function as a PostgreSQL expression of $1, $2 and so on.
	// Its Result is the expression's type, and need not be declared.
	Macro string
	// Accumulator makes the state of an aggregate that can fold rows as they come.
	Accumulator func(Call) (Accumulator, error)
	// Collected finishes an aggregate that needs all of a group's rows at once. Its kernel gets a row for each
	// group and, for each argument, a list of the group's values, NULLs included. A group may have no rows.
	Collected func(Call) (Kernel, error)
	// Sorted makes Collected's lists ascend by the first argument, unless the call has an ORDER BY of its own.
	Sorted bool
	Window bool

	declaration overload.Declaration
}

// Declared implements overload.Function.
func (o *Overload) Declared() *overload.Declaration { return &o.declaration }

// Nulls says how a scalar kernel meets NULL arguments.
type Nulls uint8

const (
	// NeverSeesNulls gives NULL for a row with any NULL argument, and keeps such rows from the kernel.
	NeverSeesNulls Nulls = iota
	// IgnoresNulls gives the same result faster: the kernel also runs on those rows, whose values are arbitrary,
	// and must not fail for them. It suits plain loops over fixed-width values.
	IgnoresNulls
	// HandlesNulls leaves NULLs to the kernel.
	HandlesNulls
)

// Kernel computes a batch. Each of args is flat, has the given rows, and must not be changed. out is flat and empty,
// and must get as many rows. Dictionaries and constants are the evaluator's business.
type Kernel func(args []*vector.Vector, rows int, out *vector.Vector) error

// Call is what is known of a call before any row is read. Its arguments are already cast to the overload's types.
type Call struct {
	Args    []overload.Argument
	Result  types.Type
	Session *Session
}

// Session is what functions may know of the statement that calls them.
type Session struct {
	Zone                  *time.Location
	Now                   int64 // the start of the transaction, as a timestamp
	User, Catalog, Schema string
	Version               string
	// Host is the state of the functions that the server adds to the registry, of a type that only they know.
	Host any
	// Setting returns a setting's value as SHOW prints it.
	Setting func(name string) (string, error)
}

// Accumulator is the state of one aggregate for many groups, numbered from 0. It is for one goroutine at a time.
type Accumulator interface {
	// Grow adds empty groups up to the given count.
	Grow(groups int)
	// Update folds row i of args into groups[i]. args may be dictionaries, and may hold NULLs.
	Update(groups []uint32, args []*vector.Vector) error
	// UpdateOne folds all the given rows of args into one group.
	UpdateOne(group uint32, rows int, args []*vector.Vector) error
	// Merge folds group from[i] of other, made by the same call, into group into[i], for each i in turn.
	// It leaves other unchanged, unless other is the receiver itself, as it is for window frames.
	Merge(other Accumulator, from, into []uint32) error
	// Finish appends to out the results of the groups in [from, to), and changes no state.
	Finish(from, to int, out *vector.Vector) error
	// Size returns the bytes held, in constant time.
	Size() int64
}

// The usual values of Function.Dialects.
var (
	InPostgres         = []dialect.Dialect{dialect.Postgres}
	InSpark            = []dialect.Dialect{dialect.Spark}
	InTrino            = []dialect.Dialect{dialect.Trino}
	InMySQL            = []dialect.Dialect{dialect.MySQL}
	InSparkAndTrino    = []dialect.Dialect{dialect.Spark, dialect.Trino}
	InPostgresAndTrino = []dialect.Dialect{dialect.Postgres, dialect.Trino}
)

// Prepare makes the kernel of one call.
type Prepare = func(Call) (Kernel, error)
