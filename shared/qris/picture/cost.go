package picture

import (
	"encoding/binary"
	"image"
	"image/color"
	"iter"
)

// cost is what decoding a file would take. A file's size says nothing of that: 100 KB can ask for gigabytes, or for minutes.
type cost struct {
	bytes int
	// tooManyScans is set for a JPEG that passes over its pixels more often than any encoder does.
	tooManyScans bool
}

func costOf(file []byte, format string, config image.Config) cost {
	if format == "jpeg" {
		return jpegCost(file, config)
	}
	return pngCost(file, config)
}

func pngCost(file []byte, config image.Config) cost {
	// Grey is decoded as colour if it has a transparent shade, which the header does not show.
	bytesPerPixel := 4
	switch config.ColorModel {
	case color.Gray16Model, color.RGBA64Model, color.NRGBA64Model:
		bytesPerPixel = 8
	}
	const interlaceAt = 28 // in the header, which comes first
	if file[interlaceAt] != 0 {
		bytesPerPixel *= 2 // each pass is decoded apart, and then copied
	}
	return cost{bytes: config.Width * config.Height * bytesPerPixel}
}

// The JPEG markers that bear on the cost (ITU T.81, table B.1).
const (
	baselineFrame    = 0xC0
	progressiveFrame = 0xC2
	firstRestart     = 0xD0
	lastRestart      = 0xD7
	endOfImage       = 0xD9
	startOfScan      = 0xDA
)

// A sequential JPEG has at most a scan for each component. Encoders write a progressive one in 6 to 20.
const (
	maxSequentialScans  = 4
	maxProgressiveScans = 32
)

func jpegCost(file []byte, config image.Config) cost {
	var (
		pixels          = config.Width * config.Height
		bytes           int
		scans, maxScans = 0, maxSequentialScans
	)
	for marker, segment := range jpegSegments(file) {
		switch {
		case marker == startOfScan:
			scans++
		case marker == progressiveFrame:
			// Every coefficient is kept, in four bytes, until the last scan.
			bytes, maxScans = bytes+5*samplesOf(segment, pixels), maxProgressiveScans
		case marker >= baselineFrame && marker < progressiveFrame:
			bytes += samplesOf(segment, pixels)
		}
	}
	if config.ColorModel == color.RGBAModel || config.ColorModel == color.CMYKModel {
		bytes += 4 * pixels // these are converted into a second picture
	}
	return cost{bytes: bytes, tooManyScans: scans > maxScans}
}

// samplesOf counts the samples of all of a frame's components. Colour is often sampled more coarsely than brightness.
func samplesOf(frame []byte, pixels int) int {
	const firstSamplingAt, componentBytes = 7, 3
	all, finest := 0, 1
	for at := firstSamplingAt; at < len(frame); at += componentBytes {
		blocks := int(frame[at]>>4) * int(frame[at]&0x0F)
		all, finest = all+blocks, max(finest, blocks)
	}
	return pixels * all / finest
}

// jpegSegments yields each marker with its segment, passing over what image/jpeg does: coded data, fill and stray bytes.
func jpegSegments(file []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		for at := 2; at+4 <= len(file); {
			marker := file[at+1]
			if file[at] != 0xFF || marker == 0 || marker == 0xFF || (marker >= firstRestart && marker <= lastRestart) {
				at++
				continue
			}
			end := at + 2 + int(binary.BigEndian.Uint16(file[at+2:]))
			if marker == endOfImage || end < at+4 || end > len(file) || !yield(marker, file[at+4:end]) {
				return
			}
			at = end
		}
	}
}
