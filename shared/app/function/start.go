// Package function starts one Lambda on AWS.
package function

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"runtime/debug"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/caarlos0/env/v11"

	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/queue/sqs"
	"lunas/shared/platform/table/dynamo"
)

// Start wires the parts, and serves the function with that name until Lambda ends the process.
func Start(name string, parts ...wiring.Part) {
	slog.SetDefault(Logger(os.Stdout, os.Getenv("LUNAS_STACK"), name))
	if megabytes := int64(lambdacontext.MemoryLimitInMB); megabytes > 0 {
		debug.SetMemoryLimit(megabytes << 20 * 3 / 4) // collect garbage rather than be killed for it
	}
	handler, err := wire(name, parts)
	if err != nil {
		slog.Error("cannot start", "error", err)
		os.Exit(1)
	}
	lambda.Start(handler)
}

func wire(name string, parts []wiring.Part) (lambda.Handler, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Second) // Lambda allows 10 s to start
	defer cancel()
	awsConfig, variables := awsFromEnvironment(), env.ToMap(os.Environ())
	held, err := fetchSecrets(ctx, secretsmanager.NewFromConfig(awsConfig), variables)
	if err != nil {
		return nil, err
	}
	maps.Copy(variables, held.settings)
	source := wiring.Variables(variables)
	var at stack
	if err := source(&at); err != nil {
		return nil, err
	}
	p := platform.New(dynamo.New(awsConfig, at.Table), sqs.New(awsConfig, at.QueueURLPrefix), clock.System, held.main)
	p.Tokens = held.tokens
	handler, err := wiring.New(p, source, parts...).Function(name)
	return refreshing{handler, held}, err
}
