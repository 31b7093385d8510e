package mem

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

func hold(t *testing.T, a *Account, bytes int64) *Reservation {
	t.Helper()
	r := a.NewReservation("a test")
	if err := r.Resize(bytes); err != nil {
		t.Fatal(err)
	}
	return r
}

// queue asks for memory that the statement must wait for.
func queue(t *testing.T, a *Account, bytes int64) <-chan error {
	t.Helper()
	result := make(chan error, 1)
	go func() { result <- a.NewReservation("a test").Resize(bytes) }()
	synctest.Wait()
	if len(result) > 0 {
		t.Fatalf("did not wait: %v", <-result)
	}
	return result
}

func TestOnlyTheFirstPartIsSpare(t *testing.T) {
	b := NewBudget(1000)
	r := b.NewAccount().NewReservation("a test")
	if !r.ResizeIfSpare(400) || r.ResizeIfSpare(401) || r.Size() != 400 || b.NewAccount().CanSpare(1) {
		t.Errorf("holds %d", r.Size())
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	b := NewBudget(1000)
	r := hold(t, b.NewAccount(), 1000)
	if err := r.Grow(1); !sqlerr.Is(err, sqlerr.OutOfMemory) || r.Size() != 1000 || b.Used() != 1000 {
		t.Errorf("got %v, with %d in use", err, b.Used())
	}
}

func TestPartsAreChargedToTheirStatement(t *testing.T) {
	b := NewBudget(1000)
	whole := b.NewAccount()
	part := whole.NewPart()
	hold(t, whole, 100)
	hold(t, part, 200).Release()
	hold(t, part, 50)
	if part.Peak() != 200 || whole.Peak() != 300 || whole.Used() != 150 {
		t.Errorf("the peaks are %d and %d, and %d is in use", part.Peak(), whole.Peak(), whole.Used())
	}
	whole.Close()
	if b.Used() != 0 {
		t.Errorf("%d is still in use", b.Used())
	}
}

func TestStatementsTakeTurnsAndShortOnesPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget(1000)
		first, second, third, start := b.NewAccount(), b.NewAccount(), b.NewAccount(), time.Now()
		hold(t, first, 600)
		secondServed, thirdServed := queue(t, second, 700), queue(t, third, 800)
		hold(t, b.NewAccount(), 250).Release()
		first.Close()
		synctest.Wait()
		if len(thirdServed) > 0 || <-secondServed != nil {
			t.Fatal("the turn did not go to the second alone")
		}
		second.Close()
		if err := <-thirdServed; err != nil || time.Since(start) > 0 {
			t.Errorf("got %v after %s", err, time.Since(start))
		}
	})
}

func TestOnlyAnIdleStatementLosesItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget(1000)
		first := b.NewAccount()
		hold(t, first, 600)
		served := queue(t, b.NewAccount(), 300)
		for range 10 {
			time.Sleep(patience * 3 / 4)
			first.KeepTurn()
		}
		if len(served) > 0 {
			t.Fatal("a busy statement lost its turn")
		}
		idle := time.Now()
		if err := <-served; err != nil || time.Since(idle) > 2*patience {
			t.Errorf("got %v after %s", err, time.Since(idle))
		}
	})
}

func TestACanceledStatementLeavesTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget(1000)
		first := b.NewAccount()
		hold(t, first, 600)
		ctx, cancel := context.WithCancel(t.Context())
		canceled := []<-chan error{queue(t, b.NewAccountUntil(ctx), 700), queue(t, b.NewAccountUntil(ctx), 700)}
		last := queue(t, b.NewAccount(), 700)
		cancel()
		for _, result := range canceled {
			if err := <-result; !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		}
		synctest.Wait() // the last must not take the turn meanwhile
		first.Close()
		if <-last != nil || b.Used() != 700 {
			t.Errorf("%d is in use", b.Used())
		}
	})
}
