package intake

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// RunTime says what a bare number such as 345 means in a column of run times.
type RunTime string

// The meanings of 345. The zero value leaves it to the column's header and values.
const (
	Seconds RunTime = "seconds" // 5:45
	MMSS    RunTime = "mmss"    // 3:45
)

func isTimed(item *fitness.Item) bool { return item.Unit == "s" }

// IsRun reports whether an item can take minutes, unlike a sprint.
func IsRun(item *fitness.Item) bool { return isTimed(item) && item.Max > 60_00 }

// clock spells seconds as 3'45 or 3'45.6.
func clock(value fitness.Hundredths) string {
	seconds := (value % 60_00).String()
	if value%60_00 < 10_00 {
		seconds = "0" + seconds
	}
	return fmt.Sprintf("%d'%s", value/60_00, seconds)
}

func clockOf(seconds float64) string {
	value, _ := fitness.RoundHundredths(seconds)
	return clock(value)
}

// fromMMSS reads 345 as 3:45.
func fromMMSS(n float64) (seconds float64, ok bool) {
	minutes := math.Floor(n / 100)
	return n - minutes*40, n >= 0 && n-minutes*100 < 60
}

// fromDotted reads 3.45 as 3:45, and 4.4 as 4:40.
func fromDotted(n float64) (seconds float64, ok bool) {
	digits := math.Round(n * 100)
	seconds, ok = fromMMSS(digits)
	return seconds, ok && math.Abs(n*100-digits) < 1e-3
}

// duration reads a cell of an item that is measured in seconds. The problem may be a warning.
func (c *column) duration(cell sheet.Cell, item *fitness.Item) (fitness.Hundredths, *Problem) {
	var readings []float64
	var note *Problem
	n, isBare := bare(cell)
	switch {
	case cell.Format == sheet.Percent, cell.Format == sheet.Date && !isTimeOfDay(cell):
		return 0, problem("DATE_CELL")
	case cell.Kind == sheet.Time:
		readings = timeCell(cell)
	case isBare && IsRun(item):
		if readings, note = c.bareRun(n, item); note != nil {
			return 0, note
		}
	case isBare:
		readings = []float64{n}
	default:
		readings, note = spelledTime(valueText(cell), item)
	}
	for _, seconds := range readings {
		if value, ok := plausible(seconds, item); ok {
			return value, note
		}
	}
	switch {
	case readings != nil:
		return 0, rangeProblem(fitness.ReasonOutOfRange, item)
	case IsRun(item):
		return 0, problem("NOT_A_TIME")
	}
	return 0, rangeProblem("NOT_A_NUMBER", item)
}

func isTimeOfDay(cell sheet.Cell) bool {
	days, err := strconv.ParseFloat(cell.Text, 64)
	return err == nil && days < 1
}

// isDotted reports whether a bare number is m.ss: too small for seconds or, under a header that says minutes, for mmss.
func (c *column) isDotted(n float64, item *fitness.Item) bool {
	return n > 0 && n < 60 && (n < item.Min.Float() || (c.saysMinutes() && c.runTime != Seconds))
}

func (c *column) bareRun(n float64, item *fitness.Item) ([]float64, *Problem) {
	asClock, isClock := fromMMSS(n)
	switch {
	case c.isDotted(n, item):
		if seconds, ok := fromDotted(n); ok {
			return []float64{seconds}, nil
		}
		return nil, nil
	case c.runTime == Seconds, n < 60:
		return []float64{n}, nil
	case c.runTime == MMSS && isClock:
		return []float64{asClock}, nil
	case c.runTime == MMSS:
		return nil, nil
	}
	_, fitsSeconds := plausible(n, item)
	_, fitsClock := plausible(asClock, item)
	if fitsSeconds || (isClock && fitsClock) {
		return nil, ambiguousRun(n)
	}
	return []float64{n}, nil
}

func ambiguousRun(n float64) *Problem {
	return problem("AMBIGUOUS_RUN_TIME", "seconds", n, "clock", fmt.Sprintf("%d'%02d", int(n)/100, int(n)%100))
}

