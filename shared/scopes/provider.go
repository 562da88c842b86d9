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
	// Acquirers is set if that method goes through an official acquirer.
	Acquirers Acquirers
}

// Identity says whose money a scope sees.
type Identity struct {
	Provider   string `json:"provider" doc:"Where Lunas learns of the store's money."`
	AccountID  string `json:"accountId" doc:"The merchant's account at the provider."`
	MerchantID string `json:"merchantId" doc:"The store's id at the provider."`
}

// Credentials sign a merchant in to a feed, or to an acquirer.
type Credentials struct {
	Token        string `json:"token,omitempty" maxLength:"8192" pattern:"^[ -~]+$" patternDescription:"one line of ASCII" doc:"A feed needs it."`
	RefreshToken string `json:"refreshToken,omitempty" maxLength:"8192" doc:"GoPay's, with which Lunas renews the token."`

	ClientID          string `json:"clientId,omitempty" maxLength:"256" pattern:"^[ -~]+$" patternDescription:"one line of ASCII" doc:"An acquirer needs it, and the next two."`
	ClientSecret      string `json:"clientSecret,omitempty" maxLength:"1024" doc:"Signs each call."`
	PartnerID         string `json:"partnerId,omitempty" maxLength:"256" pattern:"^[ -~]+$" patternDescription:"one line of ASCII" doc:"Sent as X-PARTNER-ID."`
	ChannelID         string `json:"channelId,omitempty" pattern:"^[0-9]{5}$" patternDescription:"five digits" doc:"Only if the acquirer has given you one."`
	AcquirerPublicKey string `json:"acquirerPublicKey,omitempty" maxLength:"8192" doc:"In PEM. It checks the acquirer's notifications, and is kept until another is given."`
	PrivateKey        string `json:"privateKey,omitempty" maxLength:"8192" doc:"In PEM, if the acquirer already has your public key. It replaces the pair that Lunas makes."`
}
