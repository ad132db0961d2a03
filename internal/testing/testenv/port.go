package testenv

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
)

// The system hands out ports from 32768 up, to anyone, as soon as they are free.
const lowestPort, highestPort = 20000, 32767

// ReserveAddr returns a free loopback address that stays free while nothing listens on it, until
// release is called. The reservation is the UDP port of the same number, which other tests respect.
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
