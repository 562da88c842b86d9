package picture_test

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"strings"
	"testing"

	"lunas/shared/platform/reject"
	"lunas/shared/qris"
	"lunas/shared/qris/picture"
	"lunas/shared/sandbox/feedsim"
)

var (
	ours   = feedsim.Sticker("gopay", "G100000001", "KOPI CAFÉ № 1", "KOTA UJI")
	theirs = feedsim.Sticker("shopee", "5100300", "WARUNG SEBELAH", "KOTA UJI")
)

const menu = "https://menu.example/kopi"

func twelveMegapixels(t testing.TB) []byte {
	return photograph(t, 4032, 3024, placed{modules: modules(t, ours), x: 2200, y: 1500, side: 1500, degrees: 11, tiltX: 0.04, tiltY: 0.08})
}

func TestTheCodeIsFoundInWhatMerchantsHave(t *testing.T) {
	code, white, black, none := modules(t, ours), color.White, color.Black, color.Transparent
	drawn, _ := qris.PNG(ours)
	for name, file := range map[string]func() []byte{
		"a 12-megapixel photo": func() []byte { return twelveMegapixels(t) },
		"a photo on its side": func() []byte {
			return photograph(t, 800, 600, placed{modules: code, x: 400, y: 300, side: 420, degrees: 96})
		},
		"a photo from afar, askew": func() []byte {
			return photograph(t, 1280, 960, placed{modules: code, x: 300, y: 600, side: 250, degrees: 222, tiltY: 0.1})
		},
		"a link to the menu beside it": func() []byte {
			return photograph(t, 1000, 600, placed{modules: modules(t, menu), x: 250, y: 300, side: 380}, placed{modules: code, x: 740, y: 300, side: 330})
		},
		"the same sticker twice": func() []byte {
			return photograph(t, 1000, 600, placed{modules: code, x: 250, y: 300, side: 380}, placed{modules: code, x: 740, y: 300, side: 330})
		},
		"a screenshot":         func() []byte { return screenshot(t, 720, 1600, 517, code, black, white) },
		"a thumbnail":          func() []byte { return screenshot(t, 160, 160, 141, code, black, white) },
		"dark mode":            func() []byte { return screenshot(t, 400, 700, 333, code, white, color.Gray{Y: 20}) },
		"coloured ink":         func() []byte { return screenshot(t, 400, 400, 333, code, color.RGBA{R: 200, A: 255}, white) },
		"black on transparent": func() []byte { return screenshot(t, 400, 400, 400, code, black, none) },
		"white on transparent": func() []byte { return screenshot(t, 400, 400, 400, code, white, none) },
		"cropped to its edges": func() []byte { return screenshot(t, 300, 300, 300, withoutQuietZone(code), black, white) },
		"drawn by Lunas":       func() []byte { return drawn },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got, err := picture.Read(file()); err != nil || got.Payload != ours {
				t.Errorf("got %q, %v", got.Payload, err)
			}
		})
	}
}

func TestTheCodeDrawnInATerminalScans(t *testing.T) {
	payload := feedsim.Sticker("gopay", "G100000001", "KOPI PAGI", "KOTA UJI")
	drawing, err := qris.Terminal(payload)
	if err != nil {
		t.Fatal(err)
	}
	var code [][]bool
	for line := range strings.Lines(strings.NewReplacer("\x1b[97;40m", "", "\x1b[0m", "").Replace(drawing)) {
		var upper, lower []bool
		for _, block := range strings.TrimSuffix(line, "\n") {
			upper, lower = append(upper, block == ' ' || block == '▄'), append(lower, block == ' ' || block == '▀')
		}
		code = append(code, upper, lower)
	}
	side := len(code[0])
	got, err := picture.Read(screenshot(t, 400, 400, 4*side, code[:side], color.Black, color.White))
	if err != nil || got.Payload != payload || side > 80 {
		t.Errorf("got %q, %v, in %d columns", got.Payload, err, side)
	}
}

func withoutQuietZone(code [][]bool) (inner [][]bool) {
	for _, row := range code[4 : len(code)-4] {
		inner = append(inner, row[4:len(row)-4])
	}
	return inner
}

// claiming returns a tiny PNG whose header states other dimensions.
func claiming(t testing.TB, width, height uint32) []byte {
	file := asPNG(t, image.NewGray(image.Rect(0, 0, 1, 1)))
	binary.BigEndian.PutUint32(file[16:], width)
	binary.BigEndian.PutUint32(file[20:], height)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return file
}

// tiles is a pattern of nothing but a QR code's corners. Unbounded, the reader would not finish it.
func tiles(t testing.TB, side int) []byte {
	pattern := make([][]bool, side/3)
	for y := range pattern {
		for x := range pattern {
			ring := max(x%9-4, 4-x%9, y%9-4, 4-y%9)
			pattern[y] = append(pattern[y], ring <= 1 || ring == 3)
		}
	}
	return screenshot(t, side, side, side, pattern, color.Black, color.White)
}

func TestAPictureWithoutOneQRISIsRefusedWithItsCause(t *testing.T) {
	shot := func(payload string) []byte {
		return screenshot(t, 300, 300, 300, modules(t, payload), color.Black, color.White)
	}
	for _, tt := range []struct {
		name       string
		file       []byte
		code, says string
	}{
		{"two stores' stickers", photograph(t, 1000, 600,
			placed{modules: modules(t, ours), x: 250, y: 300, side: 380, degrees: 4}, placed{modules: modules(t, theirs), x: 740, y: 300, side: 300},
		), "QRIS_INVALID", "2 different QRIS"},
		{"a link", shot(menu), "QRIS_INVALID", "not a valid QRIS"},
		{"a wrong checksum", shot(strings.Replace(ours, "KOPI", "KOPY", 1)), "QRIS_INVALID", "not a valid QRIS"},
		{"an empty counter", photograph(t, 400, 300), "QRIS_INVALID", "no QR code"},
		{"a tiled wall", tiles(t, 900), "QRIS_INVALID", "no QR code"},
		{"one pixel", claiming(t, 1, 1), "QRIS_INVALID", "no QR code"},
		{"nothing", nil, "INVALID", "not a PNG or JPEG"},
		{"a PDF", []byte("%PDF-1.7\n"), "INVALID", "not a PNG or JPEG"},
		{"half a file", shot(ours)[:200], "INVALID", "cut short"},
		{"a billion pixels", claiming(t, 32_000, 32_000), "TOO_LARGE", "32000 by 32000"},
		{"just too many pixels", claiming(t, 5001, 5000), "TOO_LARGE", "25 megapixels"},
		{"a thread", claiming(t, 1, 20_000_000), "TOO_LARGE", "1 by 20000000"},
	} {
		_, err := picture.Read(tt.file)
		if bad, ok := errors.AsType[*reject.Error](err); !ok || string(bad.Code) != tt.code || !strings.Contains(bad.Message, tt.says) {
			t.Errorf("%s: got %#v, want %s with %q", tt.name, err, tt.code, tt.says)
		}
	}
}

func BenchmarkReadingATwelveMegapixelPhoto(b *testing.B) {
	file := twelveMegapixels(b)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := picture.Read(file); err != nil {
			b.Fatal(err)
		}
	}
}
