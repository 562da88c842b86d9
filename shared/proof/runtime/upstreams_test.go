package runtime

import (
	"fmt"
	"strings"
	"testing"

	"github.com/caarlos0/env/v11"

	"lunas/shared/app"
)

// onlySimulators refuses an environment that would let a function call anything but loopback.
// It asks Lunas's own configuration, in which a missing or empty address may mean the real provider's.
func onlySimulators(variables map[string]string) error {
	settings, err := env.GetFieldParamsWithOptions(&app.Config{}, env.Options{Prefix: "LUNAS_"})
	if err != nil {
		return err
	}
	for _, setting := range settings {
		isUpstream := strings.HasSuffix(setting.Key, "_URL") && setting.Key != "LUNAS_PUBLIC_URL"
		if isUpstream && !strings.HasPrefix(variables[setting.Key], "http://127.0.0.1:") {
			return fmt.Errorf("%s is %q, which is no simulator", setting.Key, variables[setting.Key])
		}
	}
	return nil
}

func TestNoFunctionStartsWithAnUpstreamThatIsNotSimulated(t *testing.T) {
	upstreams := []string{"LUNAS_GOPAY_FEED_URL", "LUNAS_GOPAY_ACCOUNT_URL", "LUNAS_SHOPEE_FEED_URL", "LUNAS_AS400_URL", "LUNAS_NUMBERS_URL", "LUNAS_TELEGRAM_URL", "LUNAS_MIDTRANS_URL"}
	for _, missing := range upstreams {
		variables := map[string]string{}
		for _, name := range upstreams {
			variables[name] = "http://127.0.0.1:1"
		}
		must(t, onlySimulators(variables))
		variables[missing] = ""
		if onlySimulators(variables) == nil {
			t.Errorf("an empty %s was accepted", missing)
		}
	}
}
