//go:build unix

package testenv

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
)

var postgresProgram = program{
	executable:     "postgres",
	versionPattern: regexp.MustCompile(`\(PostgreSQL\) (1[5-9]|[2-9]\d)`),
	requirement:    "PostgreSQL 15 or later",
	condaPackage:   "postgresql=18",
	variable:       PostgresVariable,
	extraGlob:      "/usr/lib/postgresql/*/bin/postgres",
}

// StartPostgres starts a private PostgreSQL server. It installs PostgreSQL first if necessary.
func StartPostgres(ctx context.Context, opts ServerOptions) (*Server, error) {
	var user *syscall.Credential
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		user = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	postgres, err := postgresProgram.find(ctx, user)
	if err != nil {
		return nil, err
	}
	s, err := newServer(ctx, "postgres", user)
	if err != nil {
		return nil, err
	}
	s.ServerDSN = fmt.Sprintf("postgres://fitledger:%s@127.0.0.1:%d/postgres?sslmode=disable", s.password, s.port)
	s.stopSignal = syscall.SIGQUIT // SIGKILL would leave its shared memory allocated

	s.command = []string{
		postgres, "-D", s.path("data"), fmt.Sprint("--port=", s.port), "--listen_addresses=127.0.0.1",
		"--unix_socket_directories=", "--max_connections=1000",
	}
	if !opts.Durable {
		s.command = append(s.command, "--fsync=off", "--synchronous_commit=off", "--full_page_writes=off")
	}
	s.command = append(s.command, opts.Args...)

	// Production servers usually sort text by language rules. Doing the same here exposes any query that relies on
	// byte order.
	return s.create(ctx, map[string]string{"password": s.password},
		filepath.Join(filepath.Dir(postgres), "initdb"), "--pgdata="+s.path("data"), "--no-sync",
		"--username=fitledger", "--pwfile="+s.path("password"), "--auth=scram-sha-256",
		"--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US")
}
