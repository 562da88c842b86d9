package inbox_test

import "lunas/shared/sandbox/sandboxtest"

type J = sandboxtest.JSON
