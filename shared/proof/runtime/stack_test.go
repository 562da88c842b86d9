package runtime

import (
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"strconv"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"lunas/shared/app"
	"lunas/shared/app/local"
	"lunas/shared/platform/awstest"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/ids"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
)

const region = "ap-southeast-3"

// stack is template.yaml, deployed on an emulated AWS with the simulators for upstreams.
type stack struct {
	t         testing.TB
	template  sandboxtest.Template
	functions map[string]sandboxtest.Function
	values    map[string]string // of parameters and of references to resources
	iam       *iam
	endpoint  string

	sandbox *sandbox.Sandbox
	storage *local.Storage
	// app seeds the table and serves the sandbox's routes. It does none of the functions' work.
	app *app.App
}

func deploy(t testing.TB) *stack {
	t.Helper()
	if os.Getenv(emulatorVariable) == "" {
		t.Skip("this needs the built functions: run make test-runtime")
	}
	s := &stack{t: t}
	s.template, s.functions = readTemplate(t)

	var err error
	dir, name, secret := t.TempDir(), awstest.Name(t), ids.Random(20)+ids.Random(20)
	s.sandbox, err = sandbox.Open(t.Context(), dir, clock.System)
	must(t, err)
	t.Cleanup(func() { must(t, s.sandbox.Close()) })
	s.storage, err = local.Open(t.Context(), local.Location{Dir: dir, AWSEndpoint: awstest.Endpoint(t), AWSName: name, Sandbox: true}, secret, clock.System)
	must(t, err)
	var upstreams app.Config
	s.sandbox.Configure(&upstreams)
	s.app = app.New(s.storage.Platform(), upstreams)
	must(t, s.sandbox.Seed(t.Context(), s.app))
	must(t, s.app.Keys.PublishFirst(t.Context())) // as the schedule does in a stack's first minute

	s.values = map[string]string{
		"AWS::Region": region, "AWS::URLSuffix": "invalid", "AWS::AccountId": "000000000000", "AWS::StackName": name, "Table": name,
		"CorsOrigins":  "https://shop.example",
		"GoPayFeedUrl": upstreams.GoPay.FeedURL, "GoPayAccountUrl": upstreams.GoPay.AccountURL, "ShopeeFeedUrl": upstreams.Shopee.FeedURL,
		"As400Url": upstreams.AS400.URL, "As400User": upstreams.AS400.User, "As400Password": upstreams.AS400.Password,
		"NumbersUrl": upstreams.Numbers.URL, "NumbersKey": upstreams.Numbers.Key, "TelegramUrl": upstreams.Alerts.TelegramURL,
		"MidtransUrl": upstreams.Acquirers.MidtransURL,
	}
	s.createSecret("Secret", secret)
	s.createSecret("TokenSecret", ids.Random(20)+ids.Random(20))
	for _, id := range []string{"As400PasswordSecret", "NumbersKeySecret"} {
		text, err := s.template.Resolve(s.template.Resources[id].Properties.SecretString, s.values)
		must(t, err)
		s.createSecret(id, text)
	}

	s.iam = newIAM(s)
	server := httptest.NewServer(s.iam)
	t.Cleanup(server.Close)
	s.endpoint = server.URL
	return s
}

func readTemplate(t testing.TB) (sandboxtest.Template, map[string]sandboxtest.Function) {
	template, err := sandboxtest.ReadTemplate()
	must(t, err)
	functions, err := sandboxtest.Functions()
	must(t, err)
	return template, functions
}

func (s *stack) createSecret(id, text string) {
	created, err := secretsmanager.NewFromConfig(awstest.Config(s.t)).CreateSecret(s.t.Context(),
		&secretsmanager.CreateSecretInput{Name: new(s.values["AWS::StackName"] + id), SecretString: &text})
	must(s.t, err)
	s.values[id] = *created.ARN
}

// environment is the function's variables from the template, and those that Lambda sets.
func (s *stack) environment(name string) map[string]string {
	function, variables := s.functions[name], map[string]string{}
	for variable, value := range function.Variables {
		var err error
		variables[variable], err = s.template.Resolve(value, s.values)
		must(s.t, err)
	}
	maps.Copy(variables, map[string]string{
		"AWS_REGION": region, "AWS_DEFAULT_REGION": region, "TZ": ":UTC", "LANG": "en_US.UTF-8",
		"AWS_ACCESS_KEY_ID": name, "AWS_SECRET_ACCESS_KEY": "test", "AWS_SESSION_TOKEN": "test", // the key's id tells iam who calls
		"AWS_LAMBDA_FUNCTION_NAME":        name,
		"AWS_LAMBDA_FUNCTION_MEMORY_SIZE": strconv.Itoa(function.MemoryMB),
		"AWS_LAMBDA_FUNCTION_TIMEOUT":     fmt.Sprint(function.Timeout.Seconds()),
		// These two are not Lambda's. They keep the SDK on this machine.
		"AWS_ENDPOINT_URL": s.endpoint, "AWS_EC2_METADATA_DISABLED": "true",
	})
	must(s.t, onlySimulators(variables))
	return variables
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
