// Package stickerpart wires the reading of QRIS pictures.
package stickerpart

import (
	"lunas/shared/app/wiring"
	"lunas/shared/feeds/sticker"
	"lunas/shared/platform"
)

// Module is a wiring.Part.
func Module(*wiring.Wiring) platform.Module { return sticker.Module() }
