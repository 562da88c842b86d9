package qris

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"unicode"

	qr "github.com/piglig/go-qr"
)

const (
	// pixelsPerModule keeps a typical code near 500 pixels wide, and sharp when a page scales it down.
	pixelsPerModule = 8
	// quietZone is the margin that scanners need, in modules.
	quietZone = 4
)

// PNG draws a payload in black on white.
func PNG(payload string) ([]byte, error) {
	code, err := encode(payload, qr.Medium)
	if err != nil {
		return nil, fmt.Errorf("draw the QRIS: %w", err)
	}
	// With two colours the file has one bit to a pixel, where the library's own has 24.
	side := (code.Size() + 2*quietZone) * pixelsPerModule
	picture := image.NewPaletted(image.Rect(0, 0, side, side), color.Palette{color.White, color.Black})
	for y := range side {
		for x := range side {
			if code.Module(x/pixelsPerModule-quietZone, y/pixelsPerModule-quietZone) {
				picture.Pix[y*side+x] = 1
			}
		}
	}
	var file bytes.Buffer
	err = png.Encode(&file, picture)
	return file.Bytes(), err
}

// Terminal draws a payload in block characters, black on white whatever the terminal's colours.
func Terminal(payload string) (string, error) {
	code, err := encode(payload, qr.Low) // the smallest, to fit 80 columns
	if err != nil {
		return "", fmt.Errorf("draw the QRIS: %w", err)
	}
	const whiteOnBlack, reset = "\x1b[97;40m", "\x1b[0m"
	// A character is two modules, one above the other. Its ink is the white of the code.
	blocks := map[[2]bool]string{{false, false}: "█", {false, true}: "▀", {true, false}: "▄", {true, true}: " "}
	var drawing strings.Builder
	for y := -quietZone; y < code.Size()+quietZone; y += 2 {
		drawing.WriteString(whiteOnBlack)
		for x := -quietZone; x < code.Size()+quietZone; x++ {
			drawing.WriteString(blocks[[2]bool{code.Module(x, y), code.Module(x, y+1)}])
		}
		drawing.WriteString(reset + "\n")
	}
	return drawing.String(), nil
}

func encode(payload string, level qr.Ecc) (*qr.QrCode, error) {
	if payload == "" {
		return nil, errors.New("the payload is empty")
	}
	// The optimiser would write some letters in Shift JIS, and the CRC is of their UTF-8.
	if strings.ContainsFunc(payload, func(r rune) bool { return r > unicode.MaxASCII }) {
		return qr.EncodeText(payload, level)
	}
	// Packing the runs of digits makes a coarser code, which scans better. The optimiser
	// is given one version to try, because with a range it never ends on a text that is too long.
	segments, err := qr.MakeSegmentsOptimally(payload, level, qr.MaxVersion, qr.MaxVersion)
	if err != nil {
		return nil, err
	}
	return qr.EncodeStandardSegments(segments, level)
}
