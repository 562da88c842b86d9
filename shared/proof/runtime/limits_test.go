package runtime

import "testing"

// No emulator holds a template to AWS's quotas.
func TestTheStackHasRoomToGrow(t *testing.T) {
	template, _ := readTemplate(t)
	resources := 3 // SAM adds the API's stage, and the schedule's role and invoke configuration
	for _, resource := range template.Resources {
		resources += 1 + len(resource.Properties.Events) // an event is a permission, a mapping or a schedule
	}
	if t.Logf("%d resources", resources); resources >= 400 {
		t.Errorf("the stack has %d resources; keep it under 400 of the 500 that AWS allows", resources)
	}
}
