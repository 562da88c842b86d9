package alerts_test

import (
	"maps"

	"lunas/shared/sandbox/acquirersim"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

// answering has the acquirer answer one call with a code, and returns what ends that.
func answering(l *sandboxtest.Lunas, call, code string) (mend func()) {
	l.Sandbox.Acquirer.SetQuirks(acquirersim.Quirks{Intercept: func(made string) string { return map[string]string{call: code}[made] }})
	return func() { l.Sandbox.Acquirer.SetQuirks(acquirersim.Quirks{}) }
}

func init() {
	maps.Copy(mishaps, map[string]func(*sandboxtest.Lunas) func(){
		"acquirer_failing": func(l *sandboxtest.Lunas) func() {
			s, _ := shoptest.OpenAtAcquirer(l)
			l.Fault("acquirer", "unauthorized")
			s.Ask(25_000)
			return func() { l.Fault("acquirer", "none") }
		},
		"acquirer_refusing": func(l *sandboxtest.Lunas) func() {
			s, _ := shoptest.OpenAtAcquirer(l)
			mend := answering(l, "generate", "4034701")
			s.Ask(25_000)
			return func() {
				mend()
				s.Charge(25_000)
			}
		},
		"acquirer_payment_unknown": func(l *sandboxtest.Lunas) func() {
			s, _ := shoptest.OpenAtAcquirer(l)
			s.Charge(25_000)
			return answering(l, "query", "4045101")
		},
		"acquirer_refund_unknown": func(l *sandboxtest.Lunas) func() {
			s, _ := shoptest.OpenAtAcquirer(l)
			p := s.Charge(25_000)
			p.Pay()
			l.Drain()
			mend := answering(l, "refund", "4097800")
			l.Post("/api/refunds", J{"paymentId": p.ID, "method": "provider", "reference": "refund"}).Want(201)
			return mend
		},
	})
}
