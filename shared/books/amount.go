package books

import (
	"bytes"
	"errors"

	"github.com/danielgtaylor/huma/v2"
	"github.com/shopspring/decimal"
)

const maxDigits = 64

// Amount is rupiah, exact to the sen and of any size, so that no sum can overflow.
// In JSON it is a number with at most two decimals. Compare amounts with Equal.
type Amount struct{ rupiah decimal.Decimal }

// Rupiah returns an amount of whole rupiah.
func Rupiah(n int64) Amount { return Amount{decimal.New(n, 0)} }

// Sen returns an amount given in hundredths of a rupiah, as fees are.
func Sen(n int64) Amount { return Amount{decimal.New(n, -2)} }

// Plus returns a + b.
func (a Amount) Plus(b Amount) Amount { return Amount{a.rupiah.Add(b.rupiah)} }

// Minus returns a - b.
func (a Amount) Minus(b Amount) Amount { return Amount{a.rupiah.Sub(b.rupiah)} }

// Negated returns -a.
func (a Amount) Negated() Amount { return Amount{a.rupiah.Neg()} }

// Sign is -1, 0 or 1.
func (a Amount) Sign() int { return a.rupiah.Sign() }

// IsZero reports whether the amount is nothing.
func (a Amount) IsZero() bool { return a.Sign() == 0 }

// Equal reports whether two amounts are the same.
func (a Amount) Equal(b Amount) bool { return a.rupiah.Equal(b.rupiah) }

func (a Amount) inWholeSen() bool { return a.rupiah.Shift(2).IsInteger() }

// String spells the amount without grouping marks or trailing zeros.
func (a Amount) String() string { return a.rupiah.String() }

// MarshalJSON implements json.Marshaler.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalJSON implements json.Unmarshaler. It takes plain digits only, since 1e-999999999 would be costly to work out.
func (a *Amount) UnmarshalJSON(number []byte) error {
	if len(number) > maxDigits || bytes.ContainsAny(number, "eE") {
		return errors.New("expected an amount in plain digits")
	}
	return a.rupiah.UnmarshalJSON(number)
}

// Schema implements huma.SchemaProvider.
func (Amount) Schema(huma.Registry) *huma.Schema { return &huma.Schema{Type: huma.TypeNumber} }

// twoDecimals is an amount as accounting packages want it: 150000.00.
type twoDecimals Amount

func (a twoDecimals) String() string               { return a.rupiah.StringFixed(2) }
func (a twoDecimals) MarshalJSON() ([]byte, error) { return []byte(a.String()), nil }
