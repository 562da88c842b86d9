package hostsim

import (
	"context"
	"encoding/json"
	"errors"
	"math/big"
	"net/http"
	"strconv"
	"time"

	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sim"
)

// Root is the path that the services' names follow.
const Root = "/web/services/LUNAS"

const pageEntries = 1000

// Services serves the four web services, to any user with a password.
func (h *Host) Services() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET "+Root+"/member", program(h.member))
	mux.Handle("POST "+Root+"/deduct", program(func(r *http.Request) (output, error) { return h.move(r, "DEDUCT", -1) }))
	mux.Handle("POST "+Root+"/reverse", program(func(r *http.Request) (output, error) { return h.move(r, "REVERSE", +1) }))
	mux.Handle("GET "+Root+"/journal", program(h.journal))
	return h.faults.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user == "" || password == "" || h.faults.Is(sim.Unauthorized) {
			w.Header().Set("WWW-Authenticate", `Basic realm="IBM i"`)
			http.Error(w, "Unauthorized", http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	}))
}

// program answers as an RPG program does: HTTP 200 even for a refusal, and 500 only when it fails.
type program func(*http.Request) (output, error)

func (p program) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	out, err := p(r)
	code, refused := errors.AsType[Refusal](err)
	switch {
	case err == nil:
		code = "OK"
	case refused:
		out = output{}
	default:
		http.Error(w, "Invocation of program failed. AS400Message (ID: CEE9901 text: "+err.Error()+")", http.StatusInternalServerError)
		return
	}
	out.Code = char(string(code), 10)
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(struct {
		Response output `json:"RESPONSE"`
	}{out})
}

func (h *Host) member(r *http.Request) (output, error) {
	member, err := h.Member(r.Context(), cut(r.FormValue("MEMBER"), memberWidth))
	return output{memberRecord: new(recordOf(member))}, err
}

func (h *Host) move(r *http.Request, entryType string, sign int64) (output, error) {
	var in struct {
		Ref      string      `json:"REF"`
		Original string      `json:"ORIGREF"`
		Member   string      `json:"MEMBER"`
		Points   json.Number `json:"POINTS"`
		NotAfter string      `json:"NOTAFTER"`
	}
	if json.NewDecoder(r.Body).Decode(&in) != nil {
		return output{}, Invalid
	}
	points, isNumber := new(big.Rat).SetString(string(in.Points))
	notAfter, err := h.Clock().parse(in.NotAfter)
	if err != nil || in.Ref == "" || !isNumber || points.Sign() <= 0 || !points.Mul(points, big.NewRat(100, 1)).Num().IsInt64() || !points.IsInt() {
		return output{}, Invalid
	}

	h.recordLocks.wait(cut(in.Member, memberWidth))
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.hostNow().After(notAfter) {
		return output{}, Late
	}
	if sign > 0 {
		originals, err := h.withRef(r.Context(), cut(in.Original, refWidth))
		if err != nil {
			return output{}, err
		}
		if len(originals) == 0 {
			return output{}, NoOriginal
		}
	}
	made, err := h.post(r.Context(), map[string]*Member{}, Movement{
		Type: entryType, Ref: cut(in.Ref, refWidth), MemberID: cut(in.Member, memberWidth), Hundredths: sign * points.Num().Int64(),
	})
	return output{Entry: new(made.record(h.Clock()))}, err
}

func (h *Host) journal(r *http.Request) (output, error) {
	after, err := strconv.ParseInt(r.FormValue("AFTERSEQ"), 10, 64)
	if err != nil || after < 0 {
		return output{}, Invalid
	}
	c, now := h.Clock(), h.hostNow()
	selected := table.Range{PK: journalPartition, From: table.NumberKey(after + 1), Limit: pageEntries + 1}
	if ref := cut(r.FormValue("REF"), refWidth); ref != "" {
		selected.Index, selected.PK = table.IndexB, refPartition+ref
	}
	var from, until time.Time
	if r.FormValue("TOSTAMP") != "" {
		var badFrom, badUntil error
		from, badFrom = c.parse(r.FormValue("FROMSTAMP"))
		until, badUntil = c.parse(r.FormValue("TOSTAMP"))
		if badFrom != nil || badUntil != nil {
			return output{}, Invalid
		}
		if err := h.narrow(r.Context(), &selected, from, until); err != nil {
			return output{}, err
		}
	}

	var entries []entry
	for e, err := range table.All[entry](r.Context(), h.books, selected) {
		if err != nil {
			return output{}, err
		}
		if until.IsZero() || (!e.At.Before(from) && e.At.Before(until)) {
			entries = append(entries, e)
		}
		if len(entries) > pageEntries {
			break
		}
	}
	page := pageOf(entries, c)
	if !c.Hidden {
		page.Now = c.stamp(now)
	}
	return output{journalRecord: page}, nil
}

// narrow keeps a range of sequence numbers to those of a span of time, as long as the two have risen together.
func (h *Host) narrow(ctx context.Context, selected *table.Range, from, until time.Time) error {
	var end head
	if err := h.books.Load(ctx, &end); err != nil || end.WentBack {
		return err
	}
	var first, last int64
	span := table.Range{Index: table.IndexA, PK: journalPartition, From: table.TimeKey(from), To: table.TimeKeyEnd(until.Add(-time.Millisecond)), Limit: 1}
	for _, seq := range []*int64{&first, &last} {
		found, err := table.Query[entry](ctx, h.books, span)
		if err != nil {
			return err
		}
		if len(found) > 0 {
			*seq = found[0].Seq
		}
		span.Descending = true
	}
	selected.From, selected.To = max(selected.From, table.NumberKey(first)), table.NumberKey(last)
	return nil
}
