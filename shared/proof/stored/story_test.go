package stored_test

import (
	"strings"

	"lunas/shared/platform/queue"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sandboxtest"
)

// A story is one area's share of a data set: what a release does before it stops, and what a later one must make of that.
// Once a set has a story, its requests stay as they are, so a new release's items get a new story.
// Only the basics move the clock, and each story keeps to accounts and members of its own.
type story struct {
	trade     func(merchant) // leaves finished work
	leaveOpen func(merchant) // leaves unfinished work, and runs no job that is due
	paths     []string       // whose answers are kept; {name} stands for that id

	repeat func(merchant) // sends old requests again, none of which may move anything
	resume func(merchant) // does what cannot wait, before any time has passed
	finish func(merchant) // sees the open work to its end
}

var stories = map[string]story{
	"acquirer": acquirerStory, "books": booksStory, "counter": counterStory, "invoices": invoicesStory,
	"operating": operatingStory, "refunds": refundsStory, "sources": sourcesStory,
}

func (m manifest) stories() []story {
	all := []story{basics}
	for _, name := range m.Stories {
		all = append(all, stories[name])
	}
	return all
}

func (m manifest) paths() (paths []string) {
	for _, s := range m.stories() {
		for _, path := range s.paths {
			for name, id := range m.Names {
				path = strings.ReplaceAll(path, "{"+name+"}", id)
			}
			paths = append(paths, path)
		}
	}
	return paths
}

// merchant is a Lunas, with the names of what the stories have made in it.
type merchant struct {
	*sandboxtest.Lunas
	names  map[string]string
	tamper *sandboxtest.Tamper // only while a set is written
}

func (l merchant) create(name, path string, request J) sandboxtest.Response {
	l.T.Helper()
	made := l.Post(path, request).Want(201)
	l.names[name] = made.Text("id")
	return made
}

// again repeats the request that made name.
func (l merchant) again(name, path string, request J) sandboxtest.Response {
	l.T.Helper()
	return l.Post(path, request).Want(200).Has(J{"id": l.names[name]})
}

func (l merchant) pay(name string) {
	l.T.Helper()
	l.Post("/sandbox/pay", J{"paymentId": l.names[name]}).Want(200)
	l.Tick()
}

func (l merchant) openStore(name, merchantID string) {
	l.create(name, "/api/scopes", J{"provider": "push", "merchantId": merchantID, "staticQris": feedsim.Sticker("dana", merchantID, "WARUNG", "SOLO")})
}

func (l merchant) openAccount(id string, balance int) {
	l.Post("/api/accounts", J{"id": id}).Want(201)
	l.Post("/api/accounts/"+id+"/adjustments", J{"amount": balance, "reference": "opening", "reason": "Carried over"}).Want(201)
}

func (l merchant) enrolMember(id string) {
	l.Do("PUT", "/sandbox/members/"+id, J{"name": "Lia", "tier": "GOLD", "cpBalance": 100}).Want(200)
}

// withMessagesLost leaves what act starts to its jobs.
func (l merchant) withMessagesLost(act func()) {
	l.Drain()
	l.tamper.OnSend(func(queue.Name, []queue.Message) []queue.Message { return nil })
	defer l.tamper.OnSend(nil)
	act()
}

func (l merchant) wantProblem(kind string, want bool) {
	l.T.Helper()
	if listed := strings.Contains(string(l.Get("/api/status").Body), `"`+kind+`"`); listed != want {
		l.T.Errorf("%s is listed: %t, want %t", kind, listed, want)
	}
}
