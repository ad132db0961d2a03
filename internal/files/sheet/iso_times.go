package sheet

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var isoDuration = regexp.MustCompile(`^P(?:0+Y)?(?:0+M)?(?:(\d{1,9})D)?T(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9}(?:[.,]\d+)?)S)?$`)

// ParseISODuration returns the seconds in an ISO 8601 duration such as PT3M45S.
func ParseISODuration(text string) (seconds float64, ok bool) {
	if !strings.HasPrefix(text, "P") || strings.HasSuffix(text, "T") {
		return 0, false
	}
	parts := isoDuration.FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	for i, unit := range []float64{secondsPerDay, 3600, 60, 1} {
		n, _ := strconv.ParseFloat(cmp.Or(strings.Replace(parts[i+1], ",", ".", 1), "0"), 64)
		seconds += n * unit
	}
	return seconds, true
}

var (
	excelEpoch = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	// A workbook has no time zones, so the clock time counts as it is written.
	isoZone    = regexp.MustCompile(`(:\d\d(?:[.,]\d+)?)[+-]\d\d:?\d\d$`)
	isoLayouts = []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, time.DateOnly, time.TimeOnly, "15:04"}
)

// parseISOTime converts an ISO 8601 date, time or duration, which strict workbooks use, to a number of days. The format
// is for a cell that has no time format of its own.
func parseISOTime(text string) (days float64, _ Format, ok bool) {
	if seconds, ok := ParseISODuration(text); ok {
		return seconds / secondsPerDay, HourMinuteSecond, true
	}
	text = isoZone.ReplaceAllString(strings.Trim(text, "TZ"), "$1")
	for _, layout := range isoLayouts {
		t, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		format := Date
		if t.Year() < 1900 { // The value is a time of day, with no date or a placeholder date.
			format, t = HourMinuteSecond, time.Date(1899, time.December, 30, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
		}
		return float64(t.UnixMilli()-excelEpoch.UnixMilli()) / (secondsPerDay * 1000), format, true
	}
	return 0, General, false
}

func (s *style) isoTimeCell(text string) Cell {
	days, format, ok := parseISOTime(text)
	switch {
	case !ok:
		return s.textCell(text, 0)
	case s.format.sectionFor(days).cell.Kind == Time:
		return s.numberCell(formatNumber(days), false)
	}
	return Cell{Kind: Time, Format: format, Struck: s.struck, Text: formatNumber(days)}
}
