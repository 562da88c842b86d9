// Package httpapi turns a route, declared once, into a Lambda, a handler of the
// local server and a part of the OpenAPI document.
package httpapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/panics"
)

// Limits on request bodies.
const (
	MaxJSONBytes = 256 << 10
	MaxFileBytes = 4 << 20
)

// Operation describes a route.
type Operation struct {
	Name         string // also the name of its Lambda and of its file in events/
	Method, Path string
	Allow        []actor.Role // who may call it besides an admin; never empty
	Confines     Confinement  // without it, a key that is confined may not call the route
	Summary      string
	Description  string
	Statuses     []int   // of success, the usual one first; 200 or 204 if empty
	Rejects      Rejects // the codes that are particular to the route
	MaxBodyBytes int64   // MaxJSONBytes if zero
	Produces     string  // the media type of a File
	// TakesForm lets a body whose fields are all text come as a form too.
	TakesForm bool
	// Unfinished, if set, replaces UNAVAILABLE as the answer when Lunas itself fails, even at checking the key.
	Unfinished *Error
	// AdmitsExpired lets in a customer whose token has lately expired. The handler must heed the actor's ExpiredAt.
	AdmitsExpired bool
	// AnswersHead has the gateway send a GET route's Lambda HEAD requests too, as monitors make them.
	AnswersHead bool
	Needs       needs.Needs
}

// Route is an operation with its handler.
type Route struct {
	Operation
	register func(huma.API, huma.Operation)
}

// NewRoute binds a handler to an operation. I and O are huma's input and output structs.
func NewRoute[I, O any](op Operation, handle func(context.Context, *I) (*O, error)) Route {
	if len(op.Allow) == 0 {
		panic("route " + op.Name + " does not say who may call it")
	}
	return Route{op, func(api huma.API, described huma.Operation) {
		huma.Register(api, described, func(ctx context.Context, input *I) (*O, error) {
			var output *O
			err := panics.AsError(func() (err error) {
				output, err = handle(ctx, input)
				return err
			})
			if errors.Is(err, http.ErrAbortHandler) {
				panic(http.ErrAbortHandler) // which is no fault, but net/http's way to drop the connection
			}
			if err != nil {
				return nil, shown(ctx, op, err)
			}
			if reply, ok := any(output).(interface{ id() string }); ok {
				About(ctx, reply.id())
			}
			return output, nil
		})
	}}
}

// ByID is the input of a route that takes nothing but an id in its path.
type ByID struct {
	ID string `path:"id" doc:"The id of what the path names."`
}

// Reply is a JSON answer.
type Reply[T any] struct {
	Status   int
	Replayed string `header:"Idempotent-Replayed" doc:"true if the reference had been seen before."`
	Body     T
}

func (r *Reply[T]) id() string {
	if body := reflect.ValueOf(r.Body); body.Kind() == reflect.Struct {
		if id := body.FieldByName("ID"); id.Kind() == reflect.String {
			return id.String()
		}
	}
	return ""
}

// File is an answer that is sent as it is. The operation says what it Produces.
type File struct {
	ContentType string `header:"Content-Type" hidden:"true"`
	Body        []byte
}

// Answer replies with a status.
func Answer[T any](status int, body T) *Reply[T] { return &Reply[T]{Status: status, Body: body} }

// OK replies with 200.
func OK[T any](body T) *Reply[T] { return Answer(http.StatusOK, body) }

// Created replies with 201, or as Replayed does if an earlier request made the object.
func Created[T any](body T, repeat bool) *Reply[T] {
	if repeat {
		return Replayed(body)
	}
	return Answer(http.StatusCreated, body)
}

// Replayed answers a repeated reference.
func Replayed[T any](body T) *Reply[T] {
	return &Reply[T]{Status: http.StatusOK, Replayed: "true", Body: body}
}

// IsPage reports whether people open the route in a browser.
func (op Operation) IsPage() bool { return op.Method == http.MethodGet && op.Produces == "text/html" }

func (op Operation) public() bool { return slices.Contains(op.Allow, actor.Anyone) }

// add registers the route and completes its description.
func (r Route) add(api huma.API, guard func(huma.Context, func(huma.Context))) {
	described := huma.Operation{
		OperationID:     r.Name,
		Method:          r.Method,
		Path:            r.Path,
		Summary:         r.Summary,
		Description:     r.Description,
		Tags:            []string{r.tag()},
		MaxBodyBytes:    cmp.Or(r.MaxBodyBytes, MaxJSONBytes),
		BodyReadTimeout: time.Minute,               // huma's 5 s are too few for a file on a slow line
		Security:        []map[string][]string{{}}, // none is needed
		Middlewares:     huma.Middlewares{guard},
		Responses:       map[string]*huma.Response{},
	}
	if len(r.Statuses) > 0 {
		described.DefaultStatus = r.Statuses[0]
	}
	if r.Produces != "" {
		described.Responses[strconv.Itoa(cmp.Or(described.DefaultStatus, http.StatusOK))] = &huma.Response{Description: "OK", Content: map[string]*huma.MediaType{r.Produces: {Schema: &huma.Schema{}}}}
	}
	if !r.public() {
		described.RejectUnknownQueryParameters = true // a page's link may gain any, as from an advertiser
		described.Security = []map[string][]string{{"key": {}}}
		described.Description = strings.TrimSpace(fmt.Sprintf("%s\n\nRoles: %s. %s", r.Description, r.roles(), r.Confines.describe()))
	}
	r.register(api, described)

	// huma describes one success, and Lunas may have several.
	for _, status := range r.Statuses {
		response := *described.Responses[strconv.Itoa(r.Statuses[0])]
		response.Description = http.StatusText(status)
		described.Responses[strconv.Itoa(status)] = &response
	}
}

// tag groups routes by the first part of their path after /api, and those outside it together.
func (op Operation) tag() string {
	tag, _, _ := strings.Cut(strings.TrimPrefix(op.Path, "/api")[1:], "/")
	if op.public() && tag != "pay" {
		return "site"
	}
	return tag
}

func (op Operation) roles() string {
	names := []string{string(actor.Admin)}
	for _, role := range op.Allow {
		if role != actor.Admin {
			names = append(names, string(role))
		}
	}
	return strings.Join(names, ", ")
}
