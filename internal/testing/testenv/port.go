package testenv

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
)

// Linux assigns ports from 32768 up to any process that asks for a free one, so reservations stay below that.
const lowestPort, highestPort = 20000, 32767

// ReserveAddr returns a loopback TCP address that no other test will use until release is called, even while nothing
// listens on it. The reservation is a UDP socket on the same port number, which every other caller fails to open.
func ReserveAddr(ctx context.Context) (addr string, release func(), err error) {
	var config net.ListenConfig
	for range 100 {
		addr = fmt.Sprint("127.0.0.1:", lowestPort+rand.IntN(highestPort-lowestPort))
		var reservation net.PacketConn
		if reservation, err = config.ListenPacket(ctx, "udp", addr); err != nil {
			continue
		}
		release = func() { _ = reservation.Close() }
		var listener net.Listener
		if listener, err = config.Listen(ctx, "tcp", addr); err == nil {
			return addr, release, listener.Close()
		}
		release()
	}
	return "", nil, fmt.Errorf("find a free port: %w", err)
}
