package qris

import (
	"fmt"

	"lunas/shared/platform/reject"
)

// The codes of a payload's rejection. Its message is for the merchant, and never quotes the payload.
const (
	// ErrInvalid rejects what is not a QRIS.
	ErrInvalid reject.Code = "QRIS_INVALID"
	// ErrUnusable rejects a QRIS that no store can take payments with.
	ErrUnusable reject.Code = "QRIS_UNUSABLE"
)

const scanAgain = "; scan the code again and copy its whole text on one line, keeping every space"

var errCRC = ErrInvalid.Because("crc", "the QRIS fails its checksum, so a character in it has changed"+scanAgain)

func malformed(format string, args ...any) error {
	return ErrInvalid.Because("malformed", "the QRIS is malformed: {detail}"+scanAgain, fmt.Sprintf(format, args...))
}

func unusable(reason, problem string) error {
	return ErrUnusable.Because(reason, problem+"; use the static QRIS that your acquirer issued for the store's counter")
}
