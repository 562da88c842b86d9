// Package panics keeps one bad message, job or request from ending the process and all its other work.
package panics

import (
	"fmt"
	"runtime/debug"
)

// AsError runs work, and returns its panic, with the stack, as an error.
func AsError(work func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("panic: %w\n%s", cause, debug.Stack())
		default:
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
