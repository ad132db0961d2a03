package listen

import (
	"net"
	"net/netip"
	"slices"
	"sync"
)

// ConnectionLimits bound the open connections, for each client address and in all.
type ConnectionLimits struct {
	PerAddress int `mapstructure:"per_address"`
	Total      int `mapstructure:"total"`
}

// Connections applies ConnectionLimits to the ports that share it. At a limit it makes room for a new connection by closing
// one that is not in use, so a client that only opens connections locks out neither its neighbours nor a health check.
type Connections struct {
	limits  ConnectionLimits
	proxies []netip.Prefix

	mu sync.Mutex
	// byPeer is keyed by the pointer that RemoteAddr returns, which is all that a gRPC handler knows of its connection.
	byPeer    map[net.Addr]*connection
	byAddress map[string]int
	// uses numbers the moments at which a connection was accepted or last used.
	uses uint64
}

// NewConnections returns a Connections. A proxy speaks for many clients, so only the total limits its connections.
func NewConnections(limits ConnectionLimits, proxies []netip.Prefix) *Connections {
	return &Connections{limits: limits, proxies: proxies, byPeer: map[net.Addr]*connection{}, byAddress: map[string]int{}}
}

// AddressKey returns what an address is counted as. It drops the low 64 bits of an IPv6 address, which a host can choose
// freely.
func AddressKey(address netip.Addr) string {
	if address = address.Unmap(); address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// Use keeps a connection from being closed to make room, until done is called. peer is the connection's RemoteAddr.
func (cs *Connections) Use(peer net.Addr) (done func()) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c := cs.byPeer[peer]
	if c == nil {
		return func() {}
	}
	c.users++
	return func() {
		cs.mu.Lock()
		defer cs.mu.Unlock()
		cs.uses++
		c.users, c.lastUse = c.users-1, cs.uses
	}
}

// Open returns how many connections are open.
func (cs *Connections) Open() int {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return len(cs.byPeer)
}

// add counts a new connection. It returns the connection to close, if any, which is the new one if all others are in use.
func (cs *Connections) add(c *connection, isProxy bool) (surplus *connection) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	addressFull := !isProxy && cs.byAddress[c.address] >= cs.limits.PerAddress
	if addressFull || len(cs.byPeer) >= cs.limits.Total {
		for _, other := range cs.byPeer {
			if other.users == 0 && (!addressFull || other.address == c.address) && (surplus == nil || cs.closesBefore(other, surplus)) {
				surplus = other
			}
		}
		if surplus == nil {
			return c
		}
		cs.remove(surplus)
	}
	cs.uses++
	c.lastUse = cs.uses
	cs.byPeer[c.RemoteAddr()] = c
	cs.byAddress[c.address]++
	return surplus
}

// closesBefore prefers the address with the most connections, and then the connection that has been unused for longest.
func (cs *Connections) closesBefore(a, b *connection) bool {
	if ofA, ofB := cs.byAddress[a.address], cs.byAddress[b.address]; ofA != ofB {
		return ofA > ofB
	}
	return a.lastUse < b.lastUse
}

// remove needs the lock. It does nothing if the connection is not counted.
func (cs *Connections) remove(c *connection) {
	if cs.byPeer[c.RemoteAddr()] != c {
		return
	}
	delete(cs.byPeer, c.RemoteAddr())
	if cs.byAddress[c.address]--; cs.byAddress[c.address] == 0 {
		delete(cs.byAddress, c.address)
	}
}

type connection struct {
	*net.TCPConn
	owner   *Connections
	address string
	// The owner's lock guards these.
	users   int
	lastUse uint64
}

func (c *connection) Close() error {
	c.owner.mu.Lock()
	c.owner.remove(c)
	c.owner.mu.Unlock()
	return c.TCPConn.Close()
}

type limitedListener struct {
	*net.TCPListener
	connections *Connections
}

func (l limitedListener) Accept() (net.Conn, error) {
	for {
		accepted, err := l.AcceptTCP()
		if err != nil {
			return nil, err
		}
		peer, _ := accepted.RemoteAddr().(*net.TCPAddr)
		address := peer.AddrPort().Addr().Unmap()
		isProxy := slices.ContainsFunc(l.connections.proxies, func(proxy netip.Prefix) bool { return proxy.Contains(address) })
		c := &connection{TCPConn: accepted, owner: l.connections, address: AddressKey(address)}
		surplus := l.connections.add(c, isProxy)
		if surplus != nil {
			_ = surplus.Close()
		}
		if surplus != c {
			return c, nil
		}
	}
}
