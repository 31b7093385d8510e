package table

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// lazy is a value that the first goroutine to need it loads, while others wait.
// A failure is not kept: it may be due to that caller's context or store.
type lazy[T any] struct {
	prepare sync.Once
	turn    chan struct{}
	value   atomic.Pointer[T]
}

func (l *lazy[T]) get(ctx context.Context, load func() (T, error)) (value T, err error) {
	if loaded := l.value.Load(); loaded != nil {
		return *loaded, nil
	}
	l.prepare.Do(func() { l.turn = make(chan struct{}, 1) })
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if loaded := l.value.Load(); loaded != nil {
		return *loaded, nil
	}
	defer sqlerr.Recover(&err)
	fresh, err := load()
	if err == nil {
		l.value.Store(&fresh)
	}
	return fresh, err
}
