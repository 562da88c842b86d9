package scopes

// Provider is an acquirer that a store can be registered with.
type Provider struct {
	Name string
	// Acquirer is the first eight digits of the merchant PANs that it issues.
	Acquirer string
	// NeedsAccount is set if one account has several stores, so that a scope must name both.
	NeedsAccount bool
	// Method names the payments.Method of a provider that makes its own QRs. Its stores have no static QRIS and no feed.
	Method string
}

// Identity says whose money a scope sees.
type Identity struct {
	Provider   string `json:"provider"`
	AccountID  string `json:"accountId"`
	MerchantID string `json:"merchantId"`
}

// Credentials sign a merchant in to a feed.
type Credentials struct {
	Token        string `json:"token" minLength:"1" maxLength:"8192" pattern:"^[ -~]+$" patternDescription:"one line of ASCII"`
	RefreshToken string `json:"refreshToken,omitempty" maxLength:"8192"`
}
