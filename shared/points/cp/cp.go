// Package cp counts points exactly, in hundredths. No amount ever passes through a float.
package cp

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// Amount is a number of points, in hundredths. In JSON it is a number of points: 11350 is 113.5.
type Amount int64

// Max is the most that the host's packed(13,2) fields hold.
const Max Amount = 99_999_999_999_99

// decimal and maxLength keep the text short, so that no number is costly to work out.
var decimal = regexp.MustCompile(`^-?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?$`)

const maxLength = 128

// Parse reads a decimal number of points.
func Parse(text string) (Amount, error) {
	if len(text) > maxLength || !decimal.MatchString(text) {
		return 0, errors.New("must be a decimal number")
	}
	hundredths, _ := new(big.Rat).SetString(text) // it reads all that the pattern lets through
	hundredths.Mul(hundredths, big.NewRat(100, 1))
	switch {
	case !hundredths.IsInt():
		return 0, errors.New("must have at most two decimals")
	case hundredths.Num().CmpAbs(big.NewInt(int64(Max))) > 0:
		return 0, fmt.Errorf("must be at most %s", Max)
	}
	return Amount(hundredths.Num().Int64()), nil
}

// String spells the points without trailing zeros.
func (a Amount) String() string {
	return strings.TrimSuffix(strings.TrimRight(big.NewRat(int64(a), 100).FloatString(2), "0"), ".")
}

// MarshalJSON implements json.Marshaler.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (a *Amount) UnmarshalJSON(number []byte) (err error) {
	*a, err = Parse(string(number))
	return err
}

// Schema implements huma.SchemaProvider.
func (Amount) Schema(huma.Registry) *huma.Schema { return &huma.Schema{Type: huma.TypeNumber} }

// Literal is a number as a request spells it. The handler parses it, so that a rejection can name the field.
type Literal string

// UnmarshalJSON implements json.Unmarshaler.
func (l *Literal) UnmarshalJSON(number []byte) error {
	*l = Literal(number)
	return nil
}

// Schema implements huma.SchemaProvider.
func (Literal) Schema(r huma.Registry) *huma.Schema { return Amount(0).Schema(r) }
