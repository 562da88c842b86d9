package web

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
)

// policy lets a page load and call only Lunas, run no inline script or style, and sit in no frame.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Browser is what a request says of who is asking.
type Browser struct {
	Lang      string `query:"lang" doc:"id or en. By default, the browser's first choice if that is English, and otherwise Indonesian."`
	Languages string `header:"Accept-Language" hidden:"true"`
	Encodings string `header:"Accept-Encoding" hidden:"true"`
}

func (b Browser) english() bool {
	return b.Lang == "en" || (b.Lang != "id" && strings.HasPrefix(b.Languages, "en"))
}

// Reply is a page, an asset or a redirection.
type Reply struct {
	Status      int
	ContentType string `header:"Content-Type" hidden:"true"`
	Encoding    string `header:"Content-Encoding" hidden:"true"`
	Vary        string `header:"Vary" hidden:"true"`
	Cache       string `header:"Cache-Control" hidden:"true"`
	Policy      string `header:"Content-Security-Policy" hidden:"true"`
	Referrer    string `header:"Referrer-Policy" hidden:"true"`
	Location    string `header:"Location" hidden:"true"`
	Body        []byte
}

// AllowForms lets the page post a form to Lunas.
func (r *Reply) AllowForms() {
	r.Policy = strings.Replace(r.Policy, "form-action 'none'", "form-action 'self'", 1)
}

// send compresses the body, because an HTTP API on AWS does not.
func (b Browser) send(contentType string, body []byte) (*Reply, error) {
	r := &Reply{
		Status: http.StatusOK, ContentType: contentType, Vary: "Accept-Encoding", Cache: "no-store",
		Policy: policy, Referrer: "no-referrer", Body: body, // a payment's address is all that guards it
	}
	if !strings.Contains(b.Encodings, "gzip") {
		return r, nil
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if _, err := packer.Write(body); err != nil {
		return nil, err
	}
	err := packer.Close()
	r.Encoding, r.Body = "gzip", packed.Bytes()
	return r, err
}
