package local

import (
	"container/list"
	"net"
	"net/http"
	"sync"
)

// connections caps how many are open. At the cap, the one that has been silent longest makes room, so
// that clients which connect and say nothing shut nobody out. If all are busy, the newcomer is closed.
type connections struct {
	limit int

	mu     sync.Mutex
	open   map[net.Conn]*list.Element // its place in silent, or nil while it is being answered
	silent list.List                  // of net.Conn, longest first
}

func newConnections(limit int) *connections {
	return &connections{limit: limit, open: map[net.Conn]*list.Element{}}
}

// track is an http.Server's ConnState.
func (c *connections) track(connection net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.forget(connection) && state != http.StateNew {
		return // it was closed to make room
	}
	switch state {
	case http.StateNew, http.StateIdle:
		c.open[connection] = c.silent.PushBack(connection)
	case http.StateActive:
		c.open[connection] = nil
	}
	if len(c.open) > c.limit {
		longest := c.silent.Front().Value.(net.Conn)
		c.forget(longest)
		go longest.Close() // closing TLS may wait for the other side
	}
}

func (c *connections) forget(connection net.Conn) (wasOpen bool) {
	place, wasOpen := c.open[connection]
	if place != nil {
		c.silent.Remove(place)
	}
	delete(c.open, connection)
	return wasOpen
}
