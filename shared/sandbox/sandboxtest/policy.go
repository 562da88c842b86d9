package sandboxtest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Permission is an IAM action on a resource. A queue goes by its name, such as
// writer.fifo, and anything else by its id in the template: Table, Table/index/index-a, Secret.
type Permission struct{ Action, Resource string }

func (p Permission) String() string { return p.Action + " on " + p.Resource }

// May reports whether the function's policies allow it.
func (f Function) May(asked Permission) bool {
	return slices.ContainsFunc(f.grants, func(granted Permission) bool {
		covered, _ := path.Match(granted.Resource, asked.Resource)
		return covered && granted.Action == asked.Action
	})
}

type statement struct {
	Effect    string    `yaml:"Effect"`
	Actions   oneOrMore `yaml:"Action"`
	Resources oneOrMore `yaml:"Resource"`
}

type oneOrMore []string

func (list *oneOrMore) UnmarshalYAML(node *yaml.Node) error {
	node = asTested(node)
	if node.Kind == yaml.ScalarNode {
		*list = oneOrMore{node.Value}
		return nil
	}
	return node.Decode((*[]string)(list))
}

// withoutArn turns Table.Arn into Table, and ${Table.Arn}/index/* into Table/index/*.
var withoutArn = strings.NewReplacer("${", "", ".Arn", "", "}", "")

// grants works out what a function's role allows, but for the policies that AWS manages.
func (t Template) grants(function Properties) (grants []Permission) {
	role := t.Resources[withoutArn.Replace(function.Role)].Properties
	policies := slices.Clone(role.Policies)
	for _, managed := range role.ManagedPolicyArns {
		policies = append(policies, t.Resources[asTested(&managed).Value].Properties)
	}
	for _, policy := range policies {
		for _, s := range policy.PolicyDocument.Statement {
			if s.Effect == "Allow" {
				grants = append(grants, t.permissionsIn(s)...)
			}
		}
	}
	return grants
}

func (t Template) permissionsIn(s statement) (permissions []Permission) {
	for _, resource := range s.Resources {
		name := cmp.Or(string(t.Queue(resource)), withoutArn.Replace(resource))
		for _, action := range s.Actions {
			permissions = append(permissions, Permission{action, name})
		}
	}
	return permissions
}
