package function

import (
	"context"
	"io"
	"log/slog"

	"github.com/aws/aws-lambda-go/lambdacontext"

	"lunas/shared/platform/metrics"
)

// Logger writes JSON lines that say where they come from, since all functions share one log group.
func Logger(to io.Writer, stack, function string) *slog.Logger {
	return slog.New(withRequestID{slog.NewJSONHandler(to, nil).WithAttrs([]slog.Attr{
		slog.String(metrics.Dimension, stack), slog.String("function", function),
	})})
}

type withRequestID struct{ slog.Handler }

func (h withRequestID) Handle(ctx context.Context, record slog.Record) error {
	if invocation, ok := lambdacontext.FromContext(ctx); ok {
		record.AddAttrs(slog.String("requestId", invocation.AwsRequestID))
	}
	return h.Handler.Handle(ctx, record)
}
