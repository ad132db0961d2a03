package store

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// The values of ssl-mode.
const (
	verifyIdentity = "VERIFY_IDENTITY"
	verifyCA       = "VERIFY_CA"
)

// mysqlTLS has the DSN options that name certificates, which the driver lacks. They are named as in MySQL's own client.
type mysqlTLS struct{ caFile, certFile, keyFile, mode string }

// cutMySQLTLS separates these options from the driver's. It leaves the driver's as they are written, because the driver
// unescapes only some of them.
func cutMySQLTLS(query string) (options mysqlTLS, driverOptions string, err error) {
	fields := map[string]*string{"ssl-ca": &options.caFile, "ssl-cert": &options.certFile, "ssl-key": &options.keyFile, "ssl-mode": &options.mode}
	var others []string
	for option := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(option, "=")
		field := fields[name]
		if field == nil {
			others = append(others, option)
			continue
		}
		if *field, err = url.PathUnescape(value); err != nil {
			return mysqlTLS{}, "", errBadDSN
		}
		if *field == "" {
			return mysqlTLS{}, "", fmt.Errorf("the DSN's %s is empty", name)
		}
	}
	return options, strings.Join(others, "&"), nil
}

// apply turns TLS on if any option is set. Each connection reads the files anew, so a renewed certificate needs no restart.
func (t mysqlTLS) apply(config *mysql.Config, host string) error {
	switch {
	case t == mysqlTLS{}:
		return nil
	case config.TLSConfig != "" && config.TLSConfig != "true", config.AllowFallbackToPlaintext:
		return errors.New("the DSN's ssl- options always use TLS and verify the server; remove tls and allowFallbackToPlaintext")
	case (t.certFile == "") != (t.keyFile == ""):
		return errors.New("the DSN needs both ssl-cert and ssl-key, or neither")
	case t.mode != "" && t.mode != verifyIdentity && t.mode != verifyCA:
		return errors.New("the DSN's ssl-mode must be VERIFY_IDENTITY or VERIFY_CA")
	case t.mode == verifyCA && t.caFile == "":
		return errors.New("the DSN's ssl-mode=VERIFY_CA needs ssl-ca")
	}
	return config.Apply(mysql.BeforeConnect(func(_ context.Context, config *mysql.Config) (err error) {
		config.TLS, err = t.load(host)
		return err
	}))
}

func (t mysqlTLS) load(host string) (*tls.Config, error) {
	config := &tls.Config{ServerName: host, MinVersion: tls.VersionTLS12}
	if t.caFile != "" {
		pem, err := os.ReadFile(t.caFile)
		if err != nil {
			return nil, fmt.Errorf("ssl-ca: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("ssl-ca: %s holds no certificate", t.caFile)
		}
	}
	if t.certFile != "" {
		certificate, err := tls.LoadX509KeyPair(t.certFile, t.keyFile)
		if err != nil {
			return nil, fmt.Errorf("ssl-cert and ssl-key: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	if t.mode == verifyCA {
		// crypto/tls cannot skip the check of the host's name alone, so the rest of its check is made here.
		config.InsecureSkipVerify = true
		config.VerifyConnection = func(state tls.ConnectionState) error {
			chain := x509.VerifyOptions{Roots: config.RootCAs, Intermediates: x509.NewCertPool()}
			for _, certificate := range state.PeerCertificates[1:] {
				chain.Intermediates.AddCert(certificate)
			}
			_, err := state.PeerCertificates[0].Verify(chain)
			return err
		}
	}
	return config, nil
}
