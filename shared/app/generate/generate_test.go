package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lunas/shared/app"
	"lunas/shared/app/wiring"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/sandbox/sandboxtest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stale(t *testing.T, dir string) []string {
	t.Helper()
	due, err := plan(os.DirFS(dir))
	must(t, err)
	names := due.remove
	for _, f := range due.write {
		names = append(names, f.name)
	}
	return names
}

func TestTheGeneratedFilesAreUpToDate(t *testing.T) {
	if names := stale(t, sandboxtest.Root()); len(names) > 0 {
		t.Errorf("run make generate: these are stale: %v", names)
	}
}

func TestGeneratingMendsAConflictAndKeepsWhatWasWrittenByHand(t *testing.T) {
	dir := t.TempDir()
	const byHand, conflict = "Resources:\n", "<<<<<<< ours\n=======\n>>>>>>> theirs\n"
	for name, content := range map[string]string{
		"template.yaml": byHand + marker + conflict, "functions/get-health/main.go": conflict,
		"functions/gone/main.go": "", "events/gone.json": "", "events/get-health.json": byHand,
	} {
		must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	if names := stale(t, dir); !slices.Contains(names, "functions/gone") || !slices.Contains(names, "events/gone.json") {
		t.Errorf("a function that is gone is not among %v", names)
	}

	must(t, run(dir))
	template, _ := os.ReadFile(filepath.Join(dir, "template.yaml"))
	event, _ := os.ReadFile(filepath.Join(dir, "events/get-health.json"))
	if !strings.HasPrefix(string(template), byHand) || strings.Contains(string(template), conflict) || string(event) != byHand {
		t.Errorf("got the event %q and the template %.200q", event, template)
	}
	if names := stale(t, dir); len(names) > 0 {
		t.Errorf("still stale: %v", names)
	}
}

func TestAFirstEventIsAnswered(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{Config: func(c *app.Config) { c.AdminKey = "local-admin-key" }})
	api, err := readDocument()
	must(t, err)
	for _, f := range app.Functions() {
		if !slices.Contains([]string{"create-key", "create-payment", "get-payment", "show-console", "wallet-jobs", "schedule"}, f.Name) {
			continue
		}
		handler, err := l.App.Function(f.Name)
		must(t, err)
		text, err := handler.Invoke(t.Context(), firstEvent(f, api))
		must(t, err)
		var answer sandboxtest.Answer
		must(t, json.Unmarshal(text, &answer))
		if !answer.SuitsASample() {
			t.Errorf("%s answered %s", f.Name, text)
		}
	}
}

func TestADeclarationThatWouldFailOnAWSIsRefused(t *testing.T) {
	route := func(path string) *httpapi.Operation {
		return &httpapi.Operation{Path: path, Allow: []actor.Role{actor.Admin}}
	}
	for want, functions := range map[string][]wiring.Function{
		"lower-case":    {{Name: "getThing"}},
		"two functions": {{Name: "a"}, {Name: "a"}},
		"its path":      {{Name: "a", Route: route("/a/{rest...}")}},
		"needs.Read":    {{Name: "a", Route: route("/a"), Needs: needs.Needs{Table: needs.NoTable}}},
		"one of AS400":  {{Name: "a", Queue: "a", Needs: needs.Needs{OffWithoutUpstream: true}}},
	} {
		if err := check(functions); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}
