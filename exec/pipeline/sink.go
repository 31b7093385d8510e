package pipeline

import (
	"github.com/tarn-sql/tarn/storage/vector"
)

// Push takes a batch of at least one row, which it only borrows for the length of the call.
type Push func(*vector.Batch) error

// Sink is where an operator's rows go: a Push for each worker, made when the worker first has rows to give.
type Sink struct {
	open   func(worker int) (Push, error)
	pushes []Push
	order  *sequencer // set if the rows must arrive in the order of their pieces
}

// NewSink returns a sink that takes rows in any order.
func (x *Execution) NewSink(open func(worker int) (Push, error)) *Sink {
	return &Sink{open: open, pushes: make([]Push, x.Workers)}
}

// InOrder returns a sink that hands push one batch at a time, in the order of the pieces that they came from.
func (x *Execution) InOrder(push Push) *Sink {
	order := newSequencer(x.Workers, push)
	sink := x.NewSink(func(worker int) (Push, error) {
		return func(batch *vector.Batch) error { return order.push(worker, batch) }, nil
	})
	sink.order = order
	return sink
}

// Ordered reports whether the sink keeps the order of the rows.
func (s *Sink) Ordered() bool { return s.order != nil }

// After returns a sink that puts rows through a streaming operator on their way to s.
func (s *Sink) After(open func(next Push) (Push, error)) *Sink {
	return &Sink{pushes: make([]Push, len(s.pushes)), order: s.order, open: func(worker int) (Push, error) {
		next, err := s.worker(worker)
		if err != nil {
			return nil, err
		}
		return open(next)
	}}
}

func (s *Sink) worker(worker int) (Push, error) {
	if s.pushes[worker] == nil {
		push, err := s.open(worker)
		if err != nil {
			return nil, err
		}
		s.pushes[worker] = push
	}
	return s.pushes[worker], nil
}

// Local holds a state for each worker of a sink.
type Local[T any] []*T

// NewLocal returns room for each worker's state.
func NewLocal[T any](x *Execution) Local[T] { return make(Local[T], x.Workers) }

// Started returns the states of the workers that had any rows to give.
func (l Local[T]) Started() []*T {
	var started []*T
	for _, state := range l {
		if state != nil {
			started = append(started, state)
		}
	}
	return started
}
