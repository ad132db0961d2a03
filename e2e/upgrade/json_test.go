package upgrade_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// An object is a decoded JSON object.
type object map[string]any

func parse(t *testing.T, text string) (o object) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &o), text)
	return o
}

func encode(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// text returns the value at a path such as "progress.stage", or "" if there is none.
func (o object) text(path string) string {
	key, rest, nested := strings.Cut(path, ".")
	if nested {
		inner, _ := o[key].(map[string]any)
		return object(inner).text(rest)
	}
	if o[key] == nil {
		return ""
	}
	return fmt.Sprint(o[key])
}

func (o object) number(path string) int {
	n, _ := strconv.Atoi(o.text(path))
	return n
}

func (o object) list(key string) (objects []object) {
	elements, _ := o[key].([]any)
	for _, element := range elements {
		objects = append(objects, element.(map[string]any))
	}
	return objects
}

func countWhere(objects []object, key string, value any) (count int) {
	for _, o := range objects {
		if o[key] == value {
			count++
		}
	}
	return count
}

// assertResponse checks that got has every field of want. Times in got must be later by shift. got may have extra fields.
func assertResponse(t *testing.T, want, got object, shift time.Duration, what string) {
	t.Helper()
	const maxShown = 5
	if found := differences("", map[string]any(want), map[string]any(got), shift); len(found) > 0 {
		t.Errorf("%s\n  %s", what, strings.Join(found[:min(len(found), maxShown)], "\n  "))
	}
}

func differences(path string, want, got any, shift time.Duration) (found []string) {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			for _, key := range slices.Sorted(maps.Keys(want)) {
				found = append(found, differences(path+"."+key, want[key], got[key], shift)...)
			}
			return found
		}
	case []any:
		// An error's details are an open set, to which a later release may append other types.
		if got, ok := got.([]any); ok && (len(got) == len(want) || len(got) > len(want) && strings.HasSuffix(path, ".details")) {
			for i := range want {
				found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), want[i], got[i], shift)...)
			}
			return found
		}
	case string:
		if got, ok := got.(string); ok && sameText(path, want, got, shift) {
			return nil
		}
	default:
		if want == got {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %.200s; expected %.200s", path, fmt.Sprint(got), fmt.Sprint(want))}
}

func sameText(path, want, got string, shift time.Duration) bool {
	if strings.HasSuffix(path, "_token") { // a later release may encode its own tokens in another way
		return (want == "") == (got == "")
	}
	if strings.HasSuffix(path, ".params.time") { // it is stored inside a job's details, where no time is shifted
		return want == got
	}
	wantTime, wantErr := time.Parse(time.RFC3339Nano, want)
	gotTime, gotErr := time.Parse(time.RFC3339Nano, got)
	if wantErr == nil && gotErr == nil {
		return wantTime.Add(shift).Equal(gotTime)
	}
	return want == got
}
