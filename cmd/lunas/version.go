package main

import (
	"fmt"
	"runtime"
)

// version is the newest heading in CHANGELOG.md.
const version = "0.2.0"

type versionCommand struct{ output }

func (c versionCommand) Run() error {
	if c.JSON {
		return printJSON(struct {
			Version string `json:"version"`
		}{version})
	}
	fmt.Printf("lunas %s (%s, %s/%s)\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return nil
}
