package main

import (
	"encoding/json"
	"errors"
	"os"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
)

// exitStatus ends a command that has already said what happened.
type exitStatus int

const (
	exitFailed exitStatus = 1
	exitUnpaid exitStatus = 3
)

func (exitStatus) Error() string { return "the command failed" }

// output is the flag of a command whose result a program may read.
type output struct {
	JSON bool `name:"json" help:"Print JSON, also for an error."`
}

func failureOf(err error) *httpapi.Error {
	if answer, answered := errors.AsType[*httpapi.Error](err); answered {
		return answer
	}
	if r, rejected := errors.AsType[*reject.Error](err); rejected {
		return &httpapi.Error{Code: string(r.Code), Message: r.Message, Field: r.Field, Reason: r.Reason, Values: r.Values}
	}
	return &httpapi.Error{Code: "UNAVAILABLE", Message: err.Error()}
}

// failed reports an error as the API would, {code, message}, if JSON was asked for.
func (o output) failed(err error) error {
	failure := failureOf(err)
	if o.JSON {
		return errors.Join(printJSON(failure), exitFailed)
	}
	return errors.New(failure.Message)
}

func printJSON[T any](value T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
