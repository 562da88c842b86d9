package runtime

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lunas/shared/sandbox/sandboxtest"
)

// event returns the function's file from events/. The key in it is sam-local.json's, so it gets the stack's own.
func (s *stack) event(name string) []byte {
	event, err := os.ReadFile(filepath.Join(sandboxtest.Root(), "events", name+".json"))
	must(s.t, err)
	return bytes.ReplaceAll(event, []byte("local-admin-key"), []byte(s.app.AdminKey))
}

func (s *stack) wantWithinMemory(name string, p *process) {
	s.t.Helper()
	peak, size := p.peakMB(s.t), s.functions[name].MemoryMB
	if peak > float64(size) {
		s.t.Errorf("%s used %.0f MB of its %d", name, peak, size)
	}
	s.t.Logf("%s used %.0f MB, and %s", name, peak, strings.Join(s.iam.usedBy(name), ", "))
}

func TestEveryBootstrapAnswersItsEvent(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(deploy(t).functions)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := deploy(t) // of its own, so that no sample's webhook is there for another's event
			p := launch(t, name, s.environment(name))
			var answer sandboxtest.Answer
			must(t, p.invoke(s.event(name), &answer))
			if !answer.SuitsASample() || (answer.StatusCode != 0) != strings.Contains(s.functions[name].Trigger, " /") {
				t.Errorf("got %+v", answer)
			}
			_, given := s.functions[name].Variables["LUNAS_SECRET_ARN"]
			if fetched := slices.Contains(s.iam.usedBy(name), "secretsmanager:GetSecretValue on Secret"); fetched != given {
				t.Errorf("it is given the secret: %t; it fetched it: %t", given, fetched)
			}
			s.wantWithinMemory(name, p)
		})
	}
}
