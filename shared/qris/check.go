package qris

import (
	"slices"
	"strconv"
	"unicode/utf8"
)

// maxPayloadBytes is four times EMVCo's nominal limit, and still fits a QR code once an amount is added.
const maxPayloadBytes = 2048

// Values of tagUse, tagCurrency and tagCountry.
const (
	useStatic  = "11"
	useDynamic = "12"
	rupiahCode = "360"
	indonesia  = "ID"
)

// readPayload indexes a whole payload, and checks its frame and its CRC.
func (f *fields) readPayload(payload string) error {
	switch {
	case payload == "":
		return malformed("it is empty")
	case len(payload) > maxPayloadBytes:
		return malformed("it is longer than %d bytes", maxPayloadBytes)
	case !utf8.ValidString(payload):
		return malformed("it is not UTF-8 text")
	}
	if problem := f.read(payload); problem != "" {
		return malformed("%s", problem)
	}
	if f.order[0] != tagVersion {
		return malformed("it does not start with tag 00")
	}
	if f.order[f.count-1] != tagCRC || len(f.value(tagCRC)) != crcDigits {
		return malformed("it does not end with a four-character checksum in tag 63")
	}
	stated, err := strconv.ParseUint(f.value(tagCRC), 16, 16)
	if err != nil || uint16(stated) != checksum(payload[:len(payload)-crcDigits]) {
		return errCRC
	}
	return nil
}

// readStatic also checks that the payload can take payments. The order matters:
// abroad, tag 40 is an ordinary merchant, and transfer codes are marked dynamic.
func (f *fields) readStatic(payload string) error {
	switch err := f.readPayload(payload); {
	case err != nil:
		return err
	case f.value(tagCurrency) != rupiahCode || f.value(tagCountry) != indonesia:
		return unusable("foreign", "this code is not for rupiah payments in Indonesia")
	case f.has(tagTransfer):
		return unusable("transfer", "this is a personal transfer code, not a merchant's QRIS")
	case f.value(tagUse) != useStatic:
		return unusable("dynamic", "this QRIS is not static, so it serves one payment only")
	case !slices.ContainsFunc(f.tags(), namesAccount):
		return unusable("no_account", "this QRIS names no merchant account to pay into")
	}
	return nil
}
