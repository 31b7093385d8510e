package reader

import (
	"context"
	"sync"
)

// groupScan is what the pieces of one row group share, so that it is fetched or worked out only once.
type groupScan struct {
	*fileScan
	group *rowGroup

	mutex        sync.Mutex
	unread, open int // pieces
	download     *download
	dictionaries map[*conversion]*dictionary

	pruneOnce sync.Once
	matching  []rowRange
	pruneErr  error
}

func (g *groupScan) join() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.unread, g.open = g.unread-1, g.open+1
}

// leave frees what is shared after the last piece. If some are never opened, the statement's account does.
func (g *groupScan) leave() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.open--; g.open > 0 || g.unread > 0 {
		return
	}
	if g.download != nil {
		g.download.release()
	}
	for _, d := range g.dictionaries {
		d.memory.Release()
	}
	g.download, g.dictionaries = nil, nil
}

// fetch starts the download of a remote row group, unless it has been started.
func (g *groupScan) fetch(ctx context.Context) *download {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.download == nil {
		g.download = startDownload(ctx, g.fileScan, g.extents())
	}
	return g.download
}

// extents lists all the bytes that the scan may need.
func (g *groupScan) extents() (extents []extent) {
	for _, column := range g.columns {
		for _, leaf := range column.leaves {
			stored := &g.group.chunks[leaf.index]
			extents = append(extents, stored.extent)
			if leaf.repetition > 0 && stored.offsetIndex.size() > 0 {
				extents = append(extents, stored.offsetIndex)
			}
		}
	}
	for _, column := range g.indexedColumns(g.request.Filter, nil) {
		indexed := g.chunkOf(column)
		extents = append(extents, indexed.columnIndex, indexed.offsetIndex)
	}
	return extents
}

func (g *groupScan) dictionary(c *conversion) *dictionary {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.dictionaries == nil {
		g.dictionaries = map[*conversion]*dictionary{}
	}
	if g.dictionaries[c] == nil {
		g.dictionaries[c] = &dictionary{memory: g.request.Memory.NewReservation("a Parquet dictionary")}
	}
	return g.dictionaries[c]
}
