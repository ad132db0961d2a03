package fitness

import (
	"strings"
	"time"
)

// MaxColumnMappings is how many mappings a school keeps. Saving one more drops the least recently changed.
const MaxColumnMappings = 50

// ColumnMapping is what a school has said about the columns of tables with certain headers.
type ColumnMapping struct {
	School SchoolID
	// HeaderKey is a hash of the normalized headers.
	HeaderKey string
	Columns   []MappedColumn
	// Job is the import that last changed the mapping.
	Job     int64
	Updated time.Time
}

// MappedColumn gives one column a meaning. Its JSON is a stored format.
type MappedColumn struct {
	// Name is the column's letters.
	Name   string `json:"name"`
	Header string `json:"header,omitempty"`
	// Meaning is a field, "ignore", or item codes with slashes between them.
	Meaning string `json:"meaning"`
	// Form is the unit or form of a plain number. If it is empty, the header and the values decide.
	Form string `json:"form,omitempty"`
}

// String returns the column as COLUMN=MEANING[:FORM].
func (c MappedColumn) String() string {
	return strings.TrimSuffix(c.Name+"="+c.Meaning+":"+c.Form, ":")
}

// Entries returns the mapping as TABLE:COLUMN=MEANING[:FORM] for each column.
func (m ColumnMapping) Entries() (entries []string) {
	for _, c := range m.Columns {
		entries = append(entries, m.HeaderKey+":"+c.String())
	}
	return entries
}
