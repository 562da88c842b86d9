// Command deploy is the last step of `make deploy`. It hands the parameters to `sam deploy`, and then
// asks the stack whether it is ready. Its argument is dev or prod. PARAMETERS is read from the environment.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/cenkalti/backoff/v5"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: deploy ENV")
		os.Exit(2)
	}
	// A new stack is ready once its schedule has run, which may take two minutes.
	if err := deploy(context.Background(), os.Args[1], os.Getenv("PARAMETERS"), 3*time.Minute); err != nil {
		fmt.Fprintln(os.Stderr, "deploy:", err)
		os.Exit(1)
	}
}

func deploy(ctx context.Context, env, parameters string, readyWithin time.Duration) error {
	target, err := readStack(env)
	if err != nil {
		return err
	}
	known, err := templateParameters()
	if err != nil {
		return err
	}
	overrides, err := spellForSAM("DeployedAt="+time.Now().UTC().Format(time.RFC3339)+" "+parameters, known)
	if err != nil {
		return fmt.Errorf("PARAMETERS: %w", err)
	}
	sam := exec.CommandContext(ctx, "sam", "deploy", "--config-env", env, "--parameter-overrides", overrides)
	sam.Stdin, sam.Stdout, sam.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := sam.Run(); err != nil {
		return fmt.Errorf("sam deploy: %w", err)
	}

	url, err := target.url(ctx)
	if err != nil {
		return fmt.Errorf("the stack is deployed, but its address could not be read: %w", err)
	}
	fmt.Printf("Asking %s/ready\n", url)
	if err := awaitReady(ctx, url, readyWithin); err != nil {
		return fmt.Errorf("the stack is deployed, but not ready (%w). %s/console and GET /api/status say why; if they do not answer, read the stack's log", err, url)
	}
	fmt.Println("Lunas is ready.")
	return nil
}

// stack is where samconfig.toml deploys to.
type stack struct {
	Name    string `toml:"stack_name"`
	Region  string `toml:"region"`
	Profile string `toml:"profile"`
}

func readStack(env string) (stack, error) {
	var sections map[string]toml.Primitive
	file, err := toml.DecodeFile("samconfig.toml", &sections)
	if err != nil {
		return stack{}, err
	}
	if !file.IsDefined(env, "deploy", "parameters", "stack_name") {
		return stack{}, fmt.Errorf("samconfig.toml names no stack under [%s.deploy.parameters]", env)
	}
	var section struct{ Deploy struct{ Parameters stack } }
	err = file.PrimitiveDecode(sections[env], &section)
	return section.Deploy.Parameters, err
}

func (s stack) url(ctx context.Context) (string, error) {
	aws := exec.CommandContext(ctx, "aws", "cloudformation", "describe-stacks", "--stack-name", s.Name,
		"--query", "Stacks[0].Outputs[?OutputKey=='Url'].OutputValue", "--output", "text")
	if s.Region != "" {
		aws.Args = append(aws.Args, "--region", s.Region)
	}
	if s.Profile != "" {
		aws.Args = append(aws.Args, "--profile", s.Profile)
	}
	aws.Stderr = os.Stderr
	url, err := aws.Output()
	return strings.TrimSpace(string(url)), err
}

func awaitReady(ctx context.Context, url string, within time.Duration) error {
	client := http.Client{Timeout: 30 * time.Second}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/ready", nil)
	if err != nil {
		return err
	}
	_, err = backoff.Retry(ctx, func() (struct{}, error) {
		reply, err := client.Do(request)
		if err != nil {
			return struct{}{}, err
		}
		defer reply.Body.Close()
		if reply.StatusCode != http.StatusOK {
			return struct{}{}, errors.New(reply.Status)
		}
		return struct{}{}, nil
	}, backoff.WithBackOff(backoff.NewConstantBackOff(within/40)), backoff.WithMaxElapsedTime(within))
	return err
}
