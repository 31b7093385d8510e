// Package journal records what statements do: it counts them, logs the slow and the failed, and keeps the running and
// the recent ones with their plans. The engine writes to it and the HTTP port reads it. It touches only the log.
package journal

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"
	"time"
)

// The history forgets its oldest statements to stay within both of these.
const (
	historyLength = 500
	historyBytes  = 4 << 20
)

// Outcome is how a statement stands.
type Outcome string

// The outcomes.
const (
	Running   Outcome = "running"
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
	Canceled  Outcome = "canceled"
)

// Origin is where a statement comes from.
type Origin struct {
	Session           int32
	User, Application string
}

// Statement is what is known of a statement at one moment.
type Statement struct {
	ID int64
	Origin
	Text     string
	Started  time.Time
	Duration time.Duration
	Outcome  Outcome
	// Tag is what the client was told of a success, and Code and Message of a failure.
	Tag, Code, Message string
	// RowsRead and RowsFound are those of its scans. More are found as each scan begins.
	RowsRead, RowsFound      int64
	PeakMemory, SpilledBytes int64
	Plans                    []Plan
}

// bytes estimates the memory that keeping the statement takes.
func (s *Statement) bytes() int {
	const fixed = 256
	size := fixed + len(s.Text) + len(s.Message) + len(s.User) + len(s.Application)
	for _, p := range s.Plans {
		for _, o := range p.Operators {
			size += fixed + len(o.Title) + len(o.Details)
		}
	}
	return size
}

// Journal is safe for concurrent use. A nil one records nothing.
type Journal struct {
	// Log gets a line for each statement that fails, or takes at least Slow.
	Log  *slog.Logger
	Slow time.Duration
	// Metrics, if set, counts the statements.
	Metrics *Metrics
	// KeepsHistory has the recent statements kept, and the operators of each measured.
	KeepsHistory bool

	mu          sync.Mutex
	lastID      int64
	running     map[int64]*Entry
	recent      []*Statement // in the order in which they ended
	recentBytes int
}

func (j *Journal) add(e *Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.running == nil {
		j.running = map[int64]*Entry{}
	}
	j.lastID++
	e.statement.ID, j.running[j.lastID] = j.lastID, e
}

// retire takes a statement off the running ones, and puts it in the history if it is to be kept.
func (j *Journal) retire(s *Statement, keep bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	delete(j.running, s.ID)
	if !keep {
		return
	}
	j.recent, j.recentBytes = append(j.recent, s), j.recentBytes+s.bytes()
	for len(j.recent) > historyLength || j.recentBytes > historyBytes {
		j.recentBytes -= j.recent[0].bytes()
		j.recent[0], j.recent = nil, j.recent[1:]
	}
}

// Statements returns, of the users that are visible, the running statements from the oldest on, and the recent ones
// from the last to end.
func (j *Journal) Statements(visible func(user string) bool) (running, recent []*Statement) {
	var entries []*Entry
	j.mu.Lock()
	for _, e := range j.running {
		if visible(e.statement.User) {
			entries = append(entries, e)
		}
	}
	for _, s := range slices.Backward(j.recent) {
		if visible(s.User) {
			recent = append(recent, s)
		}
	}
	j.mu.Unlock()
	for _, e := range entries {
		running = append(running, e.now())
	}
	slices.SortFunc(running, func(a, b *Statement) int { return cmp.Compare(a.ID, b.ID) })
	return running, recent
}

// CountRunning returns how many statements are running.
func (j *Journal) CountRunning() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.running)
}