// timeCell returns what an Excel time can mean, the likelier first: typing 3:45 stores 3 hours and 45 minutes.
func timeCell(cell sheet.Cell) []float64 {
	days, _ := strconv.ParseFloat(cell.Text, 64)
	seconds := math.Round(days*86400*1000) / 1000
	shifted := math.Floor(seconds/60) + math.Mod(seconds, 60)/100
	switch {
	case cell.Format == sheet.HourMinute && math.Mod(seconds, 60) == 0:
		return []float64{shifted, seconds}
	case seconds >= 3600 || math.Mod(seconds, 60) == 0:
		return []float64{seconds, shifted}
	}
	return []float64{seconds}
}

var (
	timePart  = regexp.MustCompile(`(\d+)(\D*)`)
	timeOfDay = regexp.MustCompile(`(?i)^上午\s*|\s*(am|上午)$`)
)

// marker is what follows a number in a spelled time.
type marker uint8

const (
	noMarker marker = iota
	minuteWord
	minuteSign
	secondMarker
	colon
	point
	unknownMarker
)

func markerOf(text string) marker {
	switch text = strings.TrimSpace(text); text {
	case "":
		return noMarker
	case `"`:
		return secondMarker
	case ":":
		return colon
	case ".", ",":
		return point
	}
	switch k := key(text); {
	case k == "" && !strings.ContainsAny(text, "+<>~?%"):
		return minuteSign
	case unitSize(k, "s") == 60:
		return minuteWord
	case unitSize(k, "s") == 1:
		return secondMarker
	}
	return unknownMarker
}

// spelledTime returns the seconds that text such as 3'45", 4分3秒, 0:03:45 or 8"5 can mean, the likelier first.
func spelledTime(text string, item *fitness.Item) ([]float64, *Problem) {
	text = timeOfDay.ReplaceAllString(text, "")
	parts := timePart.FindAllStringSubmatch(text, 5)
	if parts == nil || len(parts) > 4 || !isDigit(rune(text[0])) {
		return nil, nil
	}
	var digits [4]string
	var marks [4]marker
	for i, part := range parts {
		if digits[i], marks[i] = part[1], markerOf(part[2]); marks[i] == unknownMarker || len(part[1]) > 9 {
			return nil, nil
		}
	}
	// decimal joins the group at i and the one after it, as seconds and their fraction.
	decimal := func(i int) float64 {
		n, _ := strconv.ParseFloat(digits[i]+"."+digits[i+1], 64)
		return n
	}
	first, _ := strconv.ParseFloat(digits[0], 64)
	last := marks[len(parts)-1]
	inSeconds := !IsRun(item) || first >= item.Min.Float()
	switch {
	case len(parts) == 1 && last == secondMarker, len(parts) == 1 && last == minuteSign && !IsRun(item):
		return []float64{first}, nil
	case len(parts) == 1:
		return []float64{first * 60}, nil
	case last == minuteWord: // 3.5分 may be 3:30 or 3:50.
		return nil, nil
	case len(parts) == 2 && inSeconds && (marks[0] == secondMarker || marks[0] == point || (!IsRun(item) && first > 0 && marks[0] == minuteSign)):
		return []float64{decimal(0)}, nil
	case len(parts) == 2 && marks[0] == point:
		if seconds, ok := fromDotted(decimal(0)); ok {
			return []float64{seconds}, nil
		}
		return nil, nil
	case len(digits[1]) > 2 || decimal(1) >= 60:
		return nil, nil
	}
	var readings []float64
	if marks[0] == colon && marks[1] == colon && len(digits[2]) <= 2 && decimal(2) < 60 {
		minutes, _ := strconv.ParseFloat(digits[1], 64)
		readings = append(readings, first*3600+minutes*60+decimal(2))
	}
	if len(parts) < 4 {
		readings = append(readings, first*60+decimal(1))
	}
	if len(parts) == 2 && len(digits[1]) == 1 && (marks[0] != minuteWord || last != secondMarker) {
		return readings, warning("SHORT_SECONDS", "read_as", clockOf(readings[0]))
	}
	return readings, nil
}
