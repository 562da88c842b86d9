package wallet

import (
	"context"
	"encoding/base64"
	"encoding/hex"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/secret"
)

// VerificationPath is the route that `lunas verify` calls.
const VerificationPath = "/api/wallet/verification"

// WalletVerification is one page of a verification.
type WalletVerification struct {
	WalletFindings
	NextCursor   *string `json:"nextCursor" doc:"Pass it as cursor to read on. Null at the end."`
	Installation string  `json:"installation" doc:"Tells which Lunas answered. It follows from the secret, and reveals nothing of it."`
}

// Installation names the Lunas that has the secret.
func Installation(s secret.Secret) string {
	return hex.EncodeToString(s.StableKey("installation name")[:8])
}

type verificationQuery struct {
	Cursor string `query:"cursor" maxLength:"4096" doc:"The nextCursor of the previous page."`
}

func (s *Service) verify(ctx context.Context, in *verificationQuery) (*httpapi.Reply[WalletVerification], error) {
	// The cursor carries running sums, so it is sealed: a damaged one must not change the verdict.
	const owner = "wallet verification"
	var from Checkpoint
	if in.Cursor != "" {
		sealed, err := base64.RawURLEncoding.DecodeString(in.Cursor)
		if err == nil {
			from, err = secret.Sealed[Checkpoint](sealed).Open(s.Secret, owner)
		}
		if err != nil {
			return nil, reject.Field("cursor", "bad_cursor", "pass the nextCursor of the previous page, unchanged")
		}
	}
	found, next, err := Verify(ctx, s.Table, from)
	page := WalletVerification{WalletFindings: found, Installation: Installation(s.Secret)}
	if err != nil || next == nil {
		return httpapi.OK(page), err
	}
	sealed, err := secret.Seal(s.Secret, owner, *next)
	page.NextCursor = new(base64.RawURLEncoding.EncodeToString(sealed))
	return httpapi.OK(page), err
}
