// Package transaction is money that Lunas has seen, and the rules that say what becomes of it. It reads and stores nothing:
// package matching gathers the Evidence for Decide, and commits the Decision.
package transaction
