//go:build unix

package modeltest_test

import (
	"maps"
)

// This file is the model of the corrections test. It knows students by their national number, and has no versions.

// pupil is the model of a student's record.
type pupil struct {
	number, name string
	school       int32
	// since is the date of the campaign whose file brought the student to their school.
	since                    string
	nameByHand, schoolByHand bool
	merged, withdrawn        bool
}

func (p pupil) listed() bool { return p.number != "" && !p.merged && !p.withdrawn }

type entryKey struct {
	campaign int32
	number   string
}

// entry is the model of a scorecard on a roster. A student who is not on a roster has no entry.
type entry struct {
	placement
	values map[string]value
}

type value struct {
	reading
	byHand bool
}

func (e *entry) clone() *entry {
	if e == nil {
		return nil
	}
	return &entry{e.placement, maps.Clone(e.values)}
}

// fileRow is one row of a school's file.
type fileRow struct {
	number, name string
	placement
	readings map[string]reading
}

// The parts of a scorecard, besides its results, that can change after an import.
const (
	rosterPart = "roster"
	gradePart  = "grade"
	classPart  = "class"
)

// lastImport is what the model remembers in order to revert the latest import.
type lastImport struct {
	job              int64
	school, campaign int32
	// rows are the accepted rows. pupils and entries are their students and scorecards from before the import.
	rows    []fileRow
	pupils  map[string]pupil
	entries map[string]*entry
	// changed has the parts of each scorecard that someone has decided since the import.
	changed map[entryKey]map[string]bool
	// used has the scorecards that a person has written to, transferred or merged into since the import.
	used map[entryKey]bool
}

// district is the model of a whole deployment.
type district struct {
	dates   map[int32]string
	pupils  map[string]pupil
	entries map[entryKey]*entry
	last    *lastImport
}

func (d *district) noteChange(k entryKey, part string) {
	if d.last == nil {
		return
	}
	if d.last.changed[k] == nil {
		d.last.changed[k] = map[string]bool{}
	}
	d.last.changed[k][part] = true
}

func (d *district) noteUse(k entryKey) {
	if d.last != nil {
		d.last.used[k] = true
	}
}

// importFile applies a school's file, and returns how many rows it rejects.
func (d *district) importFile(school, campaign int32, rows []fileRow) (rejected int32) {
	d.last = &lastImport{
		school: school, campaign: campaign, pupils: map[string]pupil{}, entries: map[string]*entry{},
		changed: map[entryKey]map[string]bool{}, used: map[entryKey]bool{},
	}
	for _, row := range rows {
		k := entryKey{campaign, row.number}
		p, e := d.pupils[row.number], d.entries[k]
		if e != nil && e.School != school {
			rejected++
			continue
		}
		d.last.rows, d.last.pupils[row.number], d.last.entries[row.number] = append(d.last.rows, row), p, e.clone()
		switch {
		case !p.listed():
			p = pupil{number: row.number, name: row.name, school: school, since: d.dates[campaign]}
		case p.school != school && !p.schoolByHand && d.dates[campaign] > p.since:
			p.school, p.since = school, d.dates[campaign]
		case p.school == school && !p.nameByHand:
			p.name = row.name
		}
		if e == nil {
			e = &entry{values: map[string]value{}}
		}
		e.placement = row.placement
		for item, r := range row.readings {
			if !e.values[item].byHand {
				e.values[item] = value{reading: r}
			}
		}
		d.pupils[row.number], d.entries[k] = p, e
	}
	return rejected
}

// revert undoes the latest import, apart from what has changed since. It returns the students whose rename or transfer
// stays.
func (d *district) revert() (kept []string) {
	for _, row := range d.last.rows {
		d.revertEntry(row)
	}
	for _, row := range d.last.rows {
		if !d.revertPupil(row) {
			kept = append(kept, row.number)
		}
	}
	d.last = nil
	return kept
}

