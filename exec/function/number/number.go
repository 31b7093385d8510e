// Package number declares the arithmetic and bit operators, and the mathematical functions.
package number

import (
	"slices"

	"github.com/tarn-sql/tarn/exec/function"
)

// Family is the functions of numbers.
var Family = function.Family{
	Title: "Numbers",
	Functions: slices.Concat(arithmeticFunctions, unguardedFunctions, bitFunctions, roundingFunctions, powerFunctions,
		trigonometricFunctions, propertyFunctions, integerFunctions, statisticalFunctions, randomFunctions, mysqlFunctions),
}
