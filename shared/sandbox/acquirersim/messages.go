package acquirersim

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"lunas/shared/platform/clock"
)

// Money is an amount as SNAP spells it.
type Money struct {
	Value    string `json:"value"`
	Currency string `json:"currency"`
}

// Rupiah spells an amount.
func Rupiah(amount int64) *Money { return &Money{fmt.Sprintf("%d.00", amount), "IDR"} }

var wholeRupiah = regexp.MustCompile(`^([1-9]\d{0,12})\.00$`)

func (m *Money) rupiah(field string) (int64, error) {
	if m == nil {
		return 0, lacks(field)
	}
	digits := wholeRupiah.FindStringSubmatch(m.Value)
	if digits == nil || m.Currency != "IDR" {
		return 0, badFormat(field)
	}
	return strconv.ParseInt(digits[1], 10, 64)
}

func spell(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.In(clock.Jakarta).Format(time.RFC3339)
}

// Originals name an earlier generate.
type Originals struct {
	PartnerReference string `json:"originalPartnerReferenceNo,omitempty"`
	Reference        string `json:"originalReferenceNo,omitempty"`
	ExternalID       string `json:"originalExternalId,omitempty"`
}

// Request has the fields of every transaction's body.
type Request struct {
	Originals
	MerchantID       string `json:"merchantId"`
	PartnerReference string `json:"partnerReferenceNo"`
	Amount           *Money `json:"amount"`
	ValidityPeriod   string `json:"validityPeriod"`
	ServiceCode      string `json:"serviceCode"`
	Reason           string `json:"reason"`
	PartnerRefundNo  string `json:"partnerRefundNo"`
	RefundAmount     *Money `json:"refundAmount"`
}

// Reply has the fields of every reply, and of a notification.
type Reply struct {
	Code    string `json:"responseCode,omitempty"`
	Message string `json:"responseMessage,omitempty"`

	AccessToken string `json:"accessToken,omitempty"`
	TokenType   string `json:"tokenType,omitempty"`
	ExpiresIn   string `json:"expiresIn,omitempty"`

	Originals
	ReferenceNo        string `json:"referenceNo,omitempty"`
	PartnerReferenceNo string `json:"partnerReferenceNo,omitempty"`
	QRContent          string `json:"qrContent,omitempty"`
	MerchantID         string `json:"merchantId,omitempty"`
	ServiceCode        string `json:"serviceCode,omitempty"`
	Status             string `json:"latestTransactionStatus,omitempty"`
	Amount             *Money `json:"amount,omitempty"`
	PaidTime           string `json:"paidTime,omitempty"`
	CancelTime         string `json:"cancelTime,omitempty"`
	PartnerRefundNo    string `json:"partnerRefundNo,omitempty"`
	RefundAmount       *Money `json:"refundAmount,omitempty"`
	RefundTime         string `json:"refundTime,omitempty"`
	Info               *Info  `json:"additionalInfo,omitempty"`
}

// Info is Midtrans's additionalInfo.
type Info struct {
	RefundHistory []RefundEntry `json:"refundHistory"`
}

// RefundEntry is a refund in a transaction's history.
type RefundEntry struct {
	RefundNo         string `json:"refundNo"`
	PartnerReference string `json:"partnerReferenceNo"`
	Amount           *Money `json:"refundAmount"`
	Date             string `json:"refundDate"`
	Status           string `json:"refundStatus"`
}
