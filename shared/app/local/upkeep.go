package local

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"lunas/shared/platform/problems"
)

// The problems that only one server can have.
var (
	diskLow = problems.Kind{
		Name: "disk_low", Severity: problems.Fault,
		English:    "The disk has less than {megabytes} MB free. Make room before Lunas has to stop taking payments.",
		Indonesian: "Sisa ruang disk kurang dari {megabytes} MB. Kosongkan ruang sebelum Lunas terpaksa berhenti menerima pembayaran.",
	}
	backupFailing = problems.Kind{
		Name: "backup_failing", Severity: problems.Fault,
		English:    "Today's backup could not be made: {reason}. It is tried again every 15 minutes.",
		Indonesian: "Cadangan hari ini gagal dibuat. Dicoba lagi setiap 15 menit.",
	}
	secretUnreadable = problems.Kind{
		Name: "secret_unreadable", Severity: problems.Fault,
		English:    "The secret's file is no longer right, so Lunas would not start again: {reason}. Do not restart. Take a backup now, and put back the secret that it holds.",
		Indonesian: "Berkas secret hilang atau berubah, sehingga Lunas tidak akan bisa menyala lagi. Jangan restart. Buat cadangan sekarang, lalu kembalikan secret dari dalamnya.",
	}
	certificateFailing = problems.Kind{
		Name: "certificate_failing", Severity: problems.Fault,
		English:    "There is no lasting certificate for {subject}: {reason}. Check that the name points at this server, and that port 443 reaches it.",
		Indonesian: "Sertifikat untuk {subject} gagal diperoleh atau diperpanjang. Pastikan nama itu mengarah ke server ini dan port 443 terbuka.",
	}
	serverProblems = []problems.Kind{diskLow, backupFailing, secretUnreadable, certificateFailing}
)

// slowUpkeepEvery paces what may take minutes, or is rationed by a certificate authority.
const slowUpkeepEvery = 15 * time.Minute

// upkeep is the minute's work of one server, which AWS does for a stack.
func (s Server) upkeep(ctx context.Context) error {
	now := s.App.Now()
	var found []problems.Problem
	if err := s.Storage.Secret.Refresh(ctx); err != nil {
		found = append(found, secretUnreadable.About("secret", now, problems.Values{"reason": err.Error()}))
	}
	if free, err := freeSpace(s.Storage.at.Dir); err == nil && s.Storage.disk != nil && free < s.Storage.disk.low {
		found = append(found, diskLow.About("disk", now, problems.Values{"megabytes": fmt.Sprint(lowDisk >> 20)}))
	}
	return errors.Join(s.App.Problems.Set(ctx, found, secretUnreadable, diskLow), s.Storage.renewProof(ctx), s.Storage.sweep(now))
}

// slowUpkeep runs beside the schedule, so that it holds up no poll.
func (s Server) slowUpkeep(ctx context.Context) error {
	var found []problems.Problem
	note := func(kind problems.Kind, subject string, err error) {
		if err != nil && ctx.Err() == nil {
			slog.ErrorContext(ctx, "upkeep failed", "kind", kind.Name, "error", err)
			found = append(found, kind.About(subject, s.App.Now(), problems.Values{"reason": err.Error()}))
		}
	}
	if s.Certificate != nil {
		note(certificateFailing, s.Certificate.domain, s.Certificate.check(ctx, s.App.Now()))
	}
	note(backupFailing, "daily", s.Storage.backUpDaily(ctx, s.Daily))
	return s.App.Problems.Set(ctx, found, certificateFailing, backupFailing)
}
