package proctest

import (
	"encoding"
	"fmt"
	"os"
	"reflect"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/fitledger/fitledger/internal/app/config"
)

// Config returns the default settings, with an admin token, no rate limit and short leases.
// [Launch] fills in the data directory and the ports.
func Config() config.Config {
	cfg := config.Default()
	cfg.Data, cfg.HTTP, cfg.GRPC = "", "", ""
	cfg.AdminToken, cfg.RateLimit, cfg.LeaseDuration = "test-admin-token", 0, 2*time.Second
	return cfg
}

func writeConfig(path string, cfg config.Config) error {
	text, err := yaml.Marshal(plain(reflect.ValueOf(cfg)))
	if err != nil {
		return fmt.Errorf("write the configuration: %w", err)
	}
	return os.WriteFile(path, text, 0o600)
}

// plain turns a setting into what a configuration file says for it.
func plain(v reflect.Value) any {
	if _, spelt := v.Interface().(encoding.TextMarshaler); spelt {
		return v.Interface()
	}
	if v.Kind() == reflect.Slice {
		elements := make([]any, v.Len())
		for i := range elements {
			elements[i] = plain(v.Index(i))
		}
		return elements
	}
	if v.Kind() != reflect.Struct {
		return v.Interface()
	}
	keys := map[string]any{}
	for field, value := range v.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("mapstructure"), ","); key != "" && key != "-" {
			keys[key] = plain(value)
		}
	}
	return keys
}
