package as400

import (
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Authorities are the certificates of a private certificate authority.
type Authorities struct{ pool *x509.CertPool }

// pemCertificate needs no line breaks, unlike encoding/pem: a stack's parameter is one line.
var pemCertificate = regexp.MustCompile(`-----BEGIN CERTIFICATE-----([^-]*)-----END CERTIFICATE-----`)

// UnmarshalText reads certificates in PEM.
func (a *Authorities) UnmarshalText(text []byte) error {
	blocks := pemCertificate.FindAllStringSubmatch(string(text), -1)
	if len(blocks) == 0 {
		return errors.New("it must be the text of a certificate in PEM, from -----BEGIN CERTIFICATE----- on, and not a file's name")
	}
	a.pool = x509.NewCertPool()
	for i, block := range blocks {
		der, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(block[1]), ""))
		if err != nil {
			return fmt.Errorf("certificate %d is not base64: %w", i+1, err)
		}
		certificate, err := x509.ParseCertificate(der)
		if err != nil {
			return fmt.Errorf("certificate %d: %w", i+1, err)
		}
		a.pool.AddCert(certificate)
	}
	return nil
}
