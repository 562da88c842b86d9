// Package proof tests that money and points move exactly once, whatever fails.
// It holds only tests.
//
// A world is all of Lunas, deployed as on AWS: each function has its own instances,
// which share only the table and the queues, and whose clocks disagree. It runs in
// a testing/synctest bubble, so hours take milliseconds and nothing is dialled.
// Buyers, tills and customers play their stories in it and note what they did and
// were told. Then the faults stop, time passes, and Lunas's records are checked
// against those notes and the providers' own books.
//
//	world, dice, lambda, table, queue, network what Lunas runs on
//	memory, provider_books, history            what is kept of a run
//	faults, weather                            what goes wrong
//	client, stores, buyers, tills, customers   the workload
//	refunds, trade                             more of it, and the way to add more
//	town*                                      a messier workload, for matching alone
//	check_*                                    what must hold
//	reach                                      what the short run must come to
//	simulation, messy_world, crash_points      the tests, with replay
//
// LUNAS_SOAK_OPERATIONS sets the length of TestSimulation, and LUNAS_SOAK_SEED its
// seed. A failure names the seed that runs its world alone. A seed fixes all that
// happens in a world, so every run of it has the same history.
package proof
