package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// The control socket lets `lunas backup` reach the server that holds a directory's lock, whatever its address.
// It needs no key, since it lies in a folder that only the data's owner may enter.
const (
	socketName = "socket"
	// maxSocketPath is under every system's limit.
	maxSocketPath = 100
	// backupTimeout ends a backup whose reader has stalled, because the file cannot reuse pages meanwhile.
	backupTimeout = time.Hour
)

// atSocket gives use a path to the directory's socket that is short enough.
func atSocket(dir string, use func(path string) error) error {
	folder, err := filepath.Abs(filepath.Join(dir, controlDir))
	if err != nil {
		return err
	}
	if path := filepath.Join(folder, socketName); len(path) <= maxSocketPath {
		return use(path)
	}
	short, err := os.MkdirTemp("", "lunas")
	if err != nil {
		return err
	}
	defer os.RemoveAll(short)
	if err := os.Symlink(folder, filepath.Join(short, controlDir)); err != nil {
		return err
	}
	return use(filepath.Join(short, controlDir, socketName))
}

// serveControl answers on the socket until stop is called. The caller holds the data file's lock, so any socket that is there is stale.
func (s *Storage) serveControl() (stop func(), err error) {
	folder := filepath.Join(s.at.Dir, controlDir)
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.Chmod(folder, 0o700)); err != nil {
		return nil, err
	}
	socket := filepath.Join(folder, socketName)
	if err := os.Remove(socket); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var listener *net.UnixListener
	err = atSocket(s.at.Dir, func(path string) (err error) {
		listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: path})
		return err
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false) // its path may have been a passing one

	routes := http.NewServeMux()
	routes.HandleFunc("GET /backup", func(w http.ResponseWriter, r *http.Request) {
		if err := s.writeBackup(r.Context(), w); err != nil {
			slog.Error("the backup failed", "error", err)
			panic(http.ErrAbortHandler)
		}
	})
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second, WriteTimeout: backupTimeout}
	go func() { _ = server.Serve(listener) }() // it ends when the server is closed
	return func() {
		_ = server.Close()
		_ = os.Remove(socket)
	}, nil
}

func askForBackup(ctx context.Context, dir string, to io.Writer) error {
	client := http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (connection net.Conn, err error) {
			err = atSocket(dir, func(path string) error {
				connection, err = new(net.Dialer).DialContext(ctx, "unix", path)
				return err
			})
			return connection, err
		},
	}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://lunas/backup", nil)
	if err != nil {
		return err
	}
	reply, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("the lunas that is using %s gave no backup; if it is 0.1.0, stop it first: %w", dir, err)
	}
	defer reply.Body.Close()
	if _, err := io.Copy(to, reply.Body); err != nil {
		return fmt.Errorf("the backup was broken off; the server's log may say why: %w", err)
	}
	return nil
}
