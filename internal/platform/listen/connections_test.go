package listen

import (
	"io"
	"net"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"
)

// A port accepts connections in the background, and hands them to the test in order.
type port struct {
	net.Listener
	*Connections
	accepted chan net.Conn
}

func openLimited(t *testing.T, limits ConnectionLimits, proxies ...netip.Prefix) port {
	t.Helper()
	p := port{Connections: NewConnections(limits, proxies), accepted: make(chan net.Conn, 10)}
	var err error
	p.Listener, err = Security{Connections: p.Connections}.Open(t.Context(), "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { p.Close() })
	go func() {
		for conn, err := p.Accept(); err == nil; conn, err = p.Accept() {
			p.accepted <- conn
		}
	}()
	return p
}

func (p port) dial(t *testing.T) net.Conn {
	t.Helper()
	client, err := net.Dial("tcp", p.Addr().String())
	require.NoError(t, err)
	t.Cleanup(func() { client.Close() })
	return client
}

func (p port) connect(t *testing.T) (client, server net.Conn) {
	t.Helper()
	client = p.dial(t)
	server = <-p.accepted
	t.Cleanup(func() { server.Close() })
	return client, server
}

func requireClosed(t *testing.T, client net.Conn) {
	t.Helper()
	_, err := client.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF)
}

func TestANewConnectionReplacesOneThatIsNotInUse(t *testing.T) {
	for _, limits := range []ConnectionLimits{{PerAddress: 2, Total: 9}, {PerAddress: 9, Total: 2}} {
		p := openLimited(t, limits)
		_, oldest := p.connect(t)
		p.Use(oldest.RemoteAddr())
		idle, _ := p.connect(t)
		_, newest := p.connect(t)
		requireClosed(t, idle)

		p.Use(newest.RemoteAddr())
		requireClosed(t, p.dial(t))
		require.Equal(t, 2, p.Open())
		require.NoError(t, oldest.Close())
		require.Equal(t, 1, p.Open())
	}
}

func TestOnlyTheTotalLimitsAProxy(t *testing.T) {
	p := openLimited(t, ConnectionLimits{PerAddress: 1, Total: 3}, netip.MustParsePrefix("127.0.0.1/32"))
	first, _ := p.connect(t)
	for range 3 {
		p.connect(t)
	}
	requireClosed(t, first)
	require.Equal(t, 3, p.Open())
}

func TestTheAddressWithTheMostConnectionsLosesOneFirst(t *testing.T) {
	cs := &Connections{byAddress: map[string]int{"many": 5, "few": 1}}
	require.True(t, cs.closesBefore(&connection{address: "many", lastUse: 9}, &connection{address: "few", lastUse: 1}))
}
