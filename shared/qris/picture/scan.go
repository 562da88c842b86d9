package picture

import (
	"image"
	"slices"

	"github.com/makiuchi-d/gozxing"
	multi "github.com/makiuchi-d/gozxing/multi/qrcode"
	"github.com/makiuchi-d/gozxing/qrcode"
)

// The reader is gozxing, because the library that draws our codes misses one that is seen askew or beside another.
//
// It does best when a module is a few pixels wide, and how large the
// code is in the picture is not known. So it is given the picture at each of these scales.
var scales = []struct{ up, down int }{{2, 1}, {1, 1}, {2, 3}, {1, 2}, {1, 3}, {1, 4}, {1, 6}, {1, 8}, {1, 12}}

const (
	maxScannedPixels = 13_000_000
	minScannedSide   = 40
	// maxCorners bounds the reader, whose work is the cube of the shapes that it takes for a code's corners.
	maxCorners = 100
)

// scan returns the different texts of the QR codes in a picture. It does not stop at
// the first, since a second sticker may be readable only at another scale.
func scan(greys []*image.Gray) (texts []string) {
	for _, grey := range greys {
		for _, scale := range scales {
			width, height := grey.Rect.Dx()*scale.up/scale.down, grey.Rect.Dy()*scale.up/scale.down
			if width*height > maxScannedPixels || min(width, height) < minScannedSide {
				continue
			}
			sized := resized(grey, scale.up, scale.down)
			texts = append(texts, textsIn(sized)...)
			invert(sized) // dark mode shows a code in white on black
			texts = append(texts, textsIn(sized)...)
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// textsIn passes over the library's errors: with a picture of this size, each means that no code was found.
func textsIn(grey *image.Gray) (texts []string) {
	width, height := grey.Rect.Dx(), grey.Rect.Dy()
	source, _ := gozxing.NewPlanarYUVLuminanceSource(grey.Pix, grey.Stride, height, 0, 0, width, height, false)
	bitmap, _ := gozxing.NewBinaryBitmap(gozxing.NewHybridBinarizer(source))
	ink, err := bitmap.GetBlackMatrix()
	if err != nil {
		return nil
	}

	// The reader of one code allows more perspective than the reader of several.
	var results []*gozxing.Result
	if result, err := qrcode.NewQRCodeReader().Decode(bitmap, hintsFor(ink)); err == nil {
		results = append(results, result)
	}
	several, _ := multi.NewQRCodeMultiReader().DecodeMultiple(bitmap, hintsFor(ink))
	for _, result := range append(results, several...) {
		texts = append(texts, result.GetText())
	}
	return texts
}

// hintsFor stops a search that has found too many corners in the only way there is: by leaving it nothing to find.
func hintsFor(ink *gozxing.BitMatrix) map[gozxing.DecodeHintType]any {
	corners := 0
	return map[gozxing.DecodeHintType]any{
		gozxing.DecodeHintType_TRY_HARDER:    true,
		gozxing.DecodeHintType_CHARACTER_SET: "UTF-8", // which the CRC is taken over
		gozxing.DecodeHintType_NEED_RESULT_POINT_CALLBACK: gozxing.ResultPointCallback(func(gozxing.ResultPoint) {
			corners++
			if corners == maxCorners {
				ink.Clear()
			}
		}),
	}
}
