package local

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/platform/clock"
	"lunas/shared/sandbox/telegramsim"
)

// tended is a server whose upkeep and schedule run only when told, and which alerts a chat.
type tended struct {
	Server
	t        *testing.T
	telegram telegramsim.Server
	read     int
}

func tend(t *testing.T) *tended {
	s := &tended{t: t}
	var err error
	s.Storage, err = Open(t.Context(), Location{Dir: t.TempDir()}, "", clock.System)
	must(t, err)
	t.Cleanup(func() { must(t, s.Storage.Close()) })
	s.Storage.disk.low = 0
	telegram := httptest.NewServer(&s.telegram)
	t.Cleanup(telegram.Close)
	var config app.Config
	config.Alerts.TelegramURL = telegram.URL
	s.App = app.New(s.Storage.Platform(), config)
	s.Handler, s.MaxConnections = s.App.Handler(), 100
	t.Cleanup(s.App.Queues.Consume(s.App.Consumers()...))
	s.call(201, "POST", "/api/alerts", `{"language": "en", "telegram": {"botToken": "1:a", "chatId": "1"}}`)
	return s
}

func (s *tended) call(want int, method, path, body string) string {
	s.t.Helper()
	request, reply := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+s.App.AdminKey)
	s.Handler.ServeHTTP(reply, request)
	if reply.Code != want {
		s.t.Fatalf("%s: got %d %s", path, reply.Code, reply.Body)
	}
	return reply.Body.String()
}

// wantTold runs two rounds of all the regular work, in which the chat must get one message.
func (s *tended) wantTold(words string) {
	s.t.Helper()
	for range 2 {
		_, _, _ = s.upkeep(s.t.Context()), s.slowUpkeep(s.t.Context()), s.App.Schedule(s.t.Context()) // they fail on a full disk
		for idle := false; !idle; time.Sleep(time.Millisecond) {
			idle, _ = s.App.Queues.Idle(s.t.Context(), "payment-jobs")
		}
	}
	messages := s.telegram.Messages()[s.read:]
	s.read += len(messages)
	if len(messages) != 1 || !strings.Contains(messages[0].Text, words) {
		s.t.Fatalf("got %q, want %q", messages, words)
	}
}

func TestAFullDiskIsToldThoughNothingCanBeStored(t *testing.T) {
	s := tend(t)
	s.call(200, "GET", "/ready", "")
	fill(t, s.Storage)
	s.call(503, "HEAD", "/ready", "")
	if status := s.call(200, "GET", "/api/status", ""); strings.Count(status, `"cannot_store"`) != 1 {
		t.Errorf("got %s", status)
	}
	s.wantTold("Problem: Lunas cannot store anything")
	makeRoom(t, s.Storage)
	s.wantTold("Mended: “Lunas cannot store")
	s.call(200, "GET", "/ready", "")
}

func TestALowDiskIsTold(t *testing.T) {
	s := tend(t)
	s.Storage.disk.low = 1 << 60
	s.wantTold("Problem: The disk has less than")
	s.Storage.disk.low = 0
	s.wantTold("Mended")
}

func TestAFailedBackupIsTold(t *testing.T) {
	s := tend(t)
	s.Daily = Daily{Dir: filepath.Join(t.TempDir(), "in-the-way"), Keep: 7}
	must(t, os.WriteFile(s.Daily.Dir, nil, 0o600))
	s.wantTold("Problem: Today's backup could not be made")
	must(t, os.Remove(s.Daily.Dir))
	s.wantTold("Mended")
}

func TestASecretThatGoesMissingIsToldBeforeTheNextStart(t *testing.T) {
	s := tend(t)
	now := clock.System()
	var err error
	s.Storage.Secret, err = new(installation).openSecret(t.Context(), s.Storage.at.Dir, "", func() time.Time { return now })
	must(t, err)
	now = now.Add(5 * time.Minute)
	must(t, os.Remove(filepath.Join(s.Storage.at.Dir, SecretFile)))
	s.wantTold("Do not restart.")
	must(t, WriteSecret(s.Storage.at.Dir, s.Storage.Secret.Text()))
	s.wantTold("Mended")
}

// listen returns a listener on loopback, and a function that serves on it until the test ends.
func listen(t *testing.T) (net.Listener, func(Server)) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return listener, func(s Server) {
		ctx, stop := context.WithCancel(t.Context())
		stopped := make(chan error)
		go func() { stopped <- s.Serve(ctx, listener) }()
		t.Cleanup(func() {
			stop()
			must(t, <-stopped)
		})
	}
}

func TestAtTheCapSilentConnectionsMakeRoomAndBusyOnesAreKept(t *testing.T) {
	s := tend(t).Server
	entered, release := make(chan bool), make(chan bool)
	s.MaxConnections, s.Handler = 3, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		entered <- true
		<-release
	})
	listener, serve := listen(t)
	serve(s)
	dial := func() net.Conn {
		connection, err := net.Dial("tcp", listener.Addr().String())
		must(t, err)
		must(t, connection.SetDeadline(time.Now().Add(8*time.Second)))
		t.Cleanup(func() { _ = connection.Close() })
		return connection
	}
	wantClosed := func(connection net.Conn) {
		t.Helper()
		if _, err := connection.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Fatalf("it was not closed: %v", err)
		}
	}

	var busy []net.Conn
	for _, silent := range []net.Conn{dial(), dial(), dial()} {
		connection := dial()
		fmt.Fprint(connection, "GET / HTTP/1.1\r\nHost: lunas\r\n\r\n")
		<-entered
		wantClosed(silent)
		busy = append(busy, connection)
	}
	wantClosed(dial())
	close(release)
	for _, connection := range busy {
		if line, err := bufio.NewReader(connection).ReadString('\n'); !strings.Contains(line, "200") {
			t.Errorf("got %q, %v", line, err)
		}
	}
}
