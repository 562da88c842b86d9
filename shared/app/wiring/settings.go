package wiring

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/caarlos0/env/v11"

	"lunas/shared/platform/problems"
)

// Config is the settings that belong to no one domain.
type Config struct {
	// AdminKey replaces the first admin key that is derived from the secret.
	AdminKey string `env:"ADMIN_KEY"`
	// Secret replaces the one in Secrets Manager or in the data directory.
	Secret    string   `env:"SECRET"`
	PublicURL string   `env:"PUBLIC_URL"`
	Origins   []string `env:"CORS_ORIGINS"`
	// SaySandbox is set by the sandbox, and by no variable.
	SaySandbox bool
}

// Source fills in a struct of settings, given a pointer to it.
type Source func(settings any) error

// Variables is the source that reads the environment variables which a struct's fields name, after LUNAS_.
func Variables(environment map[string]string) Source {
	return func(settings any) error {
		if err := env.ParseWithOptions(settings, env.Options{Prefix: "LUNAS_", Environment: environment}); err != nil {
			return fmt.Errorf("read the LUNAS_ variables: %w", err)
		}
		return nil
	}
}

// Settings returns a domain's settings. If one of them is wrong the domain gets none, which
// turns it off and leaves the others running; the schedule then lists that as a problem.
func Settings[T any](w *Wiring) T {
	var settings T
	if err := w.source(&settings); err != nil {
		slog.Error("a wrong setting has turned its job off", "error", err)
		w.badSettings = append(w.badSettings, err)
		return *new(T)
	}
	return settings
}

var settingWrong = problems.Kind{
	Name: "setting_wrong", Severity: problems.Outage,
	English:    "A setting is wrong, so the job that uses it is off: {reason}. Correct it, and deploy again.",
	Indonesian: "Ada pengaturan yang salah, sehingga fungsi yang memakainya mati. Perbaiki, lalu deploy ulang.",
}

func (w *Wiring) noteBadSettings(ctx context.Context) error {
	if len(w.badSettings) == 0 {
		return w.Problems.Clear(ctx, settingWrong, "settings")
	}
	return w.Problems.Raise(ctx, settingWrong.About("settings", w.Now(), problems.Values{"reason": errors.Join(w.badSettings...).Error()}))
}
