package sheet

import "strings"

// maxStyles is four times the number of cell formats that Excel allows.
const maxStyles = 1 << 18

// styles is a workbook's table of formats. A cell refers to a cell format, which refers to a number format and a font.
type styles struct {
	custom      map[int]string // format codes, by number format id
	fonts       struckFonts
	cellFormats []style
}

// style is a cell format.
type style struct {
	formatID, fontID int

	// resolve sets the other fields.
	format *numberFormat
	struck bool
}

// struckFonts tells for each font of a workbook whether it is struck through.
type struckFonts []bool

func (f struckFonts) has(font int) bool { return 0 <= font && font < len(f) && f[font] }

func (s *styles) defineFormat(id int, code string) error {
	if s.custom == nil {
		s.custom = map[int]string{}
	}
	s.custom[id] = strings.Clone(code)
	return s.checkSize()
}

func (s *styles) addFont(struck bool) error {
	s.fonts = append(s.fonts, struck)
	return s.checkSize()
}

func (s *styles) addCellFormat(formatID, fontID int) error {
	s.cellFormats = append(s.cellFormats, style{formatID: formatID, fontID: fontID})
	return s.checkSize()
}

func (s *styles) checkSize() error {
	if max(len(s.custom)+len(s.cellFormats), len(s.fonts)) > maxStyles {
		return refuse(TooLarge, "the workbook has more than the limit of %d cell formats: copy its values to a new one", maxStyles)
	}
	return nil
}

// maxParsedFormatBytes limits the format codes that are parsed for one workbook. Excel allows about 250 codes.
const maxParsedFormatBytes = 1 << 20

// resolve looks up the number format and the font of each cell format. They may be defined in any order.
func (s *styles) resolve() {
	parsed, parsedBytes := map[int]*numberFormat{}, 0
	for i := range s.cellFormats {
		style := &s.cellFormats[i]
		if parsed[style.formatID] == nil {
			code, ok := s.custom[style.formatID]
			if !ok {
				code = builtInFormats[style.formatID]
			}
			if parsedBytes += len(code); parsedBytes > maxParsedFormatBytes && code != "" {
				parsed[style.formatID] = unknownFormat(code)
			} else {
				parsed[style.formatID] = parseNumberFormat(code)
			}
		}
		style.format, style.struck = parsed[style.formatID], s.fonts.has(style.fontID)
	}
}

var generalStyle = style{format: generalFormat}

// at returns a cell format. As in Excel, an unknown one means General.
func (s *styles) at(index int) *style {
	if index < 0 || index >= len(s.cellFormats) {
		return &generalStyle
	}
	return &s.cellFormats[index]
}

func (s *style) numberCell(stored string, hideZeros bool) Cell {
	cell := s.format.numberCell(stored, hideZeros)
	cell.Struck = s.struck && cell.Kind != Blank
	return cell
}

func (s *style) textCell(text string, runs runFonts) Cell {
	if text == "" {
		return Cell{}
	}
	if runs == 0 || runs&cellFontRun != 0 {
		runs = runs&^cellFontRun | ownFontRun(s.struck)
	}
	if runs == plainRun|struckRun {
		return Cell{Kind: Error, Doubt: PartlyStruck, Text: text}
	}
	cell := s.format.textCell(text)
	cell.Struck = runs == struckRun
	return cell
}

// runFonts is the set of the kinds of font in which the visible characters of a text are written.
type runFonts uint8

const (
	cellFontRun runFonts = 1 << iota
	plainRun
	struckRun
)

func ownFontRun(struck bool) runFonts {
	if struck {
		return struckRun
	}
	return plainRun
}
