// Package mem shares one memory budget among all statements. Go's own limit is soft, so whatever grows with the data
// reserves here first, and a statement that does not fit fails alone.
//
// Rows that could go to disk instead get only the first part of the budget. Statements use half of it freely, and
// take turns to go further: the one whose turn it is never waits, so the queue cannot deadlock.
package mem

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// sparePercent of the budget may be in use when memory is granted that could be done without.
	sparePercent = 40
	// commonPercent may be in use before statements take turns.
	commonPercent = 50
	// bystanderPercent is left to the others during one statement's turn, so that short ones need not wait.
	bystanderPercent = 25
	// patience is how long a statement keeps its turn while it does nothing, as when its client has stopped reading.
	patience = 2 * time.Second
)

// Budget is the memory that all statements together may hold.
type Budget struct {
	limit  int64
	used   atomic.Int64
	holder atomic.Pointer[Account] // of the turn
	front  chan struct{}           // full while a statement is at the front of the queue
}

// NewBudget returns a budget of limit bytes.
func NewBudget(limit int64) *Budget { return &Budget{limit: limit, front: make(chan struct{}, 1)} }

// Limit returns the size of the budget.
func (b *Budget) Limit() int64 { return b.limit }

// Used returns the bytes now reserved.
func (b *Budget) Used() int64 { return b.used.Load() }

func (b *Budget) percent(n int64) int64 { return b.limit / 100 * n }

// take reserves bytes, unless more than ceiling would then be in use.
func (b *Budget) take(bytes, ceiling int64) bool {
	for used := b.used.Load(); used+bytes <= ceiling; used = b.used.Load() {
		if b.used.CompareAndSwap(used, used+bytes) {
			return true
		}
	}
	return false
}

// ceiling returns how much may be in use after a statement has reserved more without waiting.
func (b *Budget) ceiling(statement *Account) int64 {
	switch holder := b.holder.Load(); holder {
	case statement:
		return b.limit
	case nil:
		return b.percent(commonPercent)
	default:
		return min(max(b.percent(commonPercent), holder.used.Load()+b.percent(bystanderPercent)), b.limit)
	}
}

// awaitTurn returns when the statement may use all that is free.
func (b *Budget) awaitTurn(statement *Account) error {
	statement.queueing.Lock() // its workers share one place in the queue
	defer statement.queueing.Unlock()
	if b.holder.Load() == statement {
		return nil
	}
	select {
	case b.front <- struct{}{}:
		defer func() { <-b.front }()
	case <-statement.ctx.Done():
		return context.Cause(statement.ctx)
	}
	if holder := b.holder.Load(); holder != nil {
		if err := awaitIdle(statement.ctx, holder); err != nil {
			return err
		}
	}
	b.holder.Store(statement)
	return nil
}

// awaitIdle returns when a statement has ended, or has been watched doing nothing.
func awaitIdle(ctx context.Context, statement *Account) error {
	for {
		statement.active.Store(false)
		select {
		case <-statement.closed:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(patience):
		}
		if !statement.active.Load() {
			return nil
		}
	}
}
