package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lunas/shared/platform/reject"
	"lunas/shared/qris"
	"lunas/shared/qris/picture"
)

type qrisCommand struct {
	output
	Payload       string `arg:"" name:"code" help:"The text in a static QRIS, or a PNG or JPEG file that shows one."`
	Amount        *int64 `placeholder:"RUPIAH" help:"Make a code for exactly this amount."`
	KeepStaticTag bool   `help:"Leave tag 01 at 11 when fixing the amount."`
}

type qrisResult struct {
	MerchantName string `json:"merchantName"`
	MerchantCity string `json:"merchantCity"`
	NMID         string `json:"nmid"`
	QRString     string `json:"qrString"`
}

func (qrisCommand) Help() string {
	return `Examples:

	lunas qris sticker.jpg
	lunas qris --amount 25001 --json '00020101021126…'`
}

func (c qrisCommand) Run() error {
	result, err := c.convert()
	switch {
	case err != nil:
		return c.failed(err)
	case c.JSON:
		return printJSON(result)
	}
	fmt.Printf("Merchant: %q\nCity:     %q\nNMID:     %q\n\n%s\n", result.MerchantName, result.MerchantCity, result.NMID, result.QRString)
	return nil
}

func (c qrisCommand) convert() (qrisResult, error) {
	payload, err := payloadOf(c.Payload)
	if err != nil {
		return qrisResult{}, err
	}
	code, err := qris.ParseStatic(payload)
	result := qrisResult{code.MerchantName, code.MerchantCity, code.NMID, code.Payload}
	if err == nil && c.Amount != nil {
		result.QRString, err = code.WithAmount(*c.Amount, c.KeepStaticTag)
	}
	return result, err
}

const maxPictureBytes = 64 << 20

// pictureEndings tell a file that is missing from a payload that is wrong.
var pictureEndings = []string{".png", ".jpg", ".jpeg"}

// payloadOf returns the QRIS in the picture that the argument names, or else the argument itself.
func payloadOf(argument string) (string, error) {
	_, err := os.Stat(argument)
	if err != nil && !slices.Contains(pictureEndings, strings.ToLower(filepath.Ext(argument))) {
		return argument, nil
	}
	file, err := os.Open(argument)
	if err != nil {
		return "", unreadableFile(err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxPictureBytes+1))
	if err != nil {
		return "", unreadableFile(err)
	}
	if len(content) > maxPictureBytes {
		return "", reject.TooLarge.Because("file_too_large", "the file is larger than {limit} MB", maxPictureBytes>>20)
	}
	code, err := picture.Read(content)
	return code.Payload, err
}

func unreadableFile(err error) error {
	return reject.Invalid.Because("unreadable_file", "{detail}", err)
}
