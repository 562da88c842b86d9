package runtime

import (
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
)

// start is one thing whose cold start is timed.
type start struct {
	label, program string
	variables      map[string]string
	event          []byte

	times  []time.Duration
	peakMB float64
}

// measure times the first invocation, in which the emulator starts the bootstrap.
func (s *start) measure(b *testing.B) {
	p := launch(b, s.program, s.variables)
	defer p.stop()
	var answer sandboxtest.Answer
	began := time.Now()
	must(b, p.invoke(s.event, &answer))
	s.times = append(s.times, time.Since(began))
	if !answer.SuitsASample() {
		b.Fatalf("%s answered %+v", s.label, answer)
	}
	s.peakMB = max(s.peakMB, p.peakMB(b))
}

// BenchmarkColdStart compares typical functions, each answering its file from events/, with a bare Lambda that
// fetches a secret and reads an item, and with one that only reads. They take turns, so that other load slows them alike.
func BenchmarkColdStart(b *testing.B) {
	const rounds = 60
	s := deploy(b)
	read, variables, secretless := s.event("get-payment"), s.environment("create-scope"), s.environment("get-payment")
	starts := []*start{
		{label: "bare", program: "bare", variables: variables, event: read},
		{label: "bare-without-secret", program: "bare", variables: secretless, event: read},
	}
	for _, name := range []string{"get-payment", "create-account", "writer", "deduct-cp", "show-checkout"} { // the Makefile builds these
		starts = append(starts, &start{label: name, program: name, variables: s.environment(name), event: s.event(name)})
	}
	for range rounds {
		for _, i := range rand.Perm(len(starts)) {
			starts[i].measure(b)
		}
	}

	bare, secretlessBare := sandboxtest.Percentile(starts[0].times, 50), sandboxtest.Percentile(starts[1].times, 50)
	for _, one := range starts {
		b.Run(one.label, func(b *testing.B) {
			file, err := os.Stat(bootstrap(one.program))
			must(b, err)
			median := sandboxtest.Percentile(one.times, 50)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median, "p50-ms")
			b.ReportMetric(median/bare, "×bare")
			b.ReportMetric(median/secretlessBare, "×bare-without-secret")
			b.ReportMetric(one.peakMB, "peak-MB")
			b.ReportMetric(float64(file.Size())/(1<<20), "binary-MB")
		})
	}
}
