//go:build unix

package testenv

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"syscall"
)

var mysqlProgram = program{
	executable: "mysqld",
	// MariaDB also installs a program named mysqld. Its version numbers start at 10.
	versionPattern: regexp.MustCompile(`Ver (8\.4|9\.\d+)\.\d+`),
	requirement:    "MySQL 8.4 or 9 (MariaDB will not do)",
	condaPackage:   "mysql-server=8.4",
	variable:       MySQLVariable,
}

// StartMySQL starts a private MySQL server. It installs MySQL first if necessary.
func StartMySQL(ctx context.Context, opts ServerOptions) (*Server, error) {
	mysqld, err := mysqlProgram.find(ctx, nil)
	if err != nil {
		return nil, err
	}
	s, err := newServer(ctx, "mysql", nil)
	if err != nil {
		return nil, err
	}
	s.ServerDSN = fmt.Sprintf("mysql://fitledger:%s@127.0.0.1:%d/", s.password, s.port)
	s.stopSignal = syscall.SIGKILL

	base := []string{mysqld, "--no-defaults", "--datadir=" + s.path("data"), "--skip-log-bin"}
	if os.Geteuid() == 0 {
		base = append(base, "--user=root")
	}
	noSyncFlags := []string{
		"--innodb-flush-log-at-trx-commit=0", "--innodb-flush-method=nosync", "--innodb-doublewrite=OFF",
		"--performance-schema=OFF",
	}
	s.command = slices.Concat(base, []string{
		"--bind-address=127.0.0.1", fmt.Sprint("--port=", s.port), "--socket=" + s.path("socket"), "--mysqlx=OFF",
		"--init-file=" + s.path("init.sql"), "--skip-name-resolve", "--max-connections=1000",
	})
	if !opts.Durable {
		// Most of the time to create a database goes into creating a file for each table.
		s.command = slices.Concat(s.command, noSyncFlags, []string{"--innodb-file-per-table=OFF"})
	}
	s.command = append(s.command, opts.Args...)

	addUser := fmt.Sprintf("CREATE USER IF NOT EXISTS fitledger IDENTIFIED BY '%s';\nGRANT ALL ON *.* TO fitledger WITH GRANT OPTION;\n", s.password)
	return s.create(ctx, map[string]string{"init.sql": addUser}, slices.Concat(base, noSyncFlags, []string{"--initialize-insecure"})...)
}
