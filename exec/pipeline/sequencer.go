package pipeline

import (
	"slices"
	"sync"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/vector"
)

// aheadBatches is how many batches each worker may compute ahead of their turn before it waits.
const aheadBatches = 16

// sequencer puts the batches of pieces that run in parallel back in order. The worker whose piece is at the head
// delivers directly; the others leave copies, which whoever reaches them delivers.
type sequencer struct {
	deliver Push
	current []int // each worker's piece
	pieces  int

	mu      sync.Mutex
	moved   sync.Cond
	head    int
	waiting map[int]*waitingPiece
	held    int
	failure error
}

type waitingPiece struct {
	batches []*vector.Batch
	done    bool
}

func newSequencer(workers int, deliver Push) *sequencer {
	s := &sequencer{deliver: deliver, current: make([]int, workers), waiting: map[int]*waitingPiece{}}
	s.moved.L = &s.mu
	return s
}

// reserve numbers n more pieces, after those of the operators that ran before, and returns the first number.
func (s *sequencer) reserve(n int) int {
	if s == nil {
		return 0
	}
	s.pieces += n
	return s.pieces - n
}

// run does a piece. If that fails, even by a panic, the workers that wait for their turn fail too.
func (s *sequencer) run(worker, piece int, task func() error) (err error) {
	s.current[worker] = piece
	s.mu.Lock()
	s.waiting[piece] = &waitingPiece{}
	s.mu.Unlock()
	if err = guarded(task); err == nil {
		err = s.finish(piece)
	}
	if err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.failure == nil {
			s.failure = err
		}
		s.moved.Broadcast()
	}
	return err
}

func (s *sequencer) push(worker int, batch *vector.Batch) error {
	piece := s.current[worker]
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.failure == nil && piece != s.head && s.held >= aheadBatches*len(s.current) {
		s.moved.Wait()
	}
	switch waiting := s.waiting[piece]; {
	case s.failure != nil:
		return s.failure
	case piece == s.head:
		return s.flush(waiting, batch)
	default:
		waiting.batches = append(waiting.batches, batch.Clone())
		s.held++
		return nil
	}
}

func (s *sequencer) finish(piece int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting[piece].done = true
	if piece != s.head {
		return nil
	}
	for s.failure == nil && s.waiting[s.head] != nil && s.waiting[s.head].done {
		if err := s.flush(s.waiting[s.head]); err != nil {
			return err
		}
		delete(s.waiting, s.head)
		s.head++
		s.moved.Broadcast()
	}
	return s.failure
}

// flush delivers the head piece's waiting batches and then more. It lets go of the lock meanwhile.
func (s *sequencer) flush(head *waitingPiece, more ...*vector.Batch) error {
	batches := slices.Concat(head.batches, more)
	s.held -= len(head.batches)
	head.batches = nil
	s.mu.Unlock()
	defer s.mu.Lock()
	return guarded(func() error {
		for _, batch := range batches {
			if err := s.deliver(batch); err != nil {
				return err
			}
		}
		return nil
	})
}

func guarded(task func() error) (err error) {
	defer sqlerr.Recover(&err)
	return task()
}
