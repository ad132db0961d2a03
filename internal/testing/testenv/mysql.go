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
	// MariaDB installs a mysqld too, whose versions start at 10.
	accepts:  regexp.MustCompile(`Ver (8\.4|9\.\d+)\.\d+`),
	needs:    "MySQL 8.4 or 9 (MariaDB will not do)",
	conda:    "mysql-server=8.4",
	variable: MySQLVariable,
}

// StartMySQL starts a private MySQL, installing it first if there is none.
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
	s.quit = syscall.SIGKILL

	base := []string{mysqld, "--no-defaults", "--datadir=" + s.path("data"), "--skip-log-bin"}
	if os.Geteuid() == 0 {
		base = append(base, "--user=root")
	}
	fast := []string{
		"--innodb-flush-log-at-trx-commit=0", "--innodb-flush-method=nosync", "--innodb-doublewrite=OFF",
		"--performance-schema=OFF",
	}
	s.command = slices.Concat(base, []string{
		"--bind-address=127.0.0.1", fmt.Sprint("--port=", s.port), "--socket=" + s.path("socket"), "--mysqlx=OFF",
		"--init-file=" + s.path("init.sql"), "--skip-name-resolve", "--max-connections=1000",
	})
	if !opts.Durable {
		// Making a file for each table is most of the cost of a new database.
		s.command = slices.Concat(s.command, fast, []string{"--innodb-file-per-table=OFF"})
	}
	s.command = append(s.command, opts.Args...)

	addUser := fmt.Sprintf("CREATE USER IF NOT EXISTS fitledger IDENTIFIED BY '%s';\nGRANT ALL ON *.* TO fitledger;\n", s.password)
	return s.create(ctx, map[string]string{"init.sql": addUser}, slices.Concat(base, fast, []string{"--initialize-insecure"})...)
}
