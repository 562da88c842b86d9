package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lunas/shared/qris"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sandboxtest"
)

var counterSticker = feedsim.Sticker("gopay", "G100000001", "KOPI <&> ROTI", "BOGOR")

// ending is how a command ended.
type ending struct {
	exit           int
	stdout, stderr string
}

func runToEnd(t *testing.T, env []string, typed string, args ...string) ending {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := lunasProcess(t, env, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(typed), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return ending{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// qrisOutput is a result or an error.
type qrisOutput struct {
	qrisResult
	Code, Message string
}

// qrisJSON runs `lunas qris --json`, which prints one object and nothing else.
func qrisJSON(t *testing.T, wantExit int, args ...string) (printed qrisOutput) {
	t.Helper()
	got := runToEnd(t, nil, "", append([]string{"qris", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(got.stdout), &printed); err != nil || got.exit != wantExit || got.stderr != "" {
		t.Fatalf("%q: got %+v, want JSON and exit %d", args, got, wantExit)
	}
	return printed
}

func fileHolding(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func pictureFile(t *testing.T, name, payload string) string {
	t.Helper()
	content, err := qris.PNG(payload)
	if err != nil {
		t.Fatal(err)
	}
	return fileHolding(t, name, content)
}

func TestQRISJudgesEachKindOfCodeAsTextAndAsAPicture(t *testing.T) {
	lines, err := os.ReadFile(filepath.Join(sandboxtest.Root(), "shared", "qris", "testdata", "codes.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		var want struct {
			ID, Payload, Name, City, NMID string
			Valid, Usable                 bool
		}
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		t.Run(want.ID, func(t *testing.T) {
			t.Parallel()
			arguments := []string{want.Payload}
			if want.Payload != "" {
				arguments = append(arguments, pictureFile(t, "code.png", want.Payload))
			}
			for _, argument := range arguments {
				if !want.Usable {
					code := map[bool]string{false: "QRIS_INVALID", true: "QRIS_UNUSABLE"}[want.Valid]
					if got := qrisJSON(t, 1, argument); got.Code != code || got.Message == "" {
						t.Errorf("got %v, want %s", got, code)
					}
				} else if got := qrisJSON(t, 0, argument); got.QRString != strings.TrimSpace(want.Payload) ||
					got.MerchantName != want.Name || got.MerchantCity != want.City || got.NMID != want.NMID {
					t.Errorf("got %v, want %+v", got, want)
				}
			}
		})
	}
}

func TestQRISFixesTheAmountOfATextOrAPicture(t *testing.T) {
	fixed := qrisJSON(t, 0, "--amount", "50123", counterSticker).QRString
	if _, err := qris.Parse(fixed); err != nil || !strings.HasPrefix(fixed, "000201010212") || !strings.Contains(fixed, "5303360540550123") {
		t.Errorf("got %s, %v", fixed, err)
	}
	if got := qrisJSON(t, 0, "--amount", "50123", pictureFile(t, "no ending", counterSticker)).QRString; got != fixed {
		t.Errorf("the picture gave %s", got)
	}
	if got := qrisJSON(t, 0, "--amount", "1", "--keep-static-tag", counterSticker).QRString; !strings.HasPrefix(got, "000201010211") {
		t.Errorf("got %s", got)
	}
}

func TestQRISNamesTheCauseAndExitsWithOne(t *testing.T) {
	for _, tt := range []struct {
		args       []string
		code, says string
	}{
		{[]string{strings.Replace(counterSticker, "KOPI", "KOPY", 1)}, "QRIS_INVALID", "checksum"},
		{[]string{"--amount", "0", counterSticker}, "INVALID", "amount"},
		{[]string{"--amount", "10000001", counterSticker}, "INVALID", "amount"},
		{[]string{filepath.Join(t.TempDir(), "absent.JPG")}, "INVALID", "no such file"},
		{[]string{t.TempDir()}, "INVALID", "is a directory"},
		{[]string{fileHolding(t, "code.pdf", []byte("%PDF-1.7"))}, "INVALID", "not a PNG or JPEG"},
		{[]string{pictureFile(t, "menu.png", "https://menu.example")}, "QRIS_INVALID", "not a valid QRIS"},
	} {
		if got := qrisJSON(t, 1, tt.args...); got.Code != tt.code || !strings.Contains(got.Message, tt.says) {
			t.Errorf("%q: got %v", tt.args, got)
		}
		if got := runToEnd(t, nil, "", append([]string{"qris"}, tt.args...)...); got.exit != 1 || got.stdout != "" || !strings.Contains(got.stderr, tt.says) {
			t.Errorf("%q without --json: got %+v", tt.args, got)
		}
	}
}

func TestQRISEndsWithTheCodeOnALineOfItsOwn(t *testing.T) {
	got := runToEnd(t, nil, "", "qris", counterSticker)
	if got.exit != 0 || !strings.Contains(got.stdout, "KOPI <&> ROTI") || !strings.HasSuffix(got.stdout, "\n"+counterSticker+"\n") {
		t.Errorf("got %+v", got)
	}
}
