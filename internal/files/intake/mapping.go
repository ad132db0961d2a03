package intake

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// noHeaderKey is the header key of rows that have no header. Their mapping is never saved, because nothing shows that
// another such file has the same columns.
const noHeaderKey = "none"

// Where a column's meaning came from. These strings are stored with import jobs and returned to clients.
const (
	mappedByOption = "option"
	mappedBySaved  = "saved"
)

const maxMappingEntries = 500

// mappingEntry is one entry of Options.Mapping or Options.SavedMapping.
type mappingEntry struct {
	fitness.MappedColumn
	text string
	// headerKey is empty if the entry applies to every table.
	headerKey string
	index     int
	source    string
}

var mappingSyntax = regexp.MustCompile(`^(?:(none|[0-9a-f]{16}):)?([A-Za-z]{1,3})=([^:\pC]{1,400})(?::([^:\pC]{1,64}))?$`)

func parseMappingEntry(text, source string) (*mappingEntry, error) {
	m := mappingSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return nil, apperr.InvalidField("mapping", "%q must look like F=weight or F=weight:lb, with an optional header key and colon before it", excerpt(text))
	}
	e := &mappingEntry{MappedColumn: fitness.MappedColumn{Name: strings.ToUpper(m[2]), Meaning: m[3], Form: m[4]}, text: m[0], headerKey: m[1], source: source}
	for _, letter := range e.Name {
		e.index = e.index*26 + int(letter-'A') + 1
	}
	if e.index--; e.index >= sheet.DefaultLimits.Columns {
		return nil, apperr.InvalidField("mapping", "%q is past the last column, %s", e.text, sheet.ColumnName(sheet.DefaultLimits.Columns-1))
	}
	return e, nil
}

// CheckMapping validates the entries of Options.Mapping for a standard.
func CheckMapping(std *fitness.Standard, entries []string) error {
	_, err := newMapping(std, Options{Mapping: entries})
	return err
}

// mapping has the meanings that the options give to columns, by header key.
type mapping struct {
	explicit, saved map[string][]*mappingEntry
	// inOrder has the explicit entries as they were given.
	inOrder []*mappingEntry
}

func newMapping(std *fitness.Standard, opts Options) (*mapping, error) {
	if len(opts.Mapping) > maxMappingEntries {
		return nil, apperr.InvalidField("mapping", "may have at most %d entries", maxMappingEntries)
	}
	m := &mapping{explicit: map[string][]*mappingEntry{}, saved: map[string][]*mappingEntry{}}
	for _, text := range opts.Mapping {
		e, err := parseMappingEntry(text, mappedByOption)
		if err != nil {
			return nil, err
		}
		if _, ok := parseMeaning(std, e.MappedColumn); !ok {
			return nil, unknownMeaning(std, e)
		}
		if slices.ContainsFunc(m.explicit[e.headerKey], func(other *mappingEntry) bool { return other.index == e.index && other.MappedColumn != e.MappedColumn }) {
			return nil, apperr.InvalidField("mapping", "gives column %s two meanings", e.Name)
		}
		m.explicit[e.headerKey], m.inOrder = append(m.explicit[e.headerKey], e), append(m.inOrder, e)
	}
	for _, text := range opts.SavedMapping {
		e, err := parseMappingEntry(text, mappedBySaved)
		if err != nil {
			return nil, err
		}
		m.saved[e.headerKey] = append(m.saved[e.headerKey], e)
	}
	return m, nil
}

func unknownMeaning(std *fitness.Standard, e *mappingEntry) error {
	var names []string
	for _, meaning := range Meanings(std) {
		if meaning.Name == e.Meaning {
			return apperr.InvalidField("mapping", "in %q, the form must be left out or be one of [%s]", e.text, strings.Join(meaning.Forms, " "))
		}
		names = append(names, meaning.Name)
	}
	return apperr.InvalidField("mapping", "in %q, the meaning must be one of %s, %s", e.text, strings.Join(names, ", "), meaningAuto)
}

// headerKeyOf returns the key that identifies a header, whatever its case, width, spacing and punctuation. Saved
// mappings are stored under it, so it must not change.
func headerKeyOf(headerRow int, columns []*column) string {
	if headerRow == 0 {
		return noHeaderKey
	}
	var titles strings.Builder
	for _, c := range columns {
		titles.WriteString(lookupKey(c.title) + "\n")
	}
	sum := sha256.Sum256([]byte(strings.TrimRight(titles.String(), "\n")))
	return hex.EncodeToString(sum[:8])
}

