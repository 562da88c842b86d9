package points_test

import (
	"bytes"
	"log/slog"
	"testing"
	"time"

	"lunas/shared/app/function"
	"lunas/shared/platform/metrics"
	"lunas/shared/sandbox/sandboxtest"
)

// It replaces the default logger, and so is not parallel.
func TestAnOldUnknownAndADifferenceRaiseTheirAlarms(t *testing.T) {
	s := store{Lunas: sandboxtest.Start(t, sandboxtest.Options{})}
	s.till = s.Client
	raises := func(trouble metrics.Trouble, act func()) bool {
		var lines bytes.Buffer
		defer slog.SetDefault(slog.Default())
		slog.SetDefault(function.Logger(&lines, "lunas", "points-jobs"))
		act()
		return bytes.Contains(lines.Bytes(), []byte(`"`+trouble+`":1`))
	}
	s.deduct("lost", 1).Want(200)
	if raises(metrics.PointsDifferences, func() { s.compare("") }) {
		t.Error("a day that agrees raised the alarm")
	}
	s.Delete("/sandbox/journal/lost").Want(204)
	if !raises(metrics.PointsDifferences, func() { s.compare("") }) {
		t.Error("a difference raised no alarm")
	}

	s.Fault("as400", "down")
	s.deduct("in doubt", 1).Want(504)
	if raises(metrics.OldUnknowns, func() { s.passMinutes(2) }) {
		t.Error("a fresh unknown raised the alarm")
	}
	s.Advance(15 * time.Minute)
	if !raises(metrics.OldUnknowns, s.RunSchedule) {
		t.Error("an old unknown raised no alarm")
	}
}
