package snap

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"regexp"
)

const keyBits = 2048

// NewKey makes a private key.
func NewKey() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, keyBits) }

// PrivatePEM spells a private key.
func PrivatePEM(key *rsa.PrivateKey) string {
	der, _ := x509.MarshalPKCS8PrivateKey(key) // a valid RSA key always encodes
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

// PublicPEM spells a public key.
func PublicPEM(key *rsa.PublicKey) string {
	der, _ := x509.MarshalPKIXPublicKey(key) // likewise
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))
}

// ParsePrivateKey reads PKCS #8 or PKCS #1.
func ParsePrivateKey(text string) (*rsa.PrivateKey, error) {
	der := derOf(text)
	parsed, err := x509.ParsePKCS8PrivateKey(der)
	if err != nil {
		parsed, err = x509.ParsePKCS1PrivateKey(der)
	}
	key, isRSA := parsed.(*rsa.PrivateKey)
	if err != nil || !isRSA {
		return nil, errors.New("it is not an RSA private key in PEM, without a passphrase")
	}
	return key, checkSize(&key.PublicKey)
}

// ParsePublicKey reads PKIX or PKCS #1.
func ParsePublicKey(text string) (*rsa.PublicKey, error) {
	der := derOf(text)
	parsed, err := x509.ParsePKIXPublicKey(der)
	if err != nil {
		parsed, err = x509.ParsePKCS1PublicKey(der)
	}
	key, isRSA := parsed.(*rsa.PublicKey)
	if err != nil || !isRSA {
		return nil, errors.New("it is not an RSA public key in PEM")
	}
	return key, checkSize(key)
}

func checkSize(key *rsa.PublicKey) error {
	if bits := key.N.BitLen(); bits < keyBits || bits > 2*keyBits {
		return fmt.Errorf("it has %d bits, and should have %d to %d", bits, keyBits, 2*keyBits)
	}
	return nil
}

var armour = regexp.MustCompile(`-----[A-Z ]+-----|\\[rn]|\s`)

// derOf takes a key as people paste one: with or without its first and last lines, and with its line breaks lost or spelled \n.
func derOf(text string) []byte {
	der, _ := base64.StdEncoding.DecodeString(armour.ReplaceAllString(text, "")) // what is not Base64 is then no key
	return der
}
