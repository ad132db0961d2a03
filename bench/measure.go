package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
)

// measureInTurns runs each measurement once per round, so that a change in the machine's load affects all of them
// alike.
func measureInTurns(measurements ...func() (float64, error)) ([]sample, error) {
	samples := make([]sample, len(measurements))
	for range rounds {
		for i, measure := range measurements {
			value, err := measure()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], value)
		}
	}
	return samples, nil
}

// meanTime returns a measurement of the mean time of sequential calls, in milliseconds.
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

// sample is a set of repeated measurements of one quantity.
type sample []float64

func (s sample) quantile(q float64) float64 {
	return slices.Sorted(slices.Values(s))[int(math.Ceil(q*float64(len(s))))-1]
}

func (s sample) median() float64 { return s.quantile(0.5) }

// describe formats the median, followed by the minimum and maximum.
func (s sample) describe(unit string) string {
	if len(s) == 1 {
		return formatNumber(s[0]) + " " + unit
	}
	return fmt.Sprintf("%s %s (%s–%s)", formatNumber(s.median()), unit, formatNumber(slices.Min(s)), formatNumber(slices.Max(s)))
}

// formatNumber rounds to three significant digits.
func formatNumber(f float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'g', 3, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// poll calls done at a fixed 5 ms interval, which is the resolution of the times that are measured with it.
func poll(ctx context.Context, done func() (bool, error)) error {
	for ctx.Err() == nil {
		if finished, err := done(); finished || err != nil {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
	return ctx.Err()
}
