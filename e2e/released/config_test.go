package released_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/fitledger/fitledger/internal/testing/proctest"
)

func TestReleasedConfigKeysRemain(t *testing.T) {
	t.Parallel()
	requireReleased(t, "config.txt", configKeys("", reflect.TypeOf(proctest.Config())))
}

// configKeys lists the configuration keys of a type, from its mapstructure tags.
func configKeys(prefix string, setting reflect.Type) (keys []string) {
	if setting.Kind() == reflect.Slice {
		setting = setting.Elem()
	}
	if setting.Kind() != reflect.Struct {
		return nil
	}
	for field := range setting.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("mapstructure"), ","); key != "" && key != "-" {
			keys = append(keys, prefix+key)
			keys = append(keys, configKeys(prefix+key+".", field.Type)...)
		}
	}
	return keys
}
