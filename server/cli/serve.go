package cli

import (
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/tarn-sql/tarn/server/engine"
	"github.com/tarn-sql/tarn/server/pgwire"
)

func newServe(version string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve a lake to PostgreSQL clients",
		Long: `Serve a lake to PostgreSQL clients, until SIGINT or SIGTERM.

Without --users any name is accepted with no password, so tarn then listens only
on loopback. Any other address needs --users, and TLS unless that is waived.

SQL may touch no local file outside the --files folders, and relative paths
start from the first of them.`,
		Example: `  tarn serve --files ./raw
  tarn serve --catalog postgres://iceberg@localhost/iceberg \
    --warehouse s3://warehouse --s3-endpoint http://localhost:9000`,
		Args: cobra.NoArgs,
	}
	return serving(cmd, version, "none", httpOff, func(ctx context.Context, config engine.Config, door *frontDoor) error {
		return withLake(ctx, config, func(lake *engine.Engine) error { return door.serve(ctx, lake) })
	})
}

// serverFunc serves until its context ends.
type serverFunc func(context.Context, engine.Config, *frontDoor) error

// serving gives cmd a server's flags, and has it run until a signal. It takes the port first, so that a wrong address
// fails before anything is written.
func serving(cmd *cobra.Command, version, defaultFiles, defaultHTTP string, run serverFunc) *cobra.Command {
	door := doorFlags(cmd.Flags())
	door.watch = watchFlags(cmd.Flags(), defaultHTTP)
	config := lakeFlags(cmd.Flags(), version, defaultFiles)
	allowEnvironment(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, stop := untilSignal(cmd.Context())
		defer stop()
		defer door.close()
		if err := door.open(config); err != nil {
			return err
		}
		return run(ctx, *config, door)
	}
	return cmd
}

func (d *frontDoor) serve(ctx context.Context, lake *engine.Engine) error {
	server := pgwire.NewServer(lake, slog.Default())
	server.Limits, server.Access = d.limits, d.access
	log := slog.With("address", d.listener.Addr().String(), "database", lake.CatalogName())
	if d.watch.listener != nil {
		defer d.watch.serve(ctx, lake, d.access)()
		log = log.With("http", d.watch.url(d.access))
	}
	log.Info("listening")
	go warnOfWarehouse(ctx, lake)
	if err := server.Serve(ctx, d.listener); err != nil {
		return err
	}
	slog.Info("stopped")
	return nil
}

// warnOfWarehouse only warns, since S3 may start later than tarn, and tables may lie elsewhere.
func warnOfWarehouse(ctx context.Context, lake *engine.Engine) {
	if err := lake.CheckWarehouse(ctx); err != nil && ctx.Err() == nil {
		slog.Warn("the warehouse cannot be listed", "error", err)
	}
}
