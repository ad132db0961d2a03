package chembed

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/ClickHouse/ch-go/proto"
)

const (
	loginTimeout  = 10 * time.Second
	maxLoginField = 1024
)

// authenticate checks a client's login before the engine sees it, and returns the bytes that it read from the client.
// The engine cannot do this check: it crashes after a failed login, and it would treat every proxied client as local.
func authenticate(client net.Conn, password string, hasDatabase func(string) (bool, error)) (consumed io.Reader, ok bool) {
	_ = client.SetDeadline(time.Now().Add(loginTimeout)) // fails only on a closed connection
	defer func() { _ = client.SetDeadline(time.Time{}) }()
	var hello bytes.Buffer
	databaseName, name, givenPassword, err := readLogin(bufio.NewReader(io.TeeReader(client, &hello)))
	if err != nil {
		return nil, false
	}
	got, want := sha256.Sum256([]byte(givenPassword)), sha256.Sum256([]byte(password))
	if subtle.ConstantTimeCompare(got[:], want[:]) != 1 || name != user {
		refuse(client, proto.ErrAuthenticationFailed, "the user or the password is wrong")
		return nil, false
	}
	exists, err := hasDatabase(databaseName)
	if err == nil && !exists {
		refuse(client, proto.ErrUnknownDatabase, fmt.Sprintf("the database %q does not exist", databaseName))
	}
	return &hello, exists
}

func refuse(client net.Conn, code proto.Error, message string) {
	var refusal proto.Buffer
	proto.ServerCodeException.Encode(&refusal)
	refusal.EncodeAware(&proto.Exception{Code: code, Name: "DB::Exception", Message: message}, 0)
	_, _ = client.Write(refusal.Buf)
}

// plainName matches the names that ClickHouse does not escape in a file's name.
var plainName = regexp.MustCompile(`^\w+$`)

// hasDatabase reports whether a login may name the database. It asks the engine only if the database has no file.
func (s *Server) hasDatabase(ctx context.Context, child *process, name string) (exists bool, err error) {
	if name == "" || name == "system" {
		return true, nil
	}
	if plainName.MatchString(name) {
		if _, err := os.Stat(filepath.Join(s.dir, dataDir, "metadata", name+".sql")); err == nil {
			return true, nil
		}
	}
	conn, err := s.connect(child)
	if err != nil {
		return false, err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	err = conn.QueryRow(ctx, "SELECT toBool(count()) FROM system.databases WHERE name = ?", name).Scan(&exists)
	return exists, err
}

// readLogin reads the first packet of the native protocol. It does not use ch-go's decoder, which would allocate a
// field of any length that an unauthenticated client asks for.
func readLogin(r *bufio.Reader) (databaseName, name, password string, err error) {
	readNumber := func() (n uint64) {
		if err == nil {
			n, err = binary.ReadUvarint(r)
		}
		return n
	}
	readString := func() string {
		size := readNumber()
		if err != nil || size > maxLoginField {
			err = cmp.Or(err, errors.New("a field is too long"))
			return ""
		}
		field := make([]byte, size)
		_, err = io.ReadFull(r, field)
		return string(field)
	}
	if readNumber() != uint64(proto.ClientCodeHello) {
		return "", "", "", errors.New("not the native protocol")
	}
	_, _, _, _ = readString(), readNumber(), readNumber(), readNumber() // skip the client's name and three version numbers
	databaseName, name, password = readString(), readString(), readString()
	return databaseName, name, password, err
}
