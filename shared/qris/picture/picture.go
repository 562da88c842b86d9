// Package picture finds a QRIS in a photo or a screenshot.
package picture

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg" // the formats that are read
	_ "image/png"
	"runtime"

	"lunas/shared/qris"
)

// Limits that are checked before a picture is decoded. They admit a 24-megapixel photo.
const (
	maxMegapixels   = 25
	maxSide         = 20_000
	maxDecodedBytes = 200_000_000
)

// Codes of a *qris.Error, besides the codec's own.
const (
	CodeNoPicture = "INVALID"
	CodeTooLarge  = "TOO_LARGE"
)

// Read returns the one QRIS in a PNG or JPEG, static or not. Its errors are a *qris.Error.
func Read(file []byte) (qris.Code, error) {
	picture, err := decode(file)
	if err != nil {
		return qris.Code{}, err
	}
	brightness := greys(picture)
	runtime.GC() // frees the decoded picture now, or the scan's garbage would pile up to its size again
	texts := scan(brightness)
	var codes []qris.Code
	for _, text := range texts {
		// A counter's sign often has a link to a menu beside the QRIS.
		if code, err := qris.Parse(text); err == nil {
			codes = append(codes, code)
		}
	}
	switch {
	case len(codes) == 1:
		return codes[0], nil
	case len(codes) > 1:
		return qris.Code{}, refuse(qris.CodeInvalid, "the picture shows %d different QRIS codes; crop it to the one that you want", len(codes))
	case len(texts) > 0:
		return qris.Code{}, refuse(qris.CodeInvalid, "the QR code in the picture is not a valid QRIS; use the one that your acquirer issued for the store")
	default:
		return qris.Code{}, refuse(qris.CodeInvalid, "no QR code can be read in the picture; take it from straight ahead, sharp, without glare, and with a margin around the code")
	}
}

func decode(file []byte) (image.Image, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return nil, refuse(CodeNoPicture, "the file is not a PNG or JPEG; for a PDF, HEIC or WebP, take a screenshot of it")
	}
	if max(size.Width, size.Height) > maxSide || size.Width*size.Height > maxMegapixels*1_000_000 {
		return nil, refuse(CodeTooLarge, "the picture is %d by %d pixels, and the limits are %d megapixels and %d a side; crop it to the code",
			size.Width, size.Height, maxMegapixels, maxSide)
	}
	switch cost := costOf(file, format, size); {
	case cost.tooManyScans:
		return nil, refuse(CodeTooLarge, "the JPEG has more scans than a camera or an editor writes; take a screenshot of it")
	case cost.bytes > maxDecodedBytes:
		return nil, refuse(CodeTooLarge, "the picture would take over %d MB to decode; crop it to the code, or take a screenshot of it", maxDecodedBytes/1_000_000)
	}
	picture, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, refuse(CodeNoPicture, "the picture is damaged or cut short: %v", err)
	}
	return picture, nil
}

func refuse(code, format string, args ...any) error {
	return &qris.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
