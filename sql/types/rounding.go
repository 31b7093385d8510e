package types

// Rounding says how a cast to an integer drops a fraction, and whose rule takes a float to a decimal.
type Rounding uint8

// The roundings.
const (
	RoundNearest    Rounding = iota // PostgreSQL's: floats half to even, and decimals half away from zero
	RoundHalfAway                   // Trino's
	RoundTowardZero                 // Spark's
)
