package fitness

import (
	"cmp"
	"maps"
	"slices"
)

// BandName is what people call a band.
type BandName struct {
	English string `yaml:"name"`
	Chinese string `yaml:"name_zh"`
}

// usualBandNames apply where a definition gives none. A loaded definition cannot change, so the national standard's
// names are here.
var usualBandNames = map[string]BandName{
	"excellent": {"Excellent", "优秀"}, "good": {"Good", "良好"}, "pass": {"Pass", "及格"}, "fail": {"Fail", "不及格"},
	"low": {"Low", "低体重"}, "normal": {"Normal", "正常"}, "overweight": {"Overweight", "超重"}, "obese": {"Obese", "肥胖"},
}

// BandName returns a band's names. A name that is not known is the English one, or else the band itself.
func (s *Standard) BandName(band string) BandName {
	name, ok := s.bandNames[band]
	if !ok {
		name = usualBandNames[band]
	}
	return BandName{cmp.Or(name.English, band), cmp.Or(name.Chinese, name.English, band)}
}

// AllBands returns the bands of scores from best to worst, and then the other bands of ranges in alphabetical order.
func (s *Standard) AllBands() []string {
	ofRanges := map[string]bool{}
	for _, g := range s.groups {
		for _, ranges := range g.ranges {
			for _, r := range ranges {
				ofRanges[r.Band] = true
			}
		}
	}
	var ofScores []string
	for _, band := range s.Bands {
		ofScores = append(ofScores, band.Name)
		delete(ofRanges, band.Name)
	}
	return append(ofScores, slices.Sorted(maps.Keys(ofRanges))...)
}

func (s *Standard) checkBandNames() error {
	const maxNameBytes = 100
	bands := s.AllBands()
	for _, band := range slices.Sorted(maps.Keys(s.bandNames)) {
		if !slices.Contains(bands, band) {
			return invalidStandard("band_names", "%.64q is not a band of this standard", band)
		}
		if name := s.bandNames[band]; max(len(name.English), len(name.Chinese)) > maxNameBytes {
			return invalidStandard("band_names."+band, "is longer than %d bytes", maxNameBytes)
		}
	}
	return nil
}
