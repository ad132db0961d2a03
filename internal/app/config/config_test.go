package config

import (
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func load(t *testing.T, yaml string, args ...string) (Config, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "config")
	require.NoError(t, os.WriteFile(file, []byte(yaml), 0o600))
	flags := pflag.NewFlagSet("serve", pflag.ContinueOnError)
	flags.String("http", "unused", "")
	flags.String("grpc", "unused", "")
	require.NoError(t, flags.Parse(args))
	return Load(file, flags)
}

func TestFlagsOverrideTheEnvironmentWhichOverridesTheFile(t *testing.T) {
	t.Setenv("FITLEDGER_HTTP", "env:1")
	t.Setenv("FITLEDGER_GRPC", "env:2")
	t.Setenv("FITLEDGER_LOG_LEVEL", "debug")
	t.Setenv("FITLEDGER_ADMIN_TOKEN", "secret")
	got, err := load(t, "http: file:1\ngrpc: file:2\nlease_duration: 3s\n", "--http", "flag:1")
	require.NoError(t, err)
	want := Default()
	want.HTTP, want.GRPC, want.LeaseDuration, want.Log.Level, want.AdminToken = "flag:1", "env:2", 3*time.Second, slog.LevelDebug, "secret"
	assert.Equal(t, want, got)
}

func TestErrorsNameTheInvalidSetting(t *testing.T) {
	for yaml, problem := range map[string]string{
		"cluster: {storage: {url: 'https://s3/b/{a,b}'}}":                   "cluster.storage.url",
		"cluster: {storage: {url: 'https://s3'}}":                           "cluster.storage.url",
		"cluster: {storage: {url: 'https://s3/b'}}":                         "secret_access_key",
		"{cluster: {storage: {url: 'https://s3/b'}}, clickhouse: {dsn: x}}": "not both",

		"cluster: {storage: {url: 'https://s3/abc', access_key_id: a, secret_access_key: b, addressing: dns}}":                   "cluster.storage.addressing",
		"cluster: {storage: {url: 'https://s3/a.c', access_key_id: a, secret_access_key: b, addressing: virtual_hosted}}":        "3 to 63",
		"cluster: {storage: {url: 'https://127.0.0.1/abc', access_key_id: a, secret_access_key: b, addressing: virtual_hosted}}": "IP address",

		"shard: []":           "shard",
		"tls: {cert: x}":      "cert",
		"shards: [{name: a}]": "shards[0]",
		"views: [{name: a, dsn: x}, {name: a, dsn: y}]": "views[1]",
		"catalog: mysql://u:${NO_SUCH_VARIABLE}@h/db":   "NO_SUCH_VARIABLE",
		"lease_duration: 10":                            "lease_duration",
	} {
		_, err := load(t, yaml)
		assert.ErrorContains(t, err, problem, yaml)
	}
}

func TestExampleFileLoads(t *testing.T) {
	t.Setenv("MYSQL_PASSWORD", "pa$$word")
	t.Setenv("CLICKHOUSE_PASSWORD", "other")
	example, err := os.ReadFile("../../../fitledger.example.yaml")
	require.NoError(t, err)
	cfg, err := load(t, string(example))
	require.NoError(t, err)
	assert.Contains(t, cfg.Shards[1].DSN, "fitledger:pa$$word@shard2")
}

func TestEveryKeyIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/operators/configuration.md")
	require.NoError(t, err)
	var walk func(prefix string, section reflect.Type)
	walk = func(prefix string, section reflect.Type) {
		for field := range section.Fields() {
			key := prefix + field.Tag.Get("mapstructure")
			if field.Type.Kind() == reflect.Struct {
				walk(key+".", field.Type)
			} else {
				assert.Contains(t, string(manual), "`"+key+"`")
			}
		}
	}
	walk("", reflect.TypeFor[Config]())
}

func TestListsAndSessionsAreReadFromTheFileAndTheEnvironment(t *testing.T) {
	want := Default()
	want.CORSOrigins = []string{"https://a.example", "https://b.example"}
	want.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24"), netip.MustParsePrefix("2001:db8::/32")}
	want.Sessions.IdleTimeout, want.Sessions.MaxAge = 20*time.Minute, 8*time.Hour
	const sessions = "\nsessions: {idle_timeout: 20m, max_age: 8h}"
	for _, yaml := range []string{
		"cors_origins: ['https://a.example', 'https://b.example']\ntrusted_proxies: [192.0.2.0/24, '2001:db8::/32']" + sessions,
		"cors_origins: https://a.example,https://b.example\ntrusted_proxies: 192.0.2.0/24,2001:db8::/32" + sessions,
	} {
		got, err := load(t, yaml)
		require.NoError(t, err, yaml)
		assert.Equal(t, want, got, yaml)
	}
	_, err := load(t, "trusted_proxies: [proxy.example]")
	require.ErrorContains(t, err, "trusted_proxies")

	t.Setenv("FITLEDGER_CORS_ORIGINS", "https://a.example,https://b.example")
	t.Setenv("FITLEDGER_TRUSTED_PROXIES", "192.0.2.0/24,2001:db8::/32")
	t.Setenv("FITLEDGER_SESSIONS_IDLE_TIMEOUT", "20m")
	t.Setenv("FITLEDGER_SESSIONS_MAX_AGE", "8h")
	got, err := load(t, "trusted_proxies: [198.51.100.0/24]\nsessions: {max_age: 2h}")
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestListsOfDatabasesAndRolesKeepTheirShapes(t *testing.T) {
	got, err := load(t, `
cors_origins: ""
shards: [{name: a, dsn: "mysql://h/a?x=1,2"}, {name: b, dsn: y}]
views: {name: v, dsn: z}
oidc: {issuer: "https://id.example", audience: app, roles: {admin: "it,heads", teacher: ["cn=pe,ou=staff", coach]}}`)
	require.NoError(t, err)
	assert.Empty(t, got.CORSOrigins)
	assert.Equal(t, []Database{{"a", "mysql://h/a?x=1,2"}, {"b", "y"}}, got.Shards)
	assert.Equal(t, []Database{{"v", "z"}}, got.Views)
	assert.Equal(t, map[string][]string{"admin": {"it", "heads"}, "teacher": {"cn=pe,ou=staff", "coach"}}, got.OIDC.Roles)
	_, err = load(t, "shards: a,b")
	assert.ErrorContains(t, err, "shards")
}
