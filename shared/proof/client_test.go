package proof

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

type object map[string]any

// actor is someone outside Lunas, with the program that they use.
type actor struct {
	dice
	w   *world
	key string
	// patience is how often they send a request before they give up.
	patience int
}

const tireless = 1000

func (w *world) actor() *actor { return &actor{w.dice.fork(), w, adminKey, tireless} }

func (a *actor) wait(span time.Duration) { a.sleep(a.w.ctx, span) }

// together does several things at once, and returns when all are done.
func (a *actor) together(acts ...func(*actor)) {
	var acting sync.WaitGroup
	for _, act := range acts {
		other := *a
		other.dice = a.fork()
		acting.Go(func() {
			other.awaitTurn(a.w.ctx)
			act(&other)
		})
	}
	acting.Wait()
}

// did notes something done at a provider.
func (a *actor) did(format string, args ...any) {
	a.w.operations.Add(1)
	a.w.history.note(nil, format, args...)
}

// reply is an answer as the client got it. The status is 0 if none came.
type reply struct {
	status        int
	body          string
	sentAt, gotAt time.Time
}

func (r reply) ok() bool { return r.status/100 == 2 }

// unknown reports whether the request may or may not have been carried out.
func (r reply) unknown() bool { return r.status == 0 || r.status >= 500 }

func (r reply) code() string { return read[struct{ Code string }](r).Code }

// read decodes a reply. An error, or none, leaves the fields of T zero.
func read[T any](r reply) (body T) {
	_ = json.Unmarshal([]byte(r.body), &body)
	return body
}

type replies []reply

func (all replies) last() reply { return all[len(all)-1] }

func (all replies) any(test func(reply) bool) bool { return slices.ContainsFunc(all, test) }

func (all replies) withCode(code string) bool {
	return all.any(func(r reply) bool { return r.code() == code })
}

// mayHaveActed reports whether any of the requests was not plainly refused.
func (all replies) mayHaveActed() bool { return all.any(reply.ok) || all.any(reply.unknown) }

func (a *actor) send(method, target string, body any) reply {
	content, isFile := body.([]byte)
	if body != nil && !isFile {
		content, _ = json.Marshal(body) // objects always encode
	}
	a.wait(tick)
	a.w.operations.Add(1)
	r := reply{sentAt: now()}
	r.status, r.body = a.w.lambdas.request(a.dice, a.key, method, target, content)
	if a.w.faults.strikes(a.dice, "reply to a client is lost", 1) {
		r.status, r.body = 0, ""
	}
	r.gotAt = now()
	a.w.history.note(nil, "%s %s %s, sent at %s → %d %s", method, target, content, r.sentAt.Format("04:05.0"), r.status, strings.TrimSpace(r.body))
	return r
}

// insist repeats a request until it has a definite answer or the actor gives up, and returns
// every reply. Sometimes a twin of the request races it, as after a double click.
func (a *actor) insist(method, target string, body any) (all replies) {
	for tries := 1; ; tries++ {
		if a.w.faults.strikes(a.dice, "request is sent twice at once", 5) {
			var first, second reply
			a.together(
				func(a *actor) { first = a.send(method, target, body) },
				func(a *actor) { a.wait(a.between(0, 5*tick)); second = a.send(method, target, body) },
			)
			all = append(all, first, second)
		} else {
			all = append(all, a.send(method, target, body))
		}
		if last := all.last(); (!last.unknown() && last.status != http.StatusLocked) || tries == a.patience || a.w.ctx.Err() != nil {
			return all
		}
		a.wait(a.between(tick, min(time.Second<<min(tries, 6), time.Minute)))
	}
}

// watch reads something a few times, as an open page does.
func (a *actor) watch(target string, times int, span time.Duration) (all replies) {
	for range times {
		a.wait(a.between(0, 2*span/time.Duration(times)))
		all = append(all, a.send(http.MethodGet, target, nil))
	}
	return all
}

// expect is for a request that must succeed.
func expect[T any](a *actor, method, target string, body any) T {
	r := a.send(method, target, body)
	if !r.ok() {
		a.w.t.Fatalf("in fair weather, %s %s answered %d %s", method, target, r.status, r.body)
	}
	return read[T](r)
}
