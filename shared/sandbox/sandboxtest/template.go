package sandboxtest

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"lunas/shared/platform/queue"
)

// Root is the repository's top directory: the nearest one above the test's package that holds go.mod.
var Root = sync.OnceValue(func() string {
	for dir := packageDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	panic("there is no go.mod above " + packageDir)
})

// packageDir is read at the start, before any test can change directory.
var packageDir, _ = os.Getwd()

// Template is template.yaml, as far as tests need it.
type Template struct {
	Parameters map[string]struct {
		Default string `yaml:"Default"`
	} `yaml:"Parameters"`
	Globals struct {
		Function Properties `yaml:"Function"`
	} `yaml:"Globals"`
	Resources map[string]struct {
		Type       string     `yaml:"Type"`
		Condition  string     `yaml:"Condition"`
		Properties Properties `yaml:"Properties"`
	} `yaml:"Resources"`
}

// Properties are those of every kind of resource together.
type Properties struct {
	CodeURI     string `yaml:"CodeUri"`
	Timeout     int    `yaml:"Timeout"`
	MemorySize  int    `yaml:"MemorySize"`
	Environment struct {
		Variables map[string]yaml.Node `yaml:"Variables"`
	} `yaml:"Environment"`
	VpcConfig         yaml.Node `yaml:"VpcConfig"`
	EventInvokeConfig yaml.Node `yaml:"EventInvokeConfig"`
	Role              string    `yaml:"Role"`
	Events            map[string]struct {
		Type       string `yaml:"Type"`
		Properties struct {
			Method    string    `yaml:"Method"`
			Path      string    `yaml:"Path"`
			Queue     string    `yaml:"Queue"`
			Responses []string  `yaml:"FunctionResponseTypes"`
			Enabled   yaml.Node `yaml:"Enabled"`
		} `yaml:"Properties"`
	} `yaml:"Events"`

	QueueName         string `yaml:"QueueName"`
	VisibilityTimeout int    `yaml:"VisibilityTimeout"`

	SecretString yaml.Node `yaml:"SecretString"`

	Metrics []yaml.Node `yaml:"Metrics"`

	ManagedPolicyArns []yaml.Node  `yaml:"ManagedPolicyArns"`
	Policies          []Properties `yaml:"Policies"`
	PolicyDocument    struct {
		Statement []statement `yaml:"Statement"`
	} `yaml:"PolicyDocument"`
}

// Function is what template.yaml says of one Lambda, with the globals applied.
type Function struct {
	// Trigger is "GET /path", "queue NAME" or "schedule".
	Trigger   string
	Timeout   time.Duration
	MemoryMB  int
	Variables map[string]yaml.Node // for Template.Resolve

	grants []Permission
}

// ReadTemplate reads template.yaml, once.
var ReadTemplate = sync.OnceValues(func() (template Template, err error) {
	text, err := os.ReadFile(filepath.Join(Root(), "template.yaml"))
	if err == nil {
		err = yaml.Unmarshal(text, &template)
	}
	return template, err
})

// Functions returns the template's functions by name.
var Functions = sync.OnceValues(func() (map[string]Function, error) {
	template, err := ReadTemplate()
	functions, globals := map[string]Function{}, template.Globals.Function
	for _, resource := range template.Resources {
		if own := resource.Properties; resource.Type == "AWS::Serverless::Function" {
			variables := maps.Clone(globals.Environment.Variables)
			maps.Copy(variables, own.Environment.Variables)
			functions[path.Base(own.CodeURI)] = Function{
				Trigger:   template.trigger(own),
				Timeout:   time.Duration(cmp.Or(own.Timeout, globals.Timeout)) * time.Second,
				MemoryMB:  cmp.Or(own.MemorySize, globals.MemorySize),
				Variables: variables,
				grants:    template.grants(own),
			}
		}
	}
	return functions, err
})

// Resolve works out a text, a !Ref or a !Sub. Parameters that values does not name have their defaults.
func (t Template) Resolve(node yaml.Node, values map[string]string) (text string, err error) {
	lookUp := func(name string) string {
		if value, given := values[name]; given {
			return value
		}
		parameter, known := t.Parameters[name]
		if !known {
			err = fmt.Errorf("template.yaml, line %d: no value for %s", node.Line, name)
		}
		return parameter.Default
	}
	switch node := asTested(&node); {
	case node.Tag == "!Ref":
		text = lookUp(node.Value)
	case node.Tag == "!Sub" && node.Kind == yaml.ScalarNode:
		text = os.Expand(node.Value, lookUp)
	case node.Tag == "!!str" || node.Tag == "!!int":
		text = node.Value
	default:
		err = fmt.Errorf("template.yaml, line %d: tests cannot work out a %s", node.Line, node.Tag)
	}
	return text, err
}

// asTested takes the branch of an !If for a stack that has its upstreams, and no other option.
func asTested(node *yaml.Node) *yaml.Node {
	switch {
	case node.Tag != "!If":
		return node
	case node.Content[0].Value == "HasAs400Password", node.Content[0].Value == "HasNumbersKey":
		return node.Content[1]
	default:
		return node.Content[2]
	}
}

func (t Template) trigger(function Properties) string {
	var triggers []string
	for _, event := range function.Events {
		trailingSlash := event.Properties.Method == "GET" && strings.HasSuffix(event.Properties.Path, "/{proxy+}")
		switch {
		case event.Type == "HttpApi" && event.Properties.Method != "HEAD" && !trailingSlash:
			triggers = append(triggers, event.Properties.Method+" "+event.Properties.Path)
		case event.Type == "ScheduleV2":
			triggers = append(triggers, "schedule")
		case event.Type == "SQS" && len(event.Properties.Responses) == 1: // without it, failed messages are deleted
			triggers = append(triggers, "queue "+string(t.Queue(event.Properties.Queue)))
		}
	}
	return strings.Join(triggers, ", ")
}

// Queue returns the name of the queue whose id or attribute is given, as in WriterQueue.Arn.
func (t Template) Queue(attribute string) queue.Name {
	id, _, _ := strings.Cut(attribute, ".")
	return queue.Name(strings.TrimPrefix(t.Resources[id].Properties.QueueName, "${AWS::StackName}-"))
}
