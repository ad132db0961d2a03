package config

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"
)

// Load reads the settings. Each of these sources overrides the ones before it: the defaults, the YAML file if one is
// named, FITLEDGER_ environment variables, and the command-line flags that were set.
func Load(file string, flags *pflag.FlagSet) (Config, error) {
	v := viper.NewWithOptions(viper.ExperimentalBindStruct())
	v.SetEnvPrefix("FITLEDGER")
	v.SetEnvKeyReplacer(strings.NewReplacer(".", "_"))
	v.AutomaticEnv()
	if file != "" {
		v.SetConfigFile(file)
		v.SetConfigType("yaml")
		if err := v.ReadInConfig(); err != nil {
			return Config{}, fmt.Errorf("read %s: %w", file, err)
		}
	}
	for _, name := range []string{"data", "http", "grpc", "allow-plaintext"} {
		if flags.Changed(name) {
			v.Set(strings.ReplaceAll(name, "-", "_"), flags.Lookup(name).Value.String())
		}
	}
	c := Default()
	err := v.UnmarshalExact(&c, viper.DecodeHook(mapstructure.ComposeDecodeHookFunc(
		mapstructure.TextUnmarshallerHookFunc(), mapstructure.StringToTimeDurationHookFunc(), mapstructure.StringToWeakSliceHookFunc(","),
	)))
	if err == nil {
		err = errors.Join(c.expandSecrets(), c.check(), c.checkCluster(), c.Limits.checkServer(), c.Health.Check())
	}
	if err != nil {
		return Config{}, fmt.Errorf("configuration: %w", err)
	}
	return c, nil
}

var variableReference = regexp.MustCompile(`\$\{\w+\}`)

// expandSecrets replaces each ${NAME} with the value of that environment variable, so that passwords can stay out of
// the file.
func (c *Config) expandSecrets() error {
	secrets := []*string{&c.Catalog, &c.ClickHouse.DSN, &c.Cluster.Storage.AccessKeyID, &c.Cluster.Storage.SecretAccessKey, &c.OIDC.ClientSecret}
	for _, databases := range [][]Database{c.Shards, c.Views} {
		for i := range databases {
			secrets = append(secrets, &databases[i].DSN)
		}
	}
	var unset []error
	for _, secret := range secrets {
		*secret = variableReference.ReplaceAllStringFunc(*secret, func(reference string) string {
			value, set := os.LookupEnv(strings.Trim(reference, "${}"))
			if !set {
				unset = append(unset, fmt.Errorf("a DSN or key uses %s, which is not set", reference))
			}
			return value
		})
	}
	return errors.Join(unset...)
}
