package snap

import "time"

// Profile is what one acquirer adds to the standard, or does otherwise.
type Profile struct {
	// Name is the acquirer's name in Lunas's API.
	Name string
	// ChannelID is sent unless the merchant has been given another.
	ChannelID string
	// ShortestValidity is the least time for which it makes a code.
	ShortestValidity time.Duration
	// GenerateInfo is the additionalInfo of every generate.
	GenerateInfo map[string]string
	// Statuses are those that it has besides the standard's.
	Statuses map[string]Status
	// NotifyCalls are the names that it may give a notification, as the last part of its path.
	NotifyCalls []string
}

// Midtrans follows its documents and its official client. It uses the standard's paths, and symmetric signatures.
var Midtrans = Profile{
	Name:             "midtrans",
	ChannelID:        "12345", // any five digits
	ShortestValidity: 20 * time.Second,
	GenerateInfo:     map[string]string{"acquirer": "gopay"},
	Statuses:         map[string]Status{"08": Expired, "09": Failed},
	NotifyCalls:      []string{"qr-mpm-notify", "notify"}, // its reference says one, and its guide the other
}

// Config says where the acquirers are.
type Config struct {
	MidtransURL string `env:"MIDTRANS_URL" envDefault:"https://merchants.midtrans.com"`
}
