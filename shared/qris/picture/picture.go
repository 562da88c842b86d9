// Package picture finds a QRIS in a photo or a screenshot.
package picture

import (
	"bytes"
	"image"
	_ "image/jpeg" // the formats that are read
	_ "image/png"
	"runtime"

	"lunas/shared/platform/reject"
	"lunas/shared/qris"
)

// Limits that are checked before a picture is decoded. They admit a 24-megapixel photo.
const (
	maxMegapixels   = 25
	maxSide         = 20_000
	maxDecodedBytes = 200_000_000
)

// Read returns the one QRIS in a PNG or JPEG, static or not. Its errors are rejections.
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
		return qris.Code{}, qris.ErrInvalid.Because("several_codes", "the picture shows {count} different QRIS codes; crop it to the one that you want", len(codes))
	case len(texts) > 0:
		return qris.Code{}, qris.ErrInvalid.Because("not_a_qris", "the QR code in the picture is not a valid QRIS; use the one that your acquirer issued for the store")
	default:
		return qris.Code{}, qris.ErrInvalid.Because("no_code", "no QR code can be read in the picture; take it from straight ahead, sharp, without glare, and with a margin around the code")
	}
}

func decode(file []byte) (image.Image, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return nil, reject.Invalid.Because("not_a_picture", "the file is not a PNG or JPEG; for a PDF, HEIC or WebP, take a screenshot of it")
	}
	if max(size.Width, size.Height) > maxSide || size.Width*size.Height > maxMegapixels*1_000_000 {
		return nil, reject.TooLarge.Because("too_many_pixels",
			"the picture is {width} by {height} pixels, and the limits are {megapixels} megapixels and {side} a side; crop it to the code",
			size.Width, size.Height, maxMegapixels, maxSide)
	}
	switch cost := costOf(file, format, size); {
	case cost.tooManyScans:
		return nil, reject.TooLarge.Because("too_many_scans", "the JPEG has more scans than a camera or an editor writes; take a screenshot of it")
	case cost.bytes > maxDecodedBytes:
		return nil, reject.TooLarge.Because("picture_too_costly",
			"the picture would take over {limit} MB to decode; crop it to the code, or take a screenshot of it", maxDecodedBytes/1_000_000)
	}
	picture, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, reject.Invalid.Because("damaged_picture", "the picture is damaged or cut short: {detail}", err)
	}
	return picture, nil
}
