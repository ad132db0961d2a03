package analytics

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"
)

// Bucket tells a [Node] how to use the S3 bucket that a cluster keeps its data in.
type Bucket struct {
	Region, AccessKeyID, SecretAccessKey string
	// SnapshotsURL is the URL of the folder that has the snapshots' files. It ends in a slash.
	SnapshotsURL string
	// VirtualHosted is set if URLs name the bucket at the start of their host, and not of their path.
	VirtualHosted bool
}

// uriStyle returns the value of the setting s3_uri_style. Without it, ClickHouse guesses the style from the host's name.
func (b Bucket) uriStyle() string {
	if b.VirtualHosted {
		return "virtual_hosted"
	}
	return "path"
}

// ErrorText returns an error's message with the secret key hidden. A syntax error from ClickHouse
// quotes the statement, which contains the key.
func (b Bucket) ErrorText(err error) string {
	text := err.Error()
	if exception, ok := errors.AsType[*clickhouse.Exception](err); ok {
		text = exception.Message
	}
	return strings.NewReplacer(quote(b.SecretAccessKey), "'[HIDDEN]'", b.SecretAccessKey, "[HIDDEN]").Replace(text)
}

// file returns the table function that reads and writes one object. The function has no argument for a region, and signs
// for the one in the node's own configuration.
func (b Bucket) file(url string, formatAndColumns ...string) string {
	arguments := append([]string{url, b.AccessKeyID, b.SecretAccessKey}, formatAndColumns...)
	for i := range arguments {
		arguments[i] = quote(arguments[i])
	}
	return "s3(" + strings.Join(arguments, ", ") + ")"
}

// disk returns the definition of a ClickHouse disk that stores its files under url.
func (b Bucket) disk(name, url string, readOnly bool) string {
	return fmt.Sprintf(`disk(name = '%s', type = 's3_plain_rewritable', readonly = %t, endpoint = %s, region = %s,
		access_key_id = %s, secret_access_key = %s, use_environment_credentials = false, use_adaptive_timeouts = false)`,
		name, readOnly, quote(url), quote(b.Region), quote(b.AccessKeyID), quote(b.SecretAccessKey))
}

var needsEscape = regexp.MustCompile(`[^\w ,.:/()-]`)

// quote returns text as a string literal. It escapes every character that ClickHouse could read as
// syntax, or the driver as a placeholder.
func quote(text string) string {
	return "'" + needsEscape.ReplaceAllStringFunc(text, func(character string) (escaped string) {
		for _, b := range []byte(character) {
			escaped += fmt.Sprintf(`\x%02x`, b)
		}
		return escaped
	}) + "'"
}
