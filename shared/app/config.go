package app

import (
	"fmt"
	"os"
	"reflect"

	"github.com/caarlos0/env/v11"

	"lunas/shared/acquirers/snap"
	"lunas/shared/alerts"
	"lunas/shared/app/wiring"
	"lunas/shared/feeds/gopay"
	"lunas/shared/feeds/shopee"
	"lunas/shared/orders"
	"lunas/shared/points/as400"
	"lunas/shared/webhooks"
)

// Config is every part's settings, for a Lunas in one process. A Lambda reads only those of its own parts.
type Config struct {
	wiring.Config
	GoPay     gopay.Config
	Shopee    shopee.Config
	Acquirers snap.Config
	AS400     as400.Config
	Numbers   orders.Config
	Webhooks  webhooks.Config
	Alerts    alerts.Config
}

// FromEnvironment reads the LUNAS_ variables.
func FromEnvironment() (config Config, err error) {
	err = wiring.Variables(env.ToMap(os.Environ()))(&config)
	return config, err
}

// fill is a wiring.Source. It copies the field that has the settings' type.
func (c Config) fill(settings any) error {
	into := reflect.ValueOf(settings).Elem()
	for field, value := range reflect.ValueOf(c).Fields() {
		if field.Type == into.Type() {
			into.Set(value)
			return nil
		}
	}
	panic(fmt.Sprintf("app.Config needs a field of type %s", into.Type()))
}