// applyMapping gives the columns of a header their mapped meanings. It adds untitled columns where the mapping goes
// past the header.
func (f *File) applyMapping(key string, columns []*column) []*column {
	// Later entries take precedence.
	entries := slices.Concat(f.mapping.saved[key], f.mapping.explicit[""], f.mapping.explicit[key])
	if len(columns) > 0 && isReasonTitle(columns[0].title) {
		// An error workbook's headers already say what was mapped, and its columns are in other places.
		entries = f.mapping.explicit[key]
	}
	for _, e := range entries {
		for len(columns) <= e.index {
			columns = append(columns, &column{index: len(columns)})
		}
		columns[e.index].mapped = e
	}
	for _, c := range columns {
		if c.isMapped() {
			f.applyMeaning(c)
		}
	}
	// A field that is mapped to one column is not also read from a column whose header names it.
	for _, c := range columns {
		if c.field != "" && !c.isMapped() && slices.ContainsFunc(columns, func(other *column) bool {
			return other.isMapped() && other.field != "" && (other.field == c.field || (other.isGrade() && c.isGrade()))
		}) {
			c.ignoreReason = ignoredUnneeded
		}
	}
	return columns
}

func (c *column) isMapped() bool { return c.mapped != nil && c.mapped.Meaning != meaningAuto }

func (c *column) isGrade() bool {
	return c.field == gradeField || c.field == gradeCodeField || c.field == gradeNumberField
}

// applyMeaning replaces what the header says with what the mapping says.
func (f *File) applyMeaning(c *column) {
	h, ok := parseMeaning(f.std, c.mapped.MappedColumn)
	if !ok {
		// A saved meaning may be from another standard. The header cannot stand in, since the school has overruled it.
		c.parsedHeader, c.ignoreReason = parsedHeader{}, ignoredUnknown
		return
	}
	isRun := h.items != nil && IsRun(h.items[0])
	switch overruled := isRun && c.mapped.source == mappedBySaved && f.opts.RaceTimeFormat != ""; {
	case h.items != nil && h.units == nil:
		h.units = c.units
	case isRun && !overruled:
		c.mappedTimeFormat = runForms[c.mapped.Form].format
	case h.field == sexField:
		c.sexCodes = parseSexCodes(c.title)
	case slices.Contains(lineFields, h.field):
		// findResultLines reads the column, if the table has the others that it needs.
		h.field, h.units, c.ignoreReason = "", c.units, ignoredUnknown
	case !h.known:
		c.ignoreReason = ignoredUnneeded
	}
	if c.parsedHeader = h; h.items != nil && c.mapped.Form == "" {
		c.readScale()
	} else if step := sprintSteps[c.mapped.Form]; step != 0 {
		c.scale = scale{step: step, stated: true}
	}
}

func (t *table) columnsMappedTo(f field) (columns []*column) {
	for _, c := range t.columns {
		if c.isMapped() && c.mapped.Meaning == string(f) {
			columns = append(columns, c)
		}
	}
	return columns
}

// unusedMeaning says why a column that has a meaning in the mapping is not read.
func (c *column) unusedMeaning() *Problem {
	if slices.Contains(lineFields, field(c.mapped.Meaning)) {
		return newWarning("MEANING_INCOMPLETE", "meaning", c.mapped.Meaning)
	}
	return newWarning("SAVED_MEANING_UNKNOWN", "meaning", c.mapped.MappedColumn)
}

// keepMappedColumns reads the columns that are mapped to an item, even if their values look like scores.
func (t *table) keepMappedColumns() {
	for _, c := range t.keptColumns {
		if c.isMapped() && c.ignoreReason == ignoredScore {
			c.ignoreReason = ""
		}
	}
}

// reportMapping sets File.SavedMapping and File.NewMappings, and warns of explicit entries that no table has used.
// tables are all the tables in File.Sheets.
func (f *File) reportMapping(tables []*table) {
	seen := map[string]bool{}
	for _, t := range tables {
		if seen[t.headerKey] {
			continue
		}
		seen[t.headerKey] = true
		for _, c := range t.columns {
			if c.mapped != nil && c.mapped.source == mappedBySaved {
				f.SavedMapping = append(f.SavedMapping, c.mapped.text)
			}
		}
	}
	for _, e := range f.mapping.inOrder {
		if e.headerKey != "" && !seen[e.headerKey] {
			f.addProblems("", newWarning("MAPPING_NOT_USED", "entry", strconv.Quote(e.text)))
		}
	}
	for _, t := range f.tables {
		isChanged := slices.ContainsFunc(t.columns, func(c *column) bool { return c.mapped != nil && c.mapped.source == mappedByOption })
		if isChanged && seen[t.headerKey] && t.headerKey != noHeaderKey && !t.isErrorWorkbook() {
			f.NewMappings = append(f.NewMappings, t.mappingToSave())
			delete(seen, t.headerKey)
		}
	}
}

func (t *table) mappingToSave() fitness.ColumnMapping {
	m := fitness.ColumnMapping{HeaderKey: t.headerKey}
	for _, c := range t.columns {
		if c.isMapped() {
			saved := c.mapped.MappedColumn
			saved.Header = c.title
			m.Columns = append(m.Columns, saved)
		}
	}
	return m
}
