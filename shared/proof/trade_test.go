package proof

// trade is a part of the workload that keeps its stories and its checks in files of its own. Any function may be nil.
type trade struct {
	// open sets up, in fair weather, what the stories need. The stores, members and accounts are there already.
	open func()
	// story makes that share of a simulation's stories.
	share float64
	story func(dice) story

	// unfinished names something that Lunas has yet to do, if there is anything.
	unfinished func() (name, what string)
	// owes checks an edit, and returns the events that it owes, each as its type and its subject's id (X2).
	owes func(edit) []string
	// check is for a world that has settled.
	check func()
}

// trades each begin a trade in a new world, before any function has run: this is where one adds its
// simulator to w.outside.servers, and its settings to w.lambdas.config. A file adds its own in init.
var trades []func(*world) trade
