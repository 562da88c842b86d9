package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"strings"
	"text/template"
	"time"

	"lunas/shared/app/wiring"
	"lunas/shared/platform/needs"
)

// marker ends the part of template.yaml that is written by hand.
const marker = "  # make generate writes all that follows, from the declarations in the code. Do not edit it.\n"

//go:embed resources.yaml.tmpl
var resourcesText string

var resources = template.Must(template.New("resources").Parse(resourcesText))

// completeTemplate replaces whatever follows the marker, a merge's conflicts included.
func completeTemplate(present []byte, functions []wiring.Function) ([]byte, error) {
	byHand, _, found := bytes.Cut(present, []byte(marker))
	if !found {
		return nil, fmt.Errorf("template.yaml has lost the line %q", marker)
	}
	var stack struct {
		Functions, Consumers []resource
		Roles                map[string]resource // by id, one of the functions that have it
	}
	stack.Roles = map[string]resource{}
	for _, f := range functions {
		r := resource{f}
		stack.Functions, stack.Roles[r.Role()] = append(stack.Functions, r), r
		if f.Queue != "" {
			stack.Consumers = append(stack.Consumers, r)
		}
	}
	whole := bytes.NewBufferString(string(byHand) + marker)
	err := resources.Execute(whole, stack)
	return whole.Bytes(), err
}

// resource is a function as resources.yaml.tmpl sees it.
type resource struct{ wiring.Function }

// ID is the logical id: CreatePayment for create-payment.
func (r resource) ID() string {
	var id strings.Builder
	for word := range strings.SplitSeq(r.Name, "-") {
		id.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return id.String()
}

func (r resource) Reads() bool  { return r.Needs.Table >= needs.Read }
func (r resource) Writes() bool { return r.Needs.Table >= needs.Write }

func (r resource) Seconds() int { return int(r.Timeout() / time.Second) }

// HiddenSeconds is the visibility timeout that AWS advises.
func (r resource) HiddenSeconds() int { return 6 * r.Seconds() }

// Role is the id of the function's role. It spells out the permissions, so functions
// with equal ones share it. A consumer has its own, since no other may read its queue.
func (r resource) Role() string {
	if r.Queue != "" {
		return "RoleOf" + r.ID()
	}
	id := map[needs.Access]string{needs.NoTable: "RoleWithNoTable", needs.Read: "RoleToRead", needs.Write: "RoleToWrite"}[r.Needs.Table]
	for _, extra := range []struct {
		name  string
		given bool
	}{{"Secret", r.Needs.Secret}, {"Tokens", r.Needs.Tokens}, {"As400", r.Needs.AS400}, {"Numbers", r.Needs.Numbers}} {
		if extra.given {
			id += "And" + extra.name
		}
	}
	return id
}
