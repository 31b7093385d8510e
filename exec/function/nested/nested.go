// Package nested holds the functions on arrays, maps and structs. A kernel lists the rows of a child vector that
// its results need, and then copies them all at once.
package nested

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// Family is the functions on nested values.
var Family = function.Family{
	Title: "Array, map and struct functions",
	Functions: slices.Concat(
		builders, subscripts, sizes, arrangements, searches, sets, sequences, zips, placements, mappings, structs),
}

// strict returns the overloads of a kernel that gives NULL for a NULL argument.
func strict(kernel function.Prepare, signatures ...overload.Signature) []function.Overload {
	return overloads(function.NeverSeesNulls, kernel, signatures)
}

// lenient returns the overloads of a kernel that sees NULL arguments.
func lenient(kernel function.Prepare, signatures ...overload.Signature) []function.Overload {
	return overloads(function.HandlesNulls, kernel, signatures)
}

func overloads(nulls function.Nulls, kernel function.Prepare, signatures []overload.Signature) []function.Overload {
	all := make([]function.Overload, len(signatures))
	for i, signature := range signatures {
		all[i] = function.Overload{Signature: signature, Nulls: nulls, Kernel: kernel}
	}
	return all
}

func invalid(format string, args ...any) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, format, args...)
}
