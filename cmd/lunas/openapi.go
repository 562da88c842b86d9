package main

import (
	"os"

	"lunas/shared/app"
)

type openAPICommand struct{}

func (openAPICommand) Run() error {
	document, err := app.Unconnected().Document()
	if err == nil {
		_, err = os.Stdout.Write(document)
	}
	return err
}
