package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lunas/shared/app/wiring"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/needs"
)

var (
	functionName = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	// SAM lets the gateway invoke a function on its path, with * for each parameter of this form.
	pathParameter = regexp.MustCompile(`{([a-zA-Z0-9_-]+|proxy\+)}`)
)

// check refuses declarations that would fail only on AWS.
func check(functions []wiring.Function) error {
	var faults []error
	for i, f := range functions {
		fault := func(what string) { faults = append(faults, fmt.Errorf("%s: %s", f.Name, what)) }
		if !functionName.MatchString(f.Name) {
			fault("a function's name is lower-case words with hyphens between them")
		}
		if i > 0 && functions[i-1].Name == f.Name {
			fault("two functions have this name")
		}
		if f.Needs.OffWithoutUpstream && (f.Queue == "" || f.Needs.AS400 == f.Needs.Numbers) {
			fault("OffWithoutUpstream is for a queue that needs one of AS400 and Numbers")
		}
		if f.Route == nil {
			continue
		}
		if strings.Contains(pathParameter.ReplaceAllString(f.Route.Path, "*"), "{") {
			fault("SAM does not recognise a parameter in its path")
		}
		if f.Needs.Table == needs.NoTable && !slices.Contains(f.Route.Allow, actor.Anyone) {
			fault("checking a key reads the table, so it needs at least needs.Read")
		}
	}
	return errors.Join(faults...)
}
