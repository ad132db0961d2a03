package fitness

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// Hundredths is an exact decimal with two places: 711 is 7.11 of some unit.
type Hundredths int32

// maxHundredths leaves room to add and subtract two values without overflow.
const maxHundredths = 1_000_000_000

// RoundHundredths rounds f half away from zero. It fails for NaN and beyond ±10 million.
func RoundHundredths(f float64) (Hundredths, bool) {
	// The float64 nearest to 1.005 is 1.00499..., so round in two steps to get the 1.01 that the user expects.
	scaled := math.Round(math.Round(f*1e7) / 1e5)
	if !(math.Abs(scaled) <= maxHundredths) {
		return 0, false
	}
	return Hundredths(scaled), true
}

// Float returns the value in its unit.
func (h Hundredths) Float() float64 { return float64(h) / 100 }

// String returns the value in its unit, without trailing zeros.
func (h Hundredths) String() string { return strconv.FormatFloat(h.Float(), 'f', -1, 64) }

// UnmarshalText reads a decimal with at most two places.
func (h *Hundredths) UnmarshalText(text []byte) error {
	f, err := strconv.ParseFloat(string(text), 64)
	rounded, ok := RoundHundredths(f)
	if err != nil || !ok || rounded.Float() != f {
		return fmt.Errorf("%q is not a number with at most two decimals", text)
	}
	*h = rounded
	return nil
}

// Date is a calendar day written as the number yyyymmdd, which sorts by time.
type Date int32

// The range of years that every engine can store as a date.
const (
	minYear = 1970
	maxYear = 2148
)

// ParseDate reads YYYY-MM-DD.
func ParseDate(text string) (Date, error) {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil || t.Year() < minYear || t.Year() > maxYear {
		return 0, fmt.Errorf("%q is not a date of the form YYYY-MM-DD between %d and %d", text, minYear, maxYear)
	}
	return DateOf(t), nil
}

// DateOf returns the day of t.
func DateOf(t time.Time) Date { return Date(t.Year()*10000 + int(t.Month())*100 + t.Day()) }

// Time returns the day's midnight in UTC.
func (d Date) Time() time.Time {
	return time.Date(int(d/10000), time.Month(d/100%100), int(d%100), 0, 0, 0, 0, time.UTC)
}

// String returns YYYY-MM-DD.
func (d Date) String() string { return d.Time().Format(time.DateOnly) }

// AcademicYear returns the calendar year in which the date's school year began. A school year begins on 1 September.
func (d Date) AcademicYear() int {
	if d%10000 < 901 {
		return int(d/10000) - 1
	}
	return int(d / 10000)
}

// NextAcademicYear returns the first day of the academic year after the date's.
func (d Date) NextAcademicYear() Date { return Date((d.AcademicYear()+1)*10000 + 901) }

// Sex selects a standard's tables. The numbers are those of the national template.
type Sex uint8

// The sexes that standards tell apart.
const (
	Male   Sex = 1
	Female Sex = 2
)

// String returns M or F.
func (s Sex) String() string { return nameOf(s, "", "M", "F") }

// Other returns the other sex.
func (s Sex) Other() Sex { return Male + Female - s }

// UnmarshalText reads M or F.
func (s *Sex) UnmarshalText(text []byte) error { return parseName(s, text, "", "M", "F") }

// Grade is the year of schooling, from 1 to MaxGrade.
type Grade uint8

// MaxGrade is the last year of university.
const MaxGrade Grade = 16

// ChineseName returns the grade as schools write it, such as 初二.
func (g Grade) ChineseName() string {
	return nameOf(g, "", "一年级", "二年级", "三年级", "四年级", "五年级", "六年级", "初一", "初二", "初三", "高一", "高二", "高三", "大一", "大二", "大三", "大四")
}

func nameOf[T ~uint8](value T, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return strconv.Itoa(int(value))
}

// parseName is the reverse of nameOf. The zero value's name is never accepted.
func parseName[T ~uint8](into *T, text []byte, names ...string) error {
	for i := 1; i < len(names); i++ {
		if names[i] == string(text) {
			*into = T(i)
			return nil
		}
	}
	return fmt.Errorf("%q is not one of %v", text, names[1:])
}
