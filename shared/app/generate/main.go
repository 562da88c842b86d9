// Command generate writes what follows from the declarations of routes, consumers and workers:
// functions/, the end of template.yaml, and a first file in events/ for a function that has none.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path"
	"slices"
	"strings"

	"lunas/shared/app"
)

func main() {
	if err := run("../.."); err != nil { // go generate runs it in shared/app
		log.Fatal(err)
	}
}

func run(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	due, err := plan(root.FS())
	if err != nil {
		return err
	}
	for _, name := range due.remove {
		if err := root.RemoveAll(name); err != nil {
			return err
		}
		fmt.Println("removed", name)
	}
	for _, f := range due.write {
		if err := errors.Join(root.MkdirAll(path.Dir(f.name), 0o755), root.WriteFile(f.name, f.content, 0o644)); err != nil {
			return err
		}
		fmt.Println("wrote", f.name)
	}
	return nil
}

type file struct {
	name    string
	content []byte
}

// changes bring a repository up to date.
type changes struct {
	write  []file
	remove []string
}

func plan(repository fs.FS) (due changes, err error) {
	functions := app.Functions()
	if err := check(functions); err != nil {
		return due, err
	}
	document, err := readDocument()
	if err != nil {
		return due, err
	}
	template, err := fs.ReadFile(repository, "template.yaml")
	if err != nil {
		return due, err
	}
	template, err = completeTemplate(template, functions)
	if err != nil {
		return due, err
	}

	wanted := []file{{"template.yaml", template}}
	var names []string
	for _, f := range functions {
		names = append(names, f.Name)
		source, err := mainOf(f)
		if err != nil {
			return due, err
		}
		wanted = append(wanted, file{"functions/" + f.Name + "/main.go", source})

		// An event is its author's to improve, so one that exists is left alone.
		event := "events/" + f.Name + ".json"
		if _, err := fs.Stat(repository, event); errors.Is(err, fs.ErrNotExist) {
			wanted = append(wanted, file{event, firstEvent(f, document)})
		}
	}
	for _, f := range wanted {
		present, _ := fs.ReadFile(repository, f.name) // a missing one differs too
		if !bytes.Equal(present, f.content) {
			due.write = append(due.write, f)
		}
	}
	due.remove, err = leftOver(repository, names)
	return due, err
}

// leftOver finds the folders and events of functions that are gone.
func leftOver(repository fs.FS, functions []string) (found []string, err error) {
	for _, pattern := range []string{"functions/[a-z]*", "events/*.json"} {
		names, err := fs.Glob(repository, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if !slices.Contains(functions, strings.TrimSuffix(path.Base(name), ".json")) {
				found = append(found, name)
			}
		}
	}
	return found, nil
}
