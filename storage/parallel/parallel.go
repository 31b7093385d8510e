// Package parallel overlaps a few pieces of work, such as requests to a store. It keeps no goroutine between calls.
package parallel

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// Requests is how many small requests are under way at once, so that their round trips overlap.
const Requests = 16

// Each runs work for each item, at most atOnce at a time, and starts no more after a failure or a cancel.
// A panic becomes an error.
func Each[T any](ctx context.Context, items []T, atOnce int, work func(ctx context.Context, i int, item T) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, item := range items {
		group.Go(func() (err error) {
			defer sqlerr.Recover(&err)
			if err := context.Cause(running); err != nil {
				return err
			}
			return work(running, i, item)
		})
	}
	return group.Wait()
}

// Map is Each that returns what work makes of each item, in their order.
func Map[T, R any](ctx context.Context, items []T, atOnce int, work func(context.Context, T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	return results, Each(ctx, items, atOnce, func(ctx context.Context, i int, item T) (err error) {
		results[i], err = work(ctx, item)
		return err
	})
}
