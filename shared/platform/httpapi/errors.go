package httpapi

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"lunas/shared/platform/reject"
)

// Error is a rejection as the caller sees it. Any other error is logged, and shown as UNAVAILABLE.
type Error struct {
	Status  int               `json:"-"`
	Code    string            `json:"code" example:"INVALID" doc:"The kind of error."`
	Message string            `json:"message" doc:"Names the cause and the field, in English."`
	Field   string            `json:"field,omitempty" doc:"The field of the request that is at fault."`
	Reason  string            `json:"reason,omitempty" doc:"Tells apart the causes that share a code."`
	Values  map[string]string `json:"values,omitempty" doc:"The figures and names that the message holds."`
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// GetStatus implements huma.StatusError.
func (e *Error) GetStatus() int { return e.Status }

// Rejects gives codes their statuses.
type Rejects map[reject.Code]int

// sharedRejects hold for every route.
var sharedRejects = Rejects{
	reject.Invalid:         http.StatusUnprocessableEntity,
	reject.Unauthorized:    http.StatusUnauthorized,
	reject.Forbidden:       http.StatusForbidden,
	reject.NotFound:        http.StatusNotFound,
	reject.TooLarge:        http.StatusRequestEntityTooLarge,
	reject.ReferenceReused: http.StatusUnprocessableEntity,
	reject.LimitReached:    http.StatusTooManyRequests,
	reject.Unavailable:     http.StatusServiceUnavailable,
}

func (op Operation) statusOf(ctx context.Context, code reject.Code) int {
	if status, declared := op.Rejects[code]; declared {
		return status
	}
	if status, shared := sharedRejects[code]; shared {
		return status
	}
	slog.ErrorContext(ctx, "the route does not declare a code in its Rejects", "route", op.Name, "code", code)
	return http.StatusInternalServerError
}

// shown returns what the caller is told of an error.
func shown(ctx context.Context, op Operation, err error) *Error {
	if ready, ok := errors.AsType[*Error](err); ok {
		return ready
	}
	rejection, rejected := errors.AsType[*reject.Error](err)
	if !rejected {
		slog.ErrorContext(ctx, "request failed", "route", op.Name, "error", err)
		if op.Unfinished != nil {
			return op.Unfinished
		}
		rejection = errUnfinished
	}
	return withStatus(op.statusOf(ctx, rejection.Code), rejection)
}

func withStatus(status int, r *reject.Error) *Error {
	return &Error{Status: status, Code: string(r.Code), Message: r.Message, Field: r.Field, Reason: r.Reason, Values: r.Values}
}

var errUnfinished = reject.Unavailable.Because("unfinished", "Lunas could not finish the request; send it again")
