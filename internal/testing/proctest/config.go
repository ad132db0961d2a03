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

// Config returns the default settings, with an admin token, no rate limit and 2-second leases. [Launch] fills in the
// data directory and the ports.
func Config() config.Config {
	cfg := config.Default()
	cfg.Data, cfg.HTTP, cfg.GRPC = "", "", ""
	cfg.AdminToken, cfg.RateLimit, cfg.LeaseDuration = "test-admin-token", 0, 2*time.Second
	return cfg
}

func writeConfig(path string, cfg config.Config) error {
	text, err := yaml.Marshal(toYAMLValue(reflect.ValueOf(cfg)))
	if err != nil {
		return fmt.Errorf("write the configuration: %w", err)
	}
	return os.WriteFile(path, text, 0o600)
}

// toYAMLValue converts a setting to the form that it has in a configuration file.
func toYAMLValue(v reflect.Value) any {
	if _, isText := v.Interface().(encoding.TextMarshaler); isText {
		return v.Interface()
	}
	if v.Kind() == reflect.Slice {
		elements := make([]any, v.Len())
		for i := range elements {
			elements[i] = toYAMLValue(v.Index(i))
		}
		return elements
	}
	if v.Kind() != reflect.Struct {
		return v.Interface()
	}
	keys := map[string]any{}
	for field, value := range v.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("mapstructure"), ","); key != "" && key != "-" {
			keys[key] = toYAMLValue(value)
		}
	}
	return keys
}
