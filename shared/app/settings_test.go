package app_test

import (
	"strings"
	"testing"

	"lunas/shared/app/parts/orderspart"
	"lunas/shared/app/wiring"
	"lunas/shared/sandbox/sandboxtest"
)

func TestAWrongSettingIsAnOutageUntilADeployMendsIt(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	deploy := func(zone string) {
		t.Helper()
		source := wiring.Variables(map[string]string{"LUNAS_NUMBERS_ZONE": zone})
		if err := wiring.New(l.Storage.Platform(), source, orderspart.Module).Schedule(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	deploy("Asia/Jakata")
	l.Get("/ready").Want(503)
	if message := l.Get("/api/status").Has(J{"problems.0.kind": "setting_wrong"}).Text("problems.0.message"); !strings.Contains(message, "Jakata") {
		t.Errorf("got %q", message)
	}
	deploy("+07:00")
	l.Get("/ready").Want(200)
}
