package httpapi

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"lunas/shared/platform/reject"
)

// Error is a refusal that is shown to the caller. Any other error is logged, and shown as UNAVAILABLE.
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

// Refuse returns an error with a domain's own code.
func Refuse(status int, code, format string, args ...any) *Error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid refuses input. Start the message with the field's name.
func Invalid(format string, args ...any) *Error {
	return Refuse(http.StatusUnprocessableEntity, "INVALID", format, args...)
}

// Unauthorized refuses a key or token.
func Unauthorized(message string) *Error {
	return Refuse(http.StatusUnauthorized, "UNAUTHORIZED", "%s", message)
}

// Forbidden refuses a known caller.
func Forbidden(format string, args ...any) *Error {
	return Refuse(http.StatusForbidden, "FORBIDDEN", format, args...)
}

// NotFound says that there is no such object, or none that the caller may see.
func NotFound(kind, id string) *Error {
	return Refuse(http.StatusNotFound, "NOT_FOUND", "there is no %s %.80q", kind, id)
}

// Conflict refuses an act that the object's state does not allow.
func Conflict(code, format string, args ...any) *Error {
	return Refuse(http.StatusConflict, code, format, args...)
}

// LimitReached refuses a request that would go over a limit. Name the limit.
func LimitReached(format string, args ...any) *Error {
	return Refuse(http.StatusTooManyRequests, "LIMIT_REACHED", format, args...)
}

// Unavailable refuses a request that may be sent again unchanged.
func Unavailable(format string, args ...any) *Error {
	return Refuse(http.StatusServiceUnavailable, "UNAVAILABLE", format, args...)
}

// ReferenceReused refuses a reference that was first sent with other content.
func ReferenceReused(reference string) *Error {
	return Refuse(http.StatusUnprocessableEntity, "REFERENCE_REUSED",
		"reference %q was already used with other content; a new request takes a new reference", reference)
}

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
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	if rejection, ok := errors.AsType[*reject.Error](err); ok {
		return &Error{
			Status: op.statusOf(ctx, rejection.Code), Code: string(rejection.Code), Message: rejection.Message,
			Field: rejection.Field, Reason: rejection.Reason, Values: rejection.Values,
		}
	}
	slog.ErrorContext(ctx, "request failed", "route", op.Name, "error", err)
	if op.Unfinished != nil {
		return op.Unfinished
	}
	return Unavailable("Lunas could not finish the request; send it again")
}

// huma builds its own errors, such as those of validation, through a global.
func init() {
	huma.NewError = fromHuma
	huma.DefaultArrayNullable = false
	huma.ValidateStrictCasing = true // or AMOUNT would be decoded where amount was checked
}

func fromHuma(status int, message string, causes ...error) huma.StatusError {
	const maxCauses = 5
	var described []string
	for _, cause := range causes[:min(len(causes), maxCauses)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			// The value is left out, because it may be a credential.
			field := strings.TrimPrefix(strings.TrimPrefix(detail.Location, "body."), "query.")
			described = append(described, fmt.Sprintf("%.100s: %.500s", field, detail.Message))
		}
	}
	if len(described) > 0 {
		message = strings.Join(described, "; ")
	}
	switch status {
	case http.StatusRequestEntityTooLarge:
		return Refuse(status, "TOO_LARGE", "%s", message)
	case http.StatusUnprocessableEntity:
		return Invalid("%s", message)
	default:
		return Refuse(http.StatusBadRequest, "INVALID", "%s", message)
	}
}
