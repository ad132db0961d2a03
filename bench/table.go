package main

import (
	"fmt"
	"io"
	"log"
	"math"
	"slices"
	"strconv"
	"time"
)

// sample is repeated measurements of one thing.
type sample []float64

func (s sample) quantile(q float64) float64 {
	return slices.Sorted(slices.Values(s))[int(math.Ceil(q*float64(len(s))))-1]
}

func (s sample) median() float64 { return s.quantile(0.5) }

// describe gives the median and, as the spread, the least and the greatest.
func (s sample) describe(unit string) string {
	if len(s) == 1 {
		return number(s[0]) + " " + unit
	}
	return fmt.Sprintf("%s %s (%s–%s)", number(s.median()), unit, number(slices.Min(s)), number(slices.Max(s)))
}

// number keeps three significant digits.
func number(f float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'g', 3, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// target turns the two medians into a ratio, and says whether that is good enough.
type target struct {
	text  string
	ratio func(ours, baseline float64) float64
	met   func(ratio float64) bool
}

func quotient(a, b float64) float64 { return a / b }

// atLeast is for rates.
func atLeast(bound float64) target {
	return target{"≥ " + number(bound), quotient, func(ratio float64) bool { return ratio >= bound }}
}

// atMost is for times and sizes.
func atMost(bound float64) target {
	return target{"≤ " + number(bound), quotient, func(ratio float64) bool { return ratio <= bound }}
}

// faster is for times that are compared as speeds.
func faster(bound float64) target {
	t := atLeast(bound)
	t.ratio = func(ours, baseline float64) float64 { return baseline / ours }
	return t
}

// table gathers the rows, as Markdown.
type table struct{ comparisons, figures []string }

func (t *table) compare(work, unit string, ours, baseline sample, goal target) {
	ratio, verdict := goal.ratio(ours.median(), baseline.median()), goal.text
	if !goal.met(ratio) {
		verdict += ", **missed**"
	}
	row := fmt.Sprintf("| %s | %s | %s | %s | %s |", work, ours.describe(unit), baseline.describe(unit), number(ratio), verdict)
	log.Println(row)
	t.comparisons = append(t.comparisons, row)
}

func (t *table) figure(what, format string, args ...any) {
	row := fmt.Sprintf("| %s | %s |", what, fmt.Sprintf(format, args...))
	log.Println(row)
	t.figures = append(t.figures, row)
}

func (t *table) print(w io.Writer) {
	lines := slices.Concat(
		[]string{"| Work | Fitledger | Baseline | Ratio | Target |", "|---|---|---|---|---|"}, t.comparisons,
		[]string{"", "| Also measured | |", "|---|---|"}, t.figures,
	)
	for _, line := range lines {
		_, _ = fmt.Fprintln(w, line)
	}
}

// takeTurns measures each side once a round.
func takeTurns(sides ...func() (float64, error)) ([]sample, error) {
	samples := make([]sample, len(sides))
	for range rounds {
		for i, side := range sides {
			value, err := side()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], value)
		}
	}
	return samples, nil
}

// meanTime returns a side that gives the mean milliseconds of so many calls, one after another.
func meanTime(calls int, call func(i int) error) func() (float64, error) {
	return func() (float64, error) {
		start := time.Now()
		for i := range calls {
			if err := call(i); err != nil {
				return 0, err
			}
		}
		return milliseconds(time.Since(start)) / float64(calls), nil
	}
}
