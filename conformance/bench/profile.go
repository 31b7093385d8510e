package main

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"os"
	"path"
	"runtime/pprof"

	"github.com/google/pprof/profile"

	"github.com/tarn-sql/tarn/server/engine"
	"github.com/tarn-sql/tarn/server/pgwire"
)

const embeddedMemory = 8 << 30

// profile writes a CPU profile of the queries that is fit to guide the compiler.
func (b *bench) profile(file string) {
	url, stop := b.embeddedTarn()
	defer stop()
	session := b.onFiles("tarn", url)
	var raw, cleaned bytes.Buffer
	b.must(pprof.StartCPUProfile(&raw))
	b.race(allQueries(), session)
	pprof.StopCPUProfile()
	samples, err := profile.Parse(&raw)
	b.must(err)
	// The compiler goes by the names of functions, so no path of this machine need stay.
	for _, mapping := range samples.Mapping {
		mapping.File, mapping.BuildID = path.Base(mapping.File), ""
	}
	for _, function := range samples.Function {
		function.Filename = path.Base(function.Filename)
	}
	b.must(samples.Compact().Write(&cleaned))
	b.must(os.WriteFile(file, cleaned.Bytes(), 0o666))
}

// embeddedTarn serves an empty lake from this process, where the profiler can see it.
func (b *bench) embeddedTarn() (url string, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	lake, err := engine.Open(ctx, engine.Config{
		DataDir: b.TempDir(), Files: []string{b.data.folder}, MemoryLimit: embeddedMemory, Threads: b.threads,
	})
	b.must(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	b.must(err)
	served := make(chan error, 1)
	go func() { served <- pgwire.NewServer(lake, slog.New(slog.DiscardHandler)).Serve(ctx, listener) }()
	return "postgres://tarn@" + listener.Addr().String() + "/lakehouse?sslmode=disable", func() {
		cancel()
		b.must(<-served)
		b.must(lake.Close())
	}
}
