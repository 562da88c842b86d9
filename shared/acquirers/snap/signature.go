package snap

import (
	"bytes"
	"crypto"
	"crypto/hmac"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
)

// tokenSignature signs the request for an access token.
func tokenSignature(key *rsa.PrivateKey, clientID, timestamp string) (string, error) {
	digest := sha256.Sum256([]byte(clientID + "|" + timestamp))
	signature, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
	return base64.StdEncoding.EncodeToString(signature), err
}

// symmetricSignature signs a transaction, whose body is minified.
func symmetricSignature(clientSecret, path, token string, body []byte, timestamp string) string {
	mac := hmac.New(sha512.New, []byte(clientSecret))
	mac.Write(fmt.Appendf(nil, "POST:%s:%s:%x:%s", path, token, sha256.Sum256(body), timestamp))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// Signed is a request from an acquirer, as it came.
type Signed struct {
	Timestamp, Signature string
	Body                 []byte
}

// By reports whether the key's owner signed the request for that path. The standard signs
// the minified body, but a sender that serialises once may sign the bytes that it sends.
func (s Signed) By(key *rsa.PublicKey, path string) bool {
	signature, err := base64.StdEncoding.DecodeString(s.Signature)
	var minified bytes.Buffer
	if err != nil || json.Compact(&minified, s.Body) != nil {
		return false
	}
	signs := func(body []byte) bool {
		digest := sha256.Sum256(fmt.Appendf(nil, "POST:%s:%x:%s", path, sha256.Sum256(body), s.Timestamp))
		return rsa.VerifyPKCS1v15(key, crypto.SHA256, digest[:], signature) == nil
	}
	return signs(s.Body) || signs(minified.Bytes())
}
