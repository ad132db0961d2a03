package chembed

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"time"

	"github.com/ClickHouse/ch-go/proto"
)

const (
	loginTimeout  = 10 * time.Second
	maxLoginField = 1024
)

// admit checks a client's login before the engine sees it, and returns the bytes that it has read.
// The engine aborts after a failed login, and would take a relayed client for a local one.
func admit(client net.Conn, password string) (read io.Reader, admitted bool) {
	_ = client.SetDeadline(time.Now().Add(loginTimeout)) // fails only on a closed connection
	defer func() { _ = client.SetDeadline(time.Time{}) }()
	var hello bytes.Buffer
	name, given, err := readLogin(bufio.NewReader(io.TeeReader(client, &hello)))
	if err != nil {
		return nil, false
	}
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(password))
	if subtle.ConstantTimeCompare(got[:], want[:]) == 1 && name == user {
		return &hello, true
	}
	var refusal proto.Buffer
	proto.ServerCodeException.Encode(&refusal)
	refusal.EncodeAware(&proto.Exception{Code: proto.ErrAuthenticationFailed, Name: "DB::Exception", Message: "the user or the password is wrong"}, 0)
	_, _ = client.Write(refusal.Buf)
	return nil, false
}

// readLogin reads the native protocol's first packet. The library's own decoder would allocate any length that a stranger names.
func readLogin(r *bufio.Reader) (name, password string, err error) {
	number := func() (n uint64) {
		if err == nil {
			n, err = binary.ReadUvarint(r)
		}
		return n
	}
	text := func() string {
		size := number()
		if err != nil || size > maxLoginField {
			err = cmp.Or(err, errors.New("a field is too long"))
			return ""
		}
		field := make([]byte, size)
		_, err = io.ReadFull(r, field)
		return string(field)
	}
	if number() != uint64(proto.ClientCodeHello) {
		return "", "", errors.New("not the native protocol")
	}
	_, _, _, _, _ = text(), number(), number(), number(), text() // the client's name and versions, and its database
	name, password = text(), text()
	return name, password, err
}
