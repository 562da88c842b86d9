package picture_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image/color"
	"slices"
	"strings"
	"testing"

	"lunas/shared/qris/picture"
)

const (
	sequential  = 0xC0
	progressive = 0xC2
)

func segment(marker byte, content ...byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xFF, marker}, uint16(len(content)+2)), content...)
}

// blankJPEG has a component for each sampling. Each of its scans refines the first one with nothing, in a few bytes.
func blankJPEG(frame byte, side, scans int, samplings ...byte) []byte {
	header := []byte{8, byte(side >> 8), byte(side), byte(side >> 8), byte(side), byte(len(samplings))}
	for i, sampling := range samplings {
		header = append(header, byte(i+1), sampling, 0)
	}
	// The table's only code ends the next 16,384 blocks.
	table := slices.Concat([]byte{0x10, 1}, make([]byte, 15), []byte{0xE0})
	scan := append(segment(0xDA, 1, 1, 0, 1, 63, 0x10), make([]byte, 2*(side*side/64/16_384+1))...)
	return slices.Concat([]byte{0xFF, 0xD8}, segment(frame, header...), segment(0xC4, table...), bytes.Repeat(scan, scans), []byte{0xFF, 0xD9})
}

// claimingPNG states a depth and an interlace besides its dimensions.
func claimingPNG(t testing.TB, side uint32, bits, interlace byte) []byte {
	file := claiming(t, side, side)
	file[24], file[25], file[28] = bits, 6, interlace
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return file
}

func TestASmallFileThatWouldTakeMinutesOrGigabytesIsRefusedUndecoded(t *testing.T) {
	manyScans := blankJPEG(progressive, 5000, 10_000, 0x11)
	for _, tt := range []struct {
		name string
		file []byte
		says string
	}{
		{"many tiny scans", manyScans, "more scans"},
		{"the same behind an end marker in a comment", slices.Concat(manyScans[:2], segment(0xFE, 0xFF, 0xD9), manyScans[2:]), "more scans"},
		{"the same behind stray bytes and fill", slices.Concat(manyScans[:2], []byte{1, 2, 0xFF, 0, 0xFF, 0xD3, 0xFF}, manyScans[2:]), "more scans"},
		{"a sequential JPEG that repeats its scan", blankJPEG(sequential, 5000, 5, 0x11), "more scans"},
		{"progressive, with colour in full", blankJPEG(progressive, 5000, 1, 0x11, 0x11, 0x11), "200 MB"},
		{"progressive, in four inks", blankJPEG(progressive, 3000, 1, 0x11, 0x11, 0x11, 0x11), "200 MB"},
		{"an interlaced PNG of 16 bits", claimingPNG(t, 5000, 16, 1), "200 MB"},
	} {
		if _, err := picture.Read(tt.file); err == nil || !strings.Contains(err.Error(), tt.says) {
			t.Errorf("%s: got %v, want %q", tt.name, err, tt.says)
		}
	}
}

func TestAProgressiveJPEGOfUsualScansIsDecoded(t *testing.T) {
	if _, err := picture.Read(blankJPEG(progressive, 400, 20, 0x22, 0x11, 0x11)); err == nil || !strings.Contains(err.Error(), "no QR code") {
		t.Errorf("got %v, want the blank picture searched", err)
	}
}

// A phone stores a thumbnail before the picture, and may store a video after it.
func TestScansOutsideThePictureDoNotCount(t *testing.T) {
	photo := photograph(t, 500, 500, placed{modules: modules(t, ours), x: 250, y: 250, side: 380})
	others := bytes.Repeat(segment(0xDA, 0), 100)
	if got, err := picture.Read(slices.Concat(photo[:2], segment(0xE1, others...), photo[2:], others)); err != nil || got.Payload != ours {
		t.Errorf("got %q, %v", got.Payload, err)
	}
}

func BenchmarkReadingTheCostliestPictures(b *testing.B) {
	for name, file := range map[string][]byte{
		"progressive": blankJPEG(progressive, 5000, 32, 0x22, 0x11, 0x11),
		"tiled":       tiles(b, 3600),
		"transparent": screenshot(b, 5000, 5000, 3000, modules(b, ours), color.Black, color.Transparent),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = picture.Read(file)
			}
		})
	}
}
