package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"lunas/shared/platform/clock"
)

// Daily says where the daily backups go, and how many are kept. With none to keep, none is made.
type Daily struct {
	Dir  string
	Keep int
}

const dailyPattern = "lunas-????-??-??.zip"

// backUpDaily makes today's backup, unless it is there, and only then removes the oldest.
func (s *Storage) backUpDaily(ctx context.Context, daily Daily) error {
	today := "lunas-" + clock.Date(s.now()) + ".zip"
	if daily.Keep == 0 || s.disk == nil || exists(daily.Dir, today) {
		return nil
	}
	if err := os.MkdirAll(daily.Dir, 0o700); err != nil {
		return err
	}
	earlier, err := daily.named(dailyPattern)
	if err != nil {
		return err
	}
	if err := daily.checkRoom(earlier); err != nil {
		return err
	}
	path := filepath.Join(daily.Dir, today)
	manifest, err := saveBackup(path, func(w io.Writer) error { return s.writeBackup(ctx, w) })
	if err != nil {
		return err
	}
	slog.InfoContext(ctx, "backup", "file", path, "items", manifest.Items)

	surplus, err := daily.named(pendingPattern) // what a crash left
	// One that is dated ahead came from a wrong clock, or else today's does. Neither pushes the other out.
	earlier = slices.DeleteFunc(earlier, func(name string) bool { return name > today })
	for _, name := range append(surplus, earlier[:max(0, len(earlier)+1-daily.Keep)]...) {
		err = errors.Join(err, os.Remove(filepath.Join(daily.Dir, name)))
	}
	return err
}

// named returns the files whose names match, in order.
func (daily Daily) named(pattern string) ([]string, error) {
	entries, err := os.ReadDir(daily.Dir)
	var names []string
	for _, entry := range entries {
		if matches, _ := filepath.Match(pattern, entry.Name()); matches {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// checkRoom keeps a backup from taking the last of the disk that payments need.
func (daily Daily) checkRoom(earlier []string) error {
	needed := uint64(8 * trialBytes)
	if len(earlier) > 0 {
		latest, err := os.Stat(filepath.Join(daily.Dir, earlier[len(earlier)-1]))
		if err != nil {
			return err
		}
		needed += 2 * uint64(latest.Size())
	}
	free, err := freeSpace(daily.Dir)
	if err == nil && free < needed {
		err = fmt.Errorf("it needs %d MB of free space", needed>>20)
	}
	return err
}
