// Package gopaypart wires GoPay's sign-in.
package gopaypart

import (
	"lunas/shared/app/parts/scopespart"
	"lunas/shared/app/wiring"
	"lunas/shared/feeds/gopay"
	"lunas/shared/platform"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module {
	return gopay.Module(scopespart.Service(w), wiring.Settings[gopay.Config](w), scopespart.FeedClient(w))
}
