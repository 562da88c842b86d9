package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
)

func TestImportSendsEveryPageAndSaysWhatItSkipped(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	path := filepath.Join(t.TempDir(), "report.csv")
	file := "Transaction ID,Amount,Transaction time\n" + strings.Repeat("a,500,03/04/2026 10:00\n", 1000) + "b,600,03/04/2026 11:00\n" + strings.Repeat("Total,1,\n", 7)
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct {
		args []string
		exit int
		want string
	}{
		{[]string{path}, 1, `"03/04/2026 10:00" on line 2`},
		{[]string{path, "--dates", "month-first", "--zone", "WITA", "--preview"}, 0, "Nothing is imported yet. Rows: 1008 (2 to add, 999 already known, 7 to skip)\n"},
		{[]string{path, "--dates", "month-first"}, 0, "Rows: 1008 (2 added, 999 already known, 7 skipped)\n  line 1003: a summary line\n"},
		{[]string{path, "--dates", "month-first"}, 0, "line 1007: a summary line\n  and 2 more"},
		{[]string{path, "--dates", "month-first", "--json"}, 0, `{"rows":1008,"known":1001,"added":0,"skipped":[{"line":1003,"reason":"a summary line","cause":"summary_line"},`},
		{[]string{fileHolding(t, "cash.csv", []byte("Transaction ID,Amount,Transaction time,Payment Type\na,500,2026-03-04 10:00,Cash\n"))}, 1, "every row is skipped"},
		{[]string{path, "--scope", "scp_none", "--json"}, 1, `{"code":"NOT_FOUND"`},
		{[]string{path + ".gone", "--json"}, 1, `{"code":"INVALID"`},
	} {
		env := []string{"LUNAS_URL=" + l.URL, "LUNAS_KEY=" + l.Key, "LUNAS_SCOPE=" + sandbox.DemoScope}
		cmd := lunasProcess(t, env, append([]string{"import"}, tt.args...)...)
		output, _ := cmd.CombinedOutput()
		if got := string(output); cmd.ProcessState.ExitCode() != tt.exit || !strings.Contains(got, tt.want) || strings.Contains(got, "\r") {
			t.Errorf("%q: got %d %q, want %d %q", tt.args, cmd.ProcessState.ExitCode(), got, tt.exit, tt.want)
		}
	}
}
