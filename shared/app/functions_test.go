package app_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lunas/shared/app"
	"lunas/shared/app/wiring"
	"lunas/shared/sandbox/sandboxtest"
)

func TestEveryFunctionAnswersItsEvent(t *testing.T) {
	options := sandboxtest.Options{Config: func(c *app.Config) {
		c.AdminKey, c.Origins = "local-admin-key", []string{"https://shop.example"}
	}}
	for _, f := range app.Functions() {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			event, err := os.ReadFile(filepath.Join(sandboxtest.Root(), "events", f.Name+".json"))
			if err != nil {
				t.Fatal(err)
			}
			l := sandboxtest.Start(t, options)
			answer, err := l.Alone(f.Name).Invoke(l.InFunction(t.Context(), f.Name), event)
			if err != nil {
				t.Fatal(err)
			}

			var got sandboxtest.Answer
			if err := json.Unmarshal(answer, &got); err != nil {
				t.Fatal(err)
			}
			if !got.SuitsASample() {
				t.Errorf("edit events/%s.json until it is accepted, or gets as far as a look-up. A 503 may mean that its Needs lack Secret or Tokens. Got %s", f.Name, answer)
			}
		})
	}
}

// The Lambdas are generated from a Lunas that has no settings.
func TestSettingsChangeNoFunctionsDeclaration(t *testing.T) {
	configured := sandboxtest.Start(t, sandboxtest.Options{}).App.Functions()
	if !slices.EqualFunc(configured, app.Functions(), func(a, b wiring.Function) bool {
		return a.Name == b.Name && a.Needs == b.Needs && len(a.Parts) == len(b.Parts)
	}) {
		t.Errorf("with settings: %v\nwithout: %v", configured, app.Functions())
	}
}

func TestALambdaLinksOnlyWhatItUses(t *testing.T) {
	for functions, unwanted := range map[string][]string{
		"...":           {"lunas/shared/sandbox", "bbolt", "kumo"},
		"deduct-cp":     {"lunas/shared/payments", "lunas/shared/wallet", "lunas/shared/orders", "lunas/shared/web\n"},
		"get-payment":   {"lunas/shared/points", "lunas/shared/orders", "lunas/shared/web\n", "excelize"},
		"get-account":   {"examplespart", "lunas/shared/points", "lunas/shared/orders"},
		"show-checkout": {"lunas/shared/points", "lunas/shared/orders", "excelize"},
	} {
		linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "lunas/functions/"+functions).Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range unwanted {
			if strings.Contains(string(linked), name) {
				t.Errorf("functions/%s links %s", functions, name)
			}
		}
	}
}
