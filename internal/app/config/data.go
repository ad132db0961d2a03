package config

import "path/filepath"

// EmbeddedDSN returns the DSN of a SQLite file in the data directory.
func (c *Config) EmbeddedDSN(file string) string { return "sqlite:" + filepath.Join(c.Data, file) }

// AdminTokenPath returns the file that stores the generated admin token. It is used only if no token is configured.
func (c *Config) AdminTokenPath() string { return filepath.Join(c.Data, "admin-token") }
