// Package notificationpart wires phones' notifications.
package notificationpart

import (
	"lunas/shared/app/parts/matchingpart"
	"lunas/shared/app/wiring"
	"lunas/shared/feeds/notification"
	"lunas/shared/platform"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return notification.Module(matchingpart.Service(w)) }
