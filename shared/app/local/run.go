package local

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"lunas/shared/app"
)

// Server is all of Lunas in one process.
type Server struct {
	App     *app.App
	Storage *Storage
	Handler http.Handler
	// MaxConnections caps those that are open at once.
	MaxConnections int
	Daily          Daily
	// Certificate, unless nil, makes it speak HTTPS.
	Certificate *Certificate
}

// Serve answers requests, and runs the consumers, the schedule and the upkeep, until ctx ends.
func (s Server) Serve(ctx context.Context, listener net.Listener) error {
	if s.Storage.disk != nil {
		stopControl, err := s.Storage.serveControl()
		if err != nil {
			return fmt.Errorf("open the socket for backups: %w", err)
		}
		defer stopControl()
	}
	// The consumers outlive the server, because its last requests wait for the writer.
	defer s.App.Queues.Consume(s.App.Consumers()...)()

	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()

	background.Go(func() {
		s.every(ctx, time.Minute, func(ctx context.Context) error { return errors.Join(s.upkeep(ctx), s.App.Schedule(ctx)) })
	})
	background.Go(func() { s.every(ctx, slowUpkeepEvery, s.slowUpkeep) })

	server := &http.Server{
		Handler: s.Handler, ConnState: newConnections(s.MaxConnections).track, MaxHeaderBytes: 16 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	background.Go(func() {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		if err := server.Shutdown(grace); err != nil {
			slog.Warn("some requests were cut off", "error", err)
		}
	})
	if err := s.answer(server, listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s Server) answer(server *http.Server, listener net.Listener) error {
	if s.Certificate == nil {
		return server.Serve(listener)
	}
	server.TLSConfig = s.Certificate.manager.TLSConfig()
	return server.ServeTLS(listener, "", "")
}

// every runs a task at the start, and whenever the clock shows a new period.
func (s Server) every(ctx context.Context, period time.Duration, task func(context.Context) error) {
	glance := time.NewTicker(250 * time.Millisecond)
	defer glance.Stop()
	for last := (time.Time{}); ; {
		if current := s.App.Now().Truncate(period); !current.Equal(last) {
			last = current
			if err := task(ctx); err != nil && ctx.Err() == nil {
				slog.Error("the schedule failed", "error", err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-glance.C:
		}
	}
}
