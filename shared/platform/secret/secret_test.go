package secret_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/secret"
)

// store is a stored text and a clock, which several processes share.
type store struct {
	text    string
	now     time.Time
	fetches int
}

func newStore() *store {
	return &store{text: secret.Random() + "\n", now: time.Date(2026, 3, 13, 3, 0, 0, 0, time.UTC)}
}

func (st *store) open(t *testing.T) secret.Secret {
	t.Helper()
	s, err := secret.Open(t.Context(), func(context.Context) (string, error) {
		st.fetches++
		return st.text, nil
	}, func() time.Time { return st.now })
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (st *store) rotate() time.Time {
	line, from := secret.Rotation(st.now)
	st.text += line
	return from
}

func accepts(s secret.Secret, key []byte) bool {
	return slices.ContainsFunc(s.Keys("tokens"), func(k []byte) bool { return bytes.Equal(k, key) })
}

func TestProcessesUnderstandEachOtherInEveryMinuteOfARotation(t *testing.T) {
	st := newStore()
	early := st.open(t)
	old, name := early.Key("tokens"), early.StableKey("name")
	from := st.rotate()
	late := st.open(t)

	for range 80 {
		for _, pair := range [][2]secret.Secret{{early, late}, {late, early}} {
			writer, reader := pair[0], pair[1]
			if err := reader.Refresh(t.Context()); err != nil {
				t.Fatal(err)
			}
			sealed, _ := secret.Seal(writer, "owner", "token")
			if opened, err := sealed.Open(reader, "owner"); opened != "token" || !accepts(reader, writer.Key("tokens")) {
				t.Fatalf("at %s: %q, %v", st.now, opened, err)
			}
		}
		if signs := bytes.Equal(early.Key("tokens"), old); signs != st.now.Before(from) {
			t.Fatalf("at %s the old key signs: %v", st.now, signs)
		}
		if counts := accepts(early, old); counts != st.now.Before(from.Add(time.Hour)) {
			t.Fatalf("at %s the old key counts: %v", st.now, counts)
		}
		st.now = st.now.Add(time.Minute)
	}
	if !bytes.Equal(late.StableKey("name"), name) || st.fetches > 2*(1+80/5) {
		t.Errorf("the name changed, or the text was fetched %d times", st.fetches)
	}
}

func TestARenewedValueIsClosedToTheOldSecret(t *testing.T) {
	st := newStore()
	leaked, _ := secret.New(st.text)
	sealed, _ := secret.Seal(leaked, "owner", "token")
	from := st.rotate()
	s := st.open(t)
	if sealed.Renew(s, "owner") {
		t.Error("renewed before the rotation took effect")
	}
	st.now = from
	if !sealed.Renew(s, "owner") || sealed.Renew(s, "owner") {
		t.Error("want one renewal")
	}
	if opened, _ := sealed.Open(s, "owner"); opened != "token" {
		t.Errorf("opened %q", opened)
	}
	if _, err := sealed.Open(leaked, "owner"); err == nil {
		t.Error("the old secret opens it")
	}
	if _, err := sealed.Open(s, "another"); err == nil {
		t.Error("another owner opens it")
	}
}

func TestARunningProcessKeepsItsSecretWhenTheTextIsSpoilt(t *testing.T) {
	for name, spoil := range map[string]func(string) string{
		"replaced":        func(string) string { return secret.Random() },
		"emptied":         func(string) string { return "" },
		"cut in the time": func(text string) string { return text + "from 2026-03" },
		"cut in the key":  func(text string) string { return text + "from 2026-03-13T03:10:00Z abc" },
	} {
		st := newStore()
		s := st.open(t)
		key := s.Key("tokens")
		st.text, st.now = spoil(st.text), st.now.Add(time.Hour)
		if err := s.Refresh(t.Context()); err == nil || !bytes.Equal(s.Key("tokens"), key) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestASecretOfSeveralLinesIsOneSecret(t *testing.T) {
	first, second := strings.Repeat("a", 64), strings.Repeat("b", 24)
	whole, _ := secret.New(first + "\n" + second)
	part, _ := secret.New(first)
	if whole.Generation() != 0 || bytes.Equal(whole.Key("tokens"), part.Key("tokens")) {
		t.Error("the second line was not taken as part of the secret")
	}
	if printed := fmt.Sprintf("%v %+v %#v", whole, whole, whole); strings.Contains(printed, "aaaa") {
		t.Errorf("printed %s", printed)
	}
}
