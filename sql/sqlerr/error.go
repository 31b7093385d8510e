// Package sqlerr defines the error that reaches a user: a message with PostgreSQL's SQLSTATE and, where they help,
// a position and a hint. Every package may import it; it imports none of them.
package sqlerr

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"syscall"
)

// Pos is a place in a statement's text: its byte offset plus one. Zero means that the place is unknown.
type Pos int

// Error is a failure that a user can act on.
type Error struct {
	Code    Code
	Message string
	Detail  string
	Hint    string
	Pos     Pos
	Routine string // where PostgreSQL raises it, for the few errors that drivers know only by that
	cause   error
}

// New returns an error with a formatted message. An operand of %w stays visible to errors.Is.
func New(code Code, format string, args ...any) *Error {
	formatted := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: formatted.Error(), cause: errors.Unwrap(formatted)}
}

// Unsupported refuses a feature by name.
func Unsupported(format string, args ...any) *Error {
	return New(FeatureNotSupported, format+" is not supported", args...)
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// At returns a copy of e that points at pos, unless e already points somewhere.
func (e *Error) At(pos Pos) *Error {
	located := *e
	if located.Pos == 0 {
		located.Pos = pos
	}
	return &located
}

// WithHint returns a copy of e with advice on what to do about it.
func (e *Error) WithHint(format string, args ...any) *Error {
	hinted := *e
	hinted.Hint = fmt.Sprintf(format, args...)
	return &hinted
}

// WithDetail returns a copy of e with further facts about its cause.
func (e *Error) WithDetail(format string, args ...any) *Error {
	detailed := *e
	detailed.Detail = fmt.Sprintf(format, args...)
	return &detailed
}

// From gives any non-nil error a SQLSTATE. Context that was added by wrapping an Error stays in the message.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		described := *known
		described.Message = err.Error()
		return &described
	}
	switch {
	case errors.Is(err, context.Canceled):
		return New(QueryCanceled, "canceling statement due to user request")
	case errors.Is(err, syscall.ENOSPC):
		return New(DiskFull, "%w", err)
	}
	return New(InternalError, "%w", err)
}

// Is reports whether err has the given SQLSTATE.
func Is(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}

// IsData reports whether err is about one value (class 22), so that other rows may well succeed.
func IsData(err error) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code.Class() == "22"
}

// Recover is deferred to turn a panic into *err, so that a bug fails one statement and not the server.
// A panic with an *Error is how recursive code gives up early, and arrives unchanged.
func Recover(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case *Error:
		*err = thrown
	default:
		*err = New(InternalError, "internal error: %v", thrown).WithDetail("%s", debug.Stack())
	}
}

// Check gives up with err, unless that is nil, for a caller that defers Recover.
func Check(err error) {
	if err != nil {
		panic(From(err))
	}
}
