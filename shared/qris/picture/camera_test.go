package picture_test

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"testing"

	qr "github.com/piglig/go-qr"
)

// modules draws a payload with a library other than the one that reads it. The quiet zone is included.
func modules(t testing.TB, payload string) [][]bool {
	t.Helper()
	code, err := qr.EncodeText(payload, qr.Medium)
	if err != nil {
		t.Fatal(err)
	}
	rows := make([][]bool, code.Size()+8)
	for y := range rows {
		for x := range rows {
			rows[y] = append(rows[y], code.Module(x-4, y-4))
		}
	}
	return rows
}

// placed is a sticker in front of the camera.
type placed struct {
	modules    [][]bool
	x, y, side float64 // its middle and its size, in pixels
	degrees    float64 // of rotation
	// tiltX and tiltY are how much farther away one edge is than the opposite one: 0.1 is a tenth.
	tiltX, tiltY float64
}

// brightness returns what the sticker shows at a point, given its rotation's sine and cosine.
func (p *placed) brightness(x, y, sin, cos float64) (level float64, covers bool) {
	x, y = (x-p.x)/p.side, (y-p.y)/p.side
	depth := 1 + p.tiltX*x + p.tiltY*y
	u, v := (x*cos+y*sin)/depth+0.5, (y*cos-x*sin)/depth+0.5
	switch n := float64(len(p.modules)); {
	case depth <= 0 || u < -0.1 || u > 1.1 || v < -0.35 || v > 1.25:
		return 0, false
	case u >= 0 && u < 1 && v >= 0 && v < 1 && p.modules[int(v*n)][int(u*n)]:
		return 45, true
	case (v < -0.05 || v > 1.05) && int(v*20+20)%2 == 0 && int(u*70+70)*int(v*53+53)%5 < 2: // lines of print
		return 60, true
	default:
		return 225, true
	}
}

// photograph returns a JPEG of stickers on a grained counter, lit from one side, a little blurred, with a sensor's noise.
func photograph(t testing.TB, width, height int, stickers ...placed) []byte {
	t.Helper()
	sharp := make([]float32, width*height)
	for i := range sharp {
		sharp[i] = float32(90 + (i%width/3+i/width*7)%61)
	}
	for _, p := range stickers {
		sin, cos := math.Sincos(p.degrees * math.Pi / 180)
		for y := max(0, int(p.y-1.3*p.side)); y < min(height, int(p.y+1.3*p.side)); y++ {
			for x := max(0, int(p.x-1.3*p.side)); x < min(width, int(p.x+1.3*p.side)); x++ {
				if level, covers := p.brightness(float64(x), float64(y), sin, cos); covers {
					sharp[y*width+x] = float32(level)
				}
			}
		}
	}
	photo, noise := image.NewYCbCr(image.Rect(0, 0, width, height), image.YCbCrSubsampleRatio420), rand.NewPCG(1, 2)
	for i := range photo.Cb {
		photo.Cb[i], photo.Cr[i] = 120, 136
	}
	for i := width; i < len(sharp)-width; i++ {
		blurred := (sharp[i] + sharp[i-1] + sharp[i+1] + sharp[i-width] + sharp[i+width]) / 5
		light := 1 - 0.45*float32(i%width)/float32(width)
		photo.Y[i] = uint8(blurred*light + float32(noise.Uint64()%25) - 12)
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, photo, &jpeg.Options{Quality: 70}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// screenshot returns a PNG with the code in its middle, at a size that need not be a whole number of pixels to a module.
func screenshot(t testing.TB, width, height, side int, code [][]bool, ink, paper color.Color) []byte {
	t.Helper()
	screen := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{paper, ink})
	for y := range side {
		for x := range side {
			if code[y*len(code)/side][x*len(code)/side] {
				screen.SetColorIndex((width-side)/2+x, (height-side)/2+y, 1)
			}
		}
	}
	return asPNG(t, screen)
}

func asPNG(t testing.TB, picture image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}
