// Package egress keeps connections to addresses that a user gave out of the network that Lunas stands in (X2).
package egress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"code.dny.dev/ssrf"
)

// Host is a name or an IP address that the operator trusts, on one port or on any.
type Host struct{ name, port string }

// UnmarshalText reads "host" or "host:port".
func (h *Host) UnmarshalText(text []byte) error {
	entry := strings.TrimSpace(string(text))
	if ip, err := netip.ParseAddr(entry); err == nil && ip.Is6() {
		entry = "[" + entry + "]"
	}
	parsed, err := url.Parse("//" + entry)
	if err != nil || parsed.Host != entry || strings.ContainsAny(entry, "*;") {
		return fmt.Errorf("%q is neither a host nor a host:port", text)
	}
	*h = hostAt(parsed.Hostname(), parsed.Port())
	return nil
}

func hostAt(name, port string) Host {
	if ip, err := netip.ParseAddr(name); err == nil {
		return Host{ip.String(), port}
	}
	return Host{strings.TrimSuffix(strings.ToLower(name), "."), port}
}

func (h Host) isLoopback() bool {
	ip, _ := netip.ParseAddr(h.name)
	return ip.IsLoopback() || h.name == "localhost" || strings.HasSuffix(h.name, ".localhost")
}

var (
	// public refuses every address in IANA's special-purpose registries.
	public = ssrf.New()
	// privateName matches a lone label, a domain kept for private use, and an IP address in disguise such as 0x7f.1.
	privateName = regexp.MustCompile(`^[^.]*$|\.(localhost|local|internal|home\.arpa|[0-9]+|0x[0-9a-f]*|)$`)
)

// Guard allows public addresses, and what its fields add.
type Guard struct {
	Listed   []Host
	Loopback bool
}

func (g Guard) lists(h Host) bool {
	return slices.Contains(g.Listed, h) || slices.Contains(g.Listed, Host{name: h.name})
}

// CheckURL refuses what can be told from the URL alone. It looks no name up:
// the answer could change, so only checkAddress can judge it.
func (g Guard) CheckURL(address string) error {
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "https" && u.Scheme != "http") || u.Hostname() == "" || strings.Contains(address, " ") {
		return errors.New("give a whole address without spaces, such as https://shop.example/webhooks")
	}
	if u.User != nil {
		return errors.New("leave out the user and password; the signature shows who is calling")
	}
	trusted, err := g.CheckHost(u.Hostname(), cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]))
	if err != nil {
		return err
	}
	if !trusted && u.Scheme != "https" {
		return errors.New("the address must start with https://")
	}
	return nil
}

// CheckHost is CheckURL for a host and a port. Only a trusted host may be spoken to without TLS.
func (g Guard) CheckHost(name, port string) (trusted bool, err error) {
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return false, errors.New("the port must be from 1 to 65535")
	}
	host := hostAt(name, port)
	trusted = g.lists(host) || (g.Loopback && host.isLoopback())
	if ip, err := netip.ParseAddr(host.name); err == nil {
		return trusted, g.checkAddress(host, ip)
	}
	if !trusted && privateName.MatchString(host.name) {
		return false, fmt.Errorf("%.80q is not a public host", host.name)
	}
	return trusted, nil
}

// checkAddress refuses an address that the host has resolved to.
func (g Guard) checkAddress(host Host, ip netip.Addr) error {
	var allowed bool
	switch {
	case g.lists(host):
		allowed = ip.IsLoopback() || ip.IsGlobalUnicast() // private ranges, but not link-local ones
	case host.isLoopback() || ip.IsLoopback():
		allowed = g.Loopback && ip.IsLoopback()
	default:
		allowed = public.SafeAddr(ip) == nil
	}
	if !allowed {
		return fmt.Errorf("%s is not a public address", ip)
	}
	return nil
}

// control is for net.Dialer, which calls it after it has resolved the host and before it connects.
func (g Guard) control(host Host) func(network, resolved string, _ syscall.RawConn) error {
	return func(_, resolved string, _ syscall.RawConn) error {
		address, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return err
		}
		return g.checkAddress(host, address.Addr())
	}
}

// Dial connects, unless the host resolves to an address that is not allowed.
func (g Guard) Dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	name, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Control: g.control(hostAt(name, port))}
	return dialer.DialContext(ctx, network, hostPort)
}
