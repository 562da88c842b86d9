package app_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"image/png"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"lunas/shared/app/local"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/queue"
	"lunas/shared/sandbox/sandboxtest"
)

func invoke[Answer any](l *sandboxtest.Lunas, name string, event any) (answer Answer) {
	l.T.Helper()
	payload, _ := json.Marshal(event)
	payload, err := l.Alone(name).Invoke(l.T.Context(), payload)
	if err != nil {
		l.T.Fatal(err)
	}
	if err := json.Unmarshal(payload, &answer); err != nil {
		l.T.Fatal(err)
	}
	return answer
}

func TestALambdaTakesAndGivesBase64AndLinksToItsOwnDomain(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	l.RunSchedule()
	request := func(method, path, body string) J {
		return J{
			"rawPath": path, "headers": J{"Authorization": "Bearer " + l.Key}, "body": []byte(body), "isBase64Encoded": true,
			"requestContext": J{"domainName": "abc.example", "http": J{"method": method}},
		}
	}
	created := invoke[events.APIGatewayV2HTTPResponse](l, "create-payment", request("POST", "/api/payments", `{"scopeId": "scp_demo", "amount": 5000, "reference": "é"}`))
	var payment struct{ QRURL string }
	_ = json.Unmarshal([]byte(created.Body), &payment)
	path, onDomain := strings.CutPrefix(payment.QRURL, "https://abc.example")
	if created.StatusCode != 201 || !onDomain {
		t.Fatalf("got %+v", created)
	}

	drawn := invoke[events.APIGatewayV2HTTPResponse](l, "get-checkout-qr", request("GET", path, ""))
	picture, _ := base64.StdEncoding.DecodeString(drawn.Body)
	if _, err := png.Decode(bytes.NewReader(picture)); err != nil || !drawn.IsBase64Encoded || drawn.Headers["Content-Type"] != "image/png" {
		t.Errorf("got %+v: %v", drawn, err)
	}
}

func TestAFailedMessageHoldsBackOnlyTheRestOfItsGroup(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	message := func(id, group, body string) events.SQSMessage {
		return events.SQSMessage{MessageId: id, Body: body, Attributes: map[string]string{"MessageGroupId": group}}
	}
	const harmless = `{"scopeId": "scp_demo", "issue": "pay_none"}`
	answer := invoke[events.SQSEventResponse](l, "writer", events.SQSEvent{Records: []events.SQSMessage{
		message("1", "a", harmless), message("2", "a", "{"), message("3", "b", harmless), message("4", "a", harmless),
	}})
	if failed := answer.BatchItemFailures; len(failed) != 2 || failed[0].ItemIdentifier != "2" || failed[1].ItemIdentifier != "4" {
		t.Errorf("got the failures %v, want 2 and 4", failed)
	}
}

// releases notes the messages that are offered again.
type releases struct {
	queue.Engine
	receipts []string
}

func (r *releases) Release(ctx context.Context, _ queue.Name, receipt string, _ time.Duration) error {
	if ctx.Err() == nil {
		r.receipts = append(r.receipts, receipt)
	}
	return ctx.Err()
}

func TestAConsumerThatRunsOutOfTimeFreesItsGroupBeforeLambdaKillsIt(t *testing.T) {
	var released releases
	l := sandboxtest.Start(t, sandboxtest.Options{Storage: func(s *local.Storage) { released.Engine, s.Queue = s.Queue, &released }})
	module := platform.Module{Consumers: []queue.Consumer{{Queue: "stuck.fifo", Handle: func(ctx context.Context, _ []byte) error {
		<-ctx.Done()
		return ctx.Err()
	}}}}
	stuck := wiring.New(l.Storage.Platform(), wiring.Variables(map[string]string{}), func(*wiring.Wiring) platform.Module { return module })
	handler, err := stuck.Function("stuck")
	if err != nil {
		t.Fatal(err)
	}
	untilKilled, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	answer, err := handler.Invoke(untilKilled, []byte(`{"Records": [{"messageId": "1", "receiptHandle": "r"}]}`))
	if err != nil || untilKilled.Err() != nil || !bytes.Contains(answer, []byte(`"1"`)) || len(released.receipts) != 1 {
		t.Errorf("got %s, %v; killed: %v; released: %v", answer, err, untilKilled.Err(), released.receipts)
	}
}

func TestAPanicFailsOnlyItsOwnMessageRequestOrTask(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	var laterTaskRan bool
	faulty := wiring.New(l.Storage.Platform(), wiring.Variables(map[string]string{}), func(*wiring.Wiring) platform.Module {
		return platform.Module{
			Consumers: []queue.Consumer{{Queue: "faulty", Handle: func(_ context.Context, body []byte) error {
				_ = body[0]
				return nil
			}}},
			Routes: []httpapi.Route{httpapi.NewRoute(
				httpapi.Operation{Name: "get-fault", Method: "GET", Path: "/fault", Allow: []actor.Role{actor.Anyone}},
				func(context.Context, *struct{}) (*struct{}, error) { panic("a fault") },
			)},
			EveryMinute: []func(context.Context) error{
				func(context.Context) error { panic("a fault") },
				func(context.Context) error { laterTaskRan = true; return nil },
			},
		}
	})

	batch := events.SQSEvent{Records: []events.SQSMessage{{MessageId: "empty"}, {MessageId: "good", Body: "{}"}}}
	answer, err := faulty.Queues.Lambda(faulty.Consumers()[0])(t.Context(), batch)
	if failed := answer.BatchItemFailures; err != nil || len(failed) != 1 || failed[0].ItemIdentifier != "empty" {
		t.Errorf("got the failures %v, %v", failed, err)
	}
	reply := httptest.NewRecorder()
	faulty.Handler().ServeHTTP(reply, httptest.NewRequest("GET", "/fault", nil))
	if reply.Code != 503 || strings.Contains(reply.Body.String(), "a fault") {
		t.Errorf("got %d %s", reply.Code, reply.Body)
	}
	if err := faulty.Schedule(t.Context()); err == nil || !laterTaskRan {
		t.Errorf("the schedule returned %v; its later task ran: %t", err, laterTaskRan)
	}
}

func TestAFunctionWithNoSecretKnowsTheFirstAdminKeyAndTurnsCustomersAway(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	l.Post("/api/accounts", J{"id": "sari"}).Want(201)
	token := l.Post("/api/accounts/sari/token", nil).Text("token")
	l.RunSchedule()
	for _, tt := range []struct {
		function, path, key string
		want                int
	}{
		{"list-scopes", "/api/scopes", l.Key, 200},
		{"list-scopes", "/api/scopes", "lunas_guessed", 401},
		{"list-scopes", "/api/scopes", token, 403},
		{"get-account", "/api/accounts/sari", token, 200},
	} {
		event := J{"rawPath": tt.path, "headers": J{"authorization": "Bearer " + tt.key}, "requestContext": J{"http": J{"method": "GET"}}}
		if got := invoke[events.APIGatewayV2HTTPResponse](l, tt.function, event); got.StatusCode != tt.want {
			t.Errorf("%s with %.16s: got %d %s", tt.function, tt.key, got.StatusCode, got.Body)
		}
	}
}
