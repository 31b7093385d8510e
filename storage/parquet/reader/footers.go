package reader

import (
	"context"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/tarn-sql/tarn/storage/objstore"
)

// Footers keeps the footers of the files that were opened last. It is safe for concurrent use.
type Footers struct {
	maxBytes int64

	mutex  sync.Mutex
	bytes  int64
	recent *simplelru.LRU[footerKey, *footer]
}

// footerKey is an objstore.Info that compares equal whatever the zone of its time.
type footerKey struct {
	path, etag     string
	size, modified int64
}

// NewFooters returns a cache that holds about maxBytes at most.
func NewFooters(maxBytes int64) *Footers {
	c := &Footers{maxBytes: maxBytes}
	// Only a size below one is refused.
	c.recent, _ = simplelru.NewLRU(math.MaxInt, func(_ footerKey, evicted *footer) { c.bytes -= evicted.memory })
	return c
}

// Open reads a file's footer, unless it is cached. info only identifies the file, so its size may be wrong.
func (c *Footers) Open(ctx context.Context, store objstore.Store, info objstore.Info) (*File, error) {
	key := footerKey{path: info.Path, etag: info.ETag, size: info.Size, modified: info.Modified.UnixNano()}
	found := c.get(key)
	if found == nil {
		var err error
		if found, err = readFooter(ctx, store, info.Path); err != nil {
			return nil, err
		}
		c.put(key, found)
	}
	return &File{footer: found, store: store, path: info.Path}, nil
}

func (c *Footers) get(key footerKey) *footer {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	found, _ := c.recent.Get(key)
	return found
}

func (c *Footers) put(key footerKey, added *footer) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.recent.Contains(key) || added.memory > c.maxBytes {
		return
	}
	c.recent.Add(key, added)
	for c.bytes += added.memory; c.bytes > c.maxBytes; {
		c.recent.RemoveOldest()
	}
}
