package temporal

import (
	"slices"
	"strings"
	"time"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// parts is a set of the things that a text may say once each.
type parts uint16

const (
	sawYear parts = 1 << iota
	sawMonth
	sawDay
	sawMonthName
	sawWeekday
	sawClock
	sawMeridiem
	sawZone
	sawEra

	sawDate = sawYear | sawMonth | sawDay
)

// moment gathers the fields of a date, a time and a zone, which may come in many orders.
type moment struct {
	scanner
	wantsTime bool // a run of digits is a time, not a date
	seen      parts

	year, month, day       int64
	shortYear, ordinal, bc bool // ordinal makes day count from the start of the year
	clockFields
	pm       bool
	offset   int64
	location *time.Location
}

func (m *moment) readLocal(text string) (int64, error) {
	date, clock, err := m.readDated(text)
	if err != nil {
		return 0, err
	}
	return Join(date, clock)
}

func (m *moment) readDated(text string) (date int32, clock int64, err error) {
	if clock, err = m.read(text); err != nil {
		return 0, 0, err
	}
	date, err = m.date()
	return date, clock, err
}

// read takes in all of text, and returns its time of day.
func (m *moment) read(text string) (int64, error) {
	m.rest = text
	m.readISOPrefix()
	for m.more() {
		if err := m.readField(); err != nil {
			return 0, err
		}
	}
	if m.seen&sawMeridiem != 0 {
		if m.hours > 12 {
			return 0, errField
		}
		m.hours %= 12
		if m.pm {
			m.hours += 12
		}
	}
	clock, ok := m.total()
	if !ok || clock > Day {
		return 0, errField
	}
	return clock, nil
}

// pair returns the number in two digits, or a negative one.
func pair(tens, ones byte) int64 {
	if !isDigit(tens) || !isDigit(ones) {
		return -1
	}
	return int64(tens-'0')*10 + int64(ones-'0')
}

// readISOPrefix takes a leading YYYY-MM-DD and HH:MM:SS by position, as nearly all data has them.
func (m *moment) readISOPrefix() {
	t := m.rest
	if len(t) < 10 || t[4] != '-' || t[7] != '-' || len(t) > 10 && t[10] != ' ' && t[10] != 'T' {
		return
	}
	century, year, month, day := pair(t[0], t[1]), pair(t[2], t[3]), pair(t[5], t[6]), pair(t[8], t[9])
	if century|year|month|day < 0 {
		return
	}
	m.year, m.month, m.day, m.seen, m.rest = century*100+year, month, day, sawDate, t[10:]
	if len(t) < 19 || t[13] != ':' || t[16] != ':' || len(t) > 19 && isDigit(t[19]) {
		return
	}
	hours, minutes, seconds := pair(t[11], t[12]), pair(t[14], t[15]), pair(t[17], t[18])
	if hours|minutes|seconds >= 0 {
		m.rest = t[19:]
		m.clockFields = clockFields{hours, minutes, seconds, m.scanner.micros()}
		m.seen |= sawClock
	}
}

func (m *moment) mark(part parts) error {
	if m.seen&part != 0 {
		return errSyntax
	}
	m.seen |= part
	return nil
}

func (m *moment) readField() error {
	switch c := m.peek(); {
	case isDigit(c):
		return m.readNumeric()
	case isLetter(c):
		return m.readWord()
	case len(m.rest) > 1 && (c == '+' || c == '-'):
		return m.readOffset()
	}
	return errSyntax
}

func (m *moment) readOffset() error {
	if !isDigit(m.rest[1]) {
		return refuseWord(strings.TrimSpace(m.rest[1:]))
	}
	var ok bool
	if m.offset, m.rest, ok = CutOffset(m.rest); !ok {
		return errOffset
	}
	return m.mark(sawZone)
}

func isDateDelimiter(c byte) bool { return c == '-' || c == '/' || c == '.' }

func (m *moment) readNumeric() (err error) {
	value, digits := m.number()
	switch {
	case m.skip(':'):
		var ok bool
		if m.clockFields, ok = m.clock(value); !ok {
			return errSyntax
		}
		return m.mark(sawClock)
	case m.seen&sawDate == sawDate || m.wantsTime && (digits == 6 || digits == 4 && !isDateDelimiter(m.peek())):
		return m.setPackedClock(value, digits)
	case m.seen&sawDate == 0 && digits >= 6 && !isDateDelimiter(m.peek()):
		m.year, m.month, m.day, m.shortYear = value/10000, value/100%100, value%100, digits == 6
		return m.mark(sawDate)
	}
	if err = m.addNumber(value, digits); err != nil {
		return err
	}
	return m.readDelimited()
}

func (m *moment) setPackedClock(value int64, digits int) error {
	if digits == 4 {
		value *= 100
	} else if digits != 6 {
		return errSyntax
	}
	m.clockFields = clockFields{value / 10000, value / 100 % 100, value % 100, m.scanner.micros()}
	return m.mark(sawClock)
}

// readDelimited reads the rest of a date such as 2024/01/31 or 31-Jan-2024, if its first part was just read.
func (m *moment) readDelimited() error {
	delimiter := m.peek()
	if !isDateDelimiter(delimiter) {
		return nil
	}
	for m.seen&sawDate != sawDate {
		if !m.skip(delimiter) {
			return errSyntax
		}
		var err error
		if value, digits := m.number(); digits > 0 {
			err = m.addNumber(value, digits)
		} else {
			err = m.addMonthName(findName(MonthNames, m.while(isLetter)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addNumber gives a number to the field of the date that it must be, after those already seen.
func (m *moment) addNumber(value int64, digits int) error {
	seen, long := m.seen&sawDate, digits > 2
	switch {
	case seen == sawYear && digits == 3:
		m.month, m.day, m.ordinal = 1, value, true
		return m.mark(sawMonth | sawDay)
	case seen == sawMonth|sawDay, long && (seen == 0 || seen == sawMonth && m.seen&sawMonthName != 0):
		m.year, m.shortYear = value, !long
		return m.mark(sawYear)
	case seen&sawMonth == 0:
		m.month = value
		return m.mark(sawMonth)
	}
	m.day = value
	return m.mark(sawDay)
}

func (m *moment) addMonthName(index int) error {
	if index < 0 {
		return errSyntax
	}
	if m.seen&(sawMonth|sawDay) == sawMonth { // the number before the name was the day
		m.day, m.seen = m.month, m.seen&^sawMonth|sawDay
	}
	m.month = int64(index) + 1
	return m.mark(sawMonth | sawMonthName)
}

// findName returns the index of the name that word is, or abbreviates to three letters or more; or else -1.
func findName(names []string, word string) int {
	return slices.IndexFunc(names, func(name string) bool {
		return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(name[:len(word)], word)
	})
}

func (m *moment) readWord() error {
	start := m.rest
	word := m.while(isLetter)
	is := func(keyword string) bool { return strings.EqualFold(word, keyword) }
	switch month := findName(MonthNames, word); {
	case is("T") && isDigit(m.peek()), is("at"):
		return nil
	case is("AM"), is("PM"):
		m.pm = is("PM")
		return m.mark(sawMeridiem)
	case is("AD"), is("BC"):
		m.bc = is("BC")
		return m.mark(sawEra)
	case is("epoch"):
		m.year, m.month, m.day = 1970, 1, 1
		return m.mark(sawDate | sawZone)
	case month >= 0:
		if err := m.addMonthName(month); err != nil {
			return err
		}
		return m.readDelimited()
	case findName(WeekdayNames, word) >= 0:
		return m.mark(sawWeekday)
	}
	m.rest = start
	return m.readZoneName()
}

func (m *moment) readZoneName() error {
	name := m.while(func(c byte) bool { return !isSpace(c) && c != ',' })
	if minutes, ok := abbreviations[strings.ToUpper(name)]; ok {
		m.offset = minutes * Minute
		return m.mark(sawZone)
	}
	var err error
	switch m.location, err = LoadZone(name); {
	case err == nil:
		return m.mark(sawZone)
	case m.seen != 0 && strings.Contains(name, "/"):
		return err
	}
	return refuseWord(name)
}

// refuseWord names the special values that PostgreSQL has and that are not read here.
func refuseWord(word string) error {
	switch word = strings.ToLower(word); word {
	case "infinity":
		return sqlerr.Unsupported("infinity as a date, timestamp or interval")
	case "now", "today", "tomorrow", "yesterday":
		return sqlerr.Unsupported("the special date/time input %q", word).WithHint("Use now() or current_date.")
	}
	return errSyntax
}

func (m *moment) date() (int32, error) {
	year := int(m.year)
	switch {
	case m.seen&sawDate != sawDate:
		return 0, errSyntax
	case m.shortYear && !m.bc:
		year = 1970 + (year+30)%100
	case year == 0:
		return 0, errField
	case m.bc:
		year = 1 - year
	}
	if date, ok := MakeDate(year, int(m.month), int(m.day)); ok {
		return date, nil
	}
	switch {
	case year < -4712 || year > maxYear:
		return 0, ErrDateRange
	case m.ordinal && m.day >= 1 && m.day <= 366:
		return Days(year, 1, int(m.day)), nil
	}
	return 0, errField
}
