// Package alertsenderpart wires what sends alerts, which alone links SMTP.
package alertsenderpart

import (
	"lunas/shared/alerts"
	"lunas/shared/alerts/mail"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module {
	config := wiring.Settings[alerts.Config](w)
	return alerts.New(w.Platform, config).Sender(mail.Client{Config: config}.Send).Module()
}
