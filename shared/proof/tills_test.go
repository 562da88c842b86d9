package proof

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"lunas/shared/points/cp"
	"lunas/shared/sandbox/hostsim"
)

type member struct {
	id      string
	opening int64 // in hundredths, as all points are here
}

func (w *world) addMember(opening int64) *member {
	if w.tillKey == "" {
		request := object{"name": "till", "role": "pos", "outlet": "JKT-01"}
		w.tillKey = expect[struct{ Key string }](w.actor(), http.MethodPost, "/api/keys", request).Key
	}
	m := &member{id: fmt.Sprint("SH-10000", len(w.members)), opening: opening}
	w.must(w.outside.host.SetMember(w.ctx, hostsim.Member{ID: m.id, Name: "Anggota", Tier: "GOLD", Hundredths: opening}))
	w.members = append(w.members, m)
	return m
}

// receipt is the story of one deduction.
type receipt struct {
	member *member
	ref    string
	points int64

	deductsAfter []time.Duration // a till may send it again much later
	voidsAfter   time.Duration   // zero for never

	returns []*partReturn

	deducted, voided replies
}

// partReturn is some of a receipt's points going back.
type partReturn struct {
	points int64
	after  time.Duration

	ref  string
	told replies
}

func asCP(hundredths int64) json.Number { return json.Number(cp.Amount(hundredths).String()) }

func (w *world) randomReceipt(d dice) *receipt {
	r := &receipt{member: pick(d, w.members...), points: 1 + d.Int64N(40_00), deductsAfter: []time.Duration{time.Second}}
	if d.chance(0.3) {
		r.deductsAfter = append(r.deductsAfter, d.between(0, 3*time.Minute))
	}
	if d.chance(0.35) {
		r.voidsAfter = d.between(tick, pick(d, 2*time.Second, 10*time.Second, 3*time.Minute))
	}
	for d.chance(0.4) { // together they may well ask for too much
		after := time.Second + d.between(tick, pick(d, 2*time.Second, 10*time.Second, 3*time.Minute))
		r.returns = append(r.returns, &partReturn{points: 1 + d.Int64N(r.points), after: after})
	}
	return r
}

func (r *receipt) enrol(w *world) {
	w.receipts = append(w.receipts, r)
	r.ref = fmt.Sprintf("receipt-%04d", len(w.receipts))
	for i, part := range r.returns {
		part.ref = fmt.Sprintf("%s-return-%d", r.ref, i)
	}
}

func (r *receipt) play(a *actor) {
	a.key = a.w.tillKey
	tills := []func(*actor){func(a *actor) {
		request := object{"memberId": r.member.id, "cp": asCP(r.points), "ref": r.ref, "invoiceNo": r.ref}
		for _, after := range r.deductsAfter {
			a.wait(after)
			r.deducted = append(r.deducted, a.insist(http.MethodPost, "/api/as400/deduct-cp", request)...)
		}
	}, func(a *actor) {
		if r.voidsAfter > 0 {
			a.wait(r.voidsAfter)
			r.voided = a.insist(http.MethodPost, "/api/as400/void-cp", object{"memberId": r.member.id, "ref": r.ref})
		}
	}}
	for _, part := range r.returns {
		tills = append(tills, func(a *actor) {
			a.wait(part.after)
			request := object{"memberId": r.member.id, "ref": r.ref, "returnRef": part.ref, "cp": asCP(part.points)}
			part.told = a.insist(http.MethodPost, "/api/as400/return-cp", request)
		})
	}
	a.together(tills...)
}

// wrongZone is a receipt that waits for a time on its member's record lock, on a host
// whose clock is in UTC. A minute after that, the host's team sets it to Jakarta's.
type wrongZone struct {
	*receipt
	span time.Duration
}

func (s wrongZone) play(a *actor) {
	host := a.w.outside.host
	host.SetClock(hostsim.Clock{Zone: time.UTC})
	lock := host.LockRecord(s.member.id)
	a.together(s.receipt.play, func(a *actor) {
		a.wait(s.span)
		lock.Release()
		a.wait(time.Minute)
		host.SetClock(hostsim.Clock{})
	})
}

// earning is points that a member gets on the AS/400 itself.
type earning struct{ member *member }

func (earning) enrol(*world) {}

func (e earning) play(a *actor) {
	points := 1 + a.Int64N(80_00)
	a.did("%s earns %d hundredths", e.member.id, points)
	a.w.must(a.w.outside.host.Record(a.w.ctx, hostsim.Movement{Type: "EARN", MemberID: e.member.id, Hundredths: points}))
}

// comparison is an admin who has the ledger compared with the journal while points are moving.
type comparison struct{}

func (comparison) enrol(*world) {}

func (comparison) play(a *actor) { a.send(http.MethodPost, "/api/as400/reconciliation", nil) }
