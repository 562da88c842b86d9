package acquirers_test

import (
	"bytes"
	"slices"
	"testing"

	"lunas/shared/app"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/acquirersim"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func TestACancelThatIsOvertakenByTheCodeAsksTheAcquirer(t *testing.T) {
	t.Parallel()
	tamper := new(sandboxtest.Tamper)
	s := openIn(sandboxtest.Start(t, sandboxtest.Options{Storage: tamper.Wrap, App: func(a *app.App) { a.Writer.Wait = 0 }}))
	generating, cancelling, shown, paid := make(chan struct{}), make(chan struct{}), make(chan struct{}), make(chan struct{})
	s.editing("generate", func(*acquirersim.Reply) {
		close(generating)
		<-cancelling
	})
	p := shoptest.Payment{Shop: s.Shop, ID: s.Ask(25_000, J{"reference": "a"}).Want(202).Text("id"), Total: 25_000}
	<-generating

	tamper.OnCommit(func(changes []table.Change, apply func() error) error {
		sets := func(status string) bool {
			return slices.ContainsFunc(changes, func(c table.Change) bool { return bytes.Contains(c.Item.Data, []byte(`"status":"`+status)) })
		}
		if sets("CANCELLED") {
			close(cancelling)
			<-paid
		}
		err := apply()
		if err == nil && sets("PENDING") {
			tamper.OnCommit(nil)
			close(shown)
			<-paid
		}
		return err
	})
	p.Cancel().Want(202)
	<-shown
	s.payQuietly(p)
	close(paid)
	s.Drain()
	p.Is("PAID")
}

func TestASaleCountsOnceThoughItsCodeWasReadHalfStored(t *testing.T) {
	t.Parallel()
	l, tamper := shoptest.Tampered(t)
	s := openIn(l)
	tear := tamper.WatchItem("charge#")
	p := s.ask(25_000)
	paid := s.payQuietly(p)

	tear()
	s.notify(paid, 200)
	s.notify(paid, 200)

	p.Is("PAID")
	s.Get("/api/transactions").Want(200).Has(J{"items.#": 1, "items.0.providerId": s.code(p).Reference})
}
