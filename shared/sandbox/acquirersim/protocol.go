package acquirersim

import (
	"bytes"
	"cmp"
	"crypto"
	"crypto/hmac"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sim"
)

const (
	tokenLife = 15 * time.Minute
	// externalIDLife is how long a request is known by its external id.
	externalIDLife = 24 * time.Hour
)

// refusal is a response code without its service.
type refusal struct {
	status          int
	reason, message string
}

func (r refusal) Error() string { return r.message }

func badFormat(field string) refusal { return refusal{400, "01", "Invalid Field Format " + field} }
func lacks(field string) refusal     { return refusal{400, "02", "Invalid Mandatory Field " + field} }

// request is a call as it came.
type request struct {
	*http.Request
	body []byte // minified
	// partner is set once the signature has been checked.
	partner *partner
}

type handler func(request) (Reply, error)

func (a *Acquirer) endpoint(call, service string, handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.calls[call]++
		var (
			reply Reply
			err   error
		)
		if a.quirks.Intercept != nil {
			reply.Code = a.quirks.Intercept(call)
		}
		if reply.Code == "" {
			reply, err = read(r, handle)
		}
		if refused, isRefusal := errors.AsType[refusal](err); isRefusal {
			reply = Reply{Code: strconv.Itoa(refused.status) + service + refused.reason, Message: refused.message}
		} else if err != nil {
			reply = Reply{Code: "500" + service + "01", Message: err.Error()}
		}
		reply.Code, reply.Message = cmp.Or(reply.Code, "200"+service+"00"), cmp.Or(reply.Message, "Successful")
		if a.quirks.Edit != nil {
			a.quirks.Edit(call, &reply)
		}
		status, _ := strconv.Atoi(reply.Code[:3])
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Timestamp", spell(a.now()))
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply)
	})
}

func read(r *http.Request, handle handler) (Reply, error) {
	sent, err := io.ReadAll(r.Body)
	var body bytes.Buffer
	if err != nil || json.Compact(&body, sent) != nil {
		return Reply{}, refusal{400, "00", "Bad Request"}
	}
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		return Reply{}, badFormat("Content-Type")
	}
	if _, err := time.Parse(time.RFC3339, r.Header.Get("X-Timestamp")); err != nil {
		return Reply{}, badFormat("X-TIMESTAMP")
	}
	return handle(request{Request: r, body: body.Bytes()})
}

func (r request) signature() []byte {
	signature, _ := base64.StdEncoding.DecodeString(r.Header.Get("X-Signature")) // it then fails its check
	return signature
}

var errSignature = refusal{401, "00", "Unauthorized. Signature"}

type token struct {
	table.Stored
	Text, ClientID string
	EndsAt         time.Time
}

func (t *token) Place() table.Place { return place("token", ids.Derived(t.Text)) }

func (a *Acquirer) issueToken(r request) (Reply, error) {
	var body struct {
		Standard string `json:"grantType"`
		Client   string `json:"grant_type"` // as Midtrans's own client spells it
	}
	if json.Unmarshal(r.body, &body) != nil || cmp.Or(body.Standard, body.Client) != "client_credentials" {
		return Reply{}, lacks("grantType")
	}
	p, err := a.partner(r.Context(), r.Header.Get("X-Client-Key"))
	if err != nil {
		return Reply{}, err
	}
	if !p.Exists() || a.faults.Is(sim.Unauthorized) {
		return Reply{}, refusal{401, "00", "Unauthorized. Unknown client"}
	}
	key, err := p.Merchant.publicKey()
	if err != nil {
		return Reply{}, err
	}
	digest := sha256.Sum256([]byte(p.Issued.ClientID + "|" + r.Header.Get("X-Timestamp")))
	if rsa.VerifyPKCS1v15(key, crypto.SHA256, digest[:], r.signature()) != nil {
		return Reply{}, errSignature
	}
	issued := token{Text: ids.Random(26), ClientID: p.Issued.ClientID, EndsAt: a.now().Add(tokenLife)}
	return Reply{AccessToken: issued.Text, TokenType: "Bearer", ExpiresIn: "900"}, a.books.Commit(r.Context(), table.Put(&issued))
}

var (
	channelID  = regexp.MustCompile(`^\d{5}$`)
	externalID = regexp.MustCompile(`^[\w-]{1,36}$`)
)

func hexHash(body []byte) string {
	digest := sha256.Sum256(body)
	return hex.EncodeToString(digest[:])
}

// signed checks a transaction's token, signature and headers.
func (a *Acquirer) signed(handle func(request, Request) (Reply, error)) handler {
	return func(r request) (reply Reply, err error) {
		text, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		held := token{Text: text}
		if err := a.books.Load(r.Context(), &held); err != nil {
			return reply, err
		}
		if !isBearer || !a.now().Before(held.EndsAt) || a.faults.Is(sim.Unauthorized) {
			return reply, refusal{401, "01", "Invalid Token (B2B)"}
		}
		r.partner, err = a.partner(r.Context(), held.ClientID)
		if err != nil {
			return reply, err
		}
		mac := hmac.New(sha512.New, []byte(r.partner.Issued.ClientSecret))
		mac.Write([]byte(strings.Join([]string{r.Method, r.URL.RequestURI(), text, hexHash(r.body), r.Header.Get("X-Timestamp")}, ":")))

		var body Request
		switch {
		case !hmac.Equal(mac.Sum(nil), r.signature()):
			return reply, errSignature
		case r.Header.Get("X-Partner-Id") != r.partner.Issued.PartnerID:
			return reply, refusal{401, "00", "Unauthorized. Unknown partner"}
		case !channelID.MatchString(r.Header.Get("Channel-Id")):
			return reply, badFormat("CHANNEL-ID")
		case !externalID.MatchString(r.externalID()):
			return reply, badFormat("X-EXTERNAL-ID")
		case json.Unmarshal(r.body, &body) != nil:
			return reply, refusal{400, "00", "Bad Request"}
		case body.MerchantID == "":
			return reply, lacks("merchantId")
		case body.MerchantID != r.partner.Merchant.MerchantID:
			return reply, refusal{404, "08", "Invalid Merchant"}
		}
		return a.once(r, func() (Reply, error) { return handle(r, body) })
	}
}

func (r request) externalID() string { return r.Header.Get("X-External-Id") }

// answered is a request that was carried out.
type answered struct {
	table.Stored
	ID, Content string
	At          time.Time
	Reply       Reply
}

func (s *answered) Place() table.Place { return place("external-id", s.ID) }

// once keeps a request from being carried out twice within the life of its external id.
func (a *Acquirer) once(r request, carryOut func() (Reply, error)) (reply Reply, err error) {
	earlier, content := answered{ID: r.partner.Issued.ClientID + "#" + r.externalID()}, r.URL.Path+hexHash(r.body)
	if err := a.books.Load(r.Context(), &earlier); err != nil {
		return reply, err
	}
	if earlier.Exists() && a.now().Sub(earlier.At) < externalIDLife {
		if a.quirks.RefuseRepeats || earlier.Content != content {
			return reply, refusal{409, "00", "Conflict"}
		}
		return earlier.Reply, nil
	}
	reply, err = carryOut()
	if err != nil {
		return reply, err
	}
	earlier.Content, earlier.At, earlier.Reply = content, a.now(), reply
	return reply, a.books.Commit(r.Context(), table.Put(&earlier))
}