func (d *district) revertEntry(row fileRow) {
	k := entryKey{d.last.campaign, row.number}
	e, before, changed := d.entries[k], d.last.entries[row.number], d.last.changed[k]
	if e == nil || e.School != d.last.school {
		return
	}
	for item := range row.readings {
		if changed[item] {
			continue
		}
		delete(e.values, item)
		if before != nil && before.values[item].live() {
			e.values[item] = before.values[item]
		}
	}
	switch {
	case before != nil:
		if !changed[gradePart] {
			e.Grade = before.Grade
		}
		if !changed[classPart] {
			e.Class = before.Class
		}
	case len(e.values) == 0 && !changed[rosterPart]:
		delete(d.entries, k)
	}
}

// revertPupil returns false if the import's rename or transfer has to stay.
func (d *district) revertPupil(row fileRow) bool {
	p, before, school := d.pupils[row.number], d.last.pupils[row.number], d.last.school
	defer func() { d.pupils[row.number] = p }()
	onARoster, usedAtSchool := false, false
	for k, e := range d.entries {
		if k.number == row.number {
			onARoster, usedAtSchool = true, usedAtSchool || (e.School == school && d.last.used[k])
		}
	}
	stillThere := !p.merged && p.school == school
	switch {
	case !before.listed():
		p.withdrawn = stillThere && !p.nameByHand && !p.schoolByHand && !onARoster
	case before.school != school && (before.school != p.school || p.merged):
		if !stillThere || p.schoolByHand || usedAtSchool {
			return false
		}
		p.school, p.since = before.school, before.since
	case before.name != p.name:
		if !stillThere || p.nameByHand {
			return false
		}
		p.name = before.name
	}
	return true
}

func (d *district) writeByHand(k entryKey, item string, r reading) {
	if e := d.entries[k]; e.values[item].reading != r {
		e.values[item] = value{r, true}
		d.noteChange(k, item)
		d.noteUse(k)
	}
}

func (d *district) rename(number, name string) {
	p := d.pupils[number]
	p.name, p.nameByHand = name, true
	d.pupils[number] = p
}

// transfer requests and confirms a transfer. It returns false if the school has nothing to ask for.
func (d *district) transfer(k entryKey, to int32, class string) bool {
	p, e := d.pupils[k.number], d.entries[k]
	from := p.school
	if from == to && e != nil {
		from = e.School
	}
	if from == to {
		return false
	}
	p.school, p.schoolByHand = to, true
	d.pupils[k.number] = p
	if e == nil || e.School != from {
		return true
	}
	e.School = to
	d.noteChange(k, rosterPart)
	d.noteUse(k)
	if class != "" && class != e.Class {
		e.Class = class
		d.noteChange(k, classPart)
	}
	return true
}

// merge gives the source's scorecards to the target. If both have a result, preferSource says which one stays. Either
// way, a revert of the target's import then leaves the result alone, and also a grade or class that the two shared.
func (d *district) merge(source, target string, preferSource bool) {
	for campaign := range d.dates {
		from, to := entryKey{campaign, source}, entryKey{campaign, target}
		e := d.entries[from]
		if e == nil {
			continue
		}
		delete(d.entries, from)
		if d.entries[to] == nil {
			d.entries[to] = &entry{e.placement, map[string]value{}}
		}
		d.noteChange(to, rosterPart)
		d.noteUse(to)
		if e.Grade == d.entries[to].Grade {
			d.noteChange(to, gradePart)
		}
		if e.Class == d.entries[to].Class {
			d.noteChange(to, classPart)
		}
		for item, v := range e.values {
			if other := d.entries[to].values[item]; !other.live() || (preferSource && other.reading != v.reading) {
				d.entries[to].values[item] = v
			}
			d.noteChange(to, item)
		}
	}
	p := d.pupils[source]
	p.merged = true
	d.pupils[source] = p
}

// scored returns an entry as a scorecard with its derived results and scores. Its versions mean nothing.
func (e *entry) scored() *card {
	c := newCard()
	c.Enrolled, c.Placement = true, e.placement
	for item, v := range e.values {
		c.Results[item] = result{reading: v.reading}
	}
	c.score()
	return c
}
