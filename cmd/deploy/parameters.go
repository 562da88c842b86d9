package main

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func templateParameters() ([]string, error) {
	text, err := os.ReadFile("template.yaml")
	if err != nil {
		return nil, err
	}
	var template struct {
		Parameters map[string]yaml.Node `yaml:"Parameters"`
	}
	err = yaml.Unmarshal(text, &template)
	return slices.Sorted(maps.Keys(template.Parameters)), err
}

// assignment is Name="a value", Name='a value' or Name=value. Only quotes around a whole value are no part of it.
var assignment = regexp.MustCompile(`^(\w+)=(?:"(.*?)"|'(.*?)'|(\S*))(?:\s+|$)`)

// spellForSAM quotes every value. Left alone, SAM cuts a value at a quote, and passes over
// an empty value and a mistyped name in silence. No error repeats the text, which may hold a password.
func spellForSAM(text string, known []string) (string, error) {
	var (
		spelled []string
		name    string
	)
	for text = strings.TrimSpace(text); text != ""; {
		match := assignment.FindStringSubmatch(text)
		if match == nil || !slices.Contains(known, match[1]) {
			place := "what follows " + name
			if name == "" || name == "DeployedAt" {
				place = "the first"
			}
			return "", fmt.Errorf("%s is not Name=value with one of the names %s. A value with a space takes double quotes", place, strings.Join(known, ", "))
		}
		name, text = match[1], text[len(match[0]):]
		value := match[2] + match[3] + match[4]
		if strings.Contains(value, `\`) {
			return "", fmt.Errorf("%s has a backslash, which SAM does not always pass on unchanged", name)
		}
		spelled = append(spelled, name+`="`+strings.ReplaceAll(value, `"`, `\"`)+`"`)
	}
	return strings.Join(spelled, " "), nil
}
