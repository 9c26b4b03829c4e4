package textlog

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"nodediag/internal/logline"
)

// stamp is a time that was read, and what had to be guessed about it.
type stamp struct {
	time.Time
	yearGuessed, zoneGuessed bool
}

// clock reads timestamps, and supplies the year where they lack one.
type clock struct {
	// reference is the last date read or, before any, the file's modification time.
	reference time.Time
	anchored  bool
	// guessing is set while the year rests on the modification time alone.
	guessing bool
	// dated is the last date that came with its year.
	dated time.Time
	// day and midnight cache the last yearless date.
	day      int
	midnight time.Time
	// dayText is how syslog spells the date dayOfText. Nearly every line starts with the same.
	dayText   [dayLength]byte
	dayOfText int
}

// earliestYear is kOps's first. An earlier date is a clock that wasn't set, or an archive that has no times.
const earliestYear = 2016

func newClock(modified time.Time) clock {
	if modified.Year() < earliestYear {
		modified = time.Now()
	}
	return clock{reference: modified}
}

// date returns midnight of a yearless date: at first the latest one that isn't in the future, then the nearest.
func (c *clock) date(month, day int) time.Time {
	if month*100+day == c.day {
		return c.midnight
	}
	latest := c.reference.AddDate(0, 0, 2)
	if c.anchored {
		latest = c.reference.AddDate(0, 6, 0)
	}
	date := time.Date(latest.Year(), time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if date.After(latest) {
		date = time.Date(latest.Year()-1, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	}
	if month == 2 && day == 29 && !c.anchored {
		date = time.Date(date.Year()-date.Year()%4, time.February, 29, 0, 0, 0, 0, time.UTC)
	}
	c.guessing = c.guessing || !c.anchored
	c.reference, c.anchored, c.day, c.midnight = date, true, month*100+day, date
	return date
}

func (c *clock) wallClock(month, day int, offset time.Duration) stamp {
	at := c.date(month, day).Add(offset)
	return stamp{Time: at, yearGuessed: c.guessing, zoneGuessed: true}
}

// anchor takes the year of later yearless dates from a time that has one.
func (c *clock) anchor(at time.Time) {
	if at.Year() >= earliestYear && (c.guessing || !c.anchored) {
		*c = clock{reference: at, anchored: true, dated: at}
	}
}

// ofMessage returns the time that a program put in its own line.
func (c *clock) ofMessage(message string) stamp {
	if logline.HasKlogHeader(message) {
		month, day := twoDigits(message[1:]), twoDigits(message[3:])
		if offset, _, ok := timeOfDay(message[6:]); ok && month >= 1 && month <= 12 && day >= 1 && day <= 31 {
			return c.wallClock(month, day, offset)
		}
	}
	if len(message) <= 20 {
		return stamp{}
	}
	switch message[0] {
	case '2':
		at, _, _ := c.full(message)
		return at
	case 't', 'l':
		return c.ofLogfmt(message)
	case '{':
		return c.ofJSON(message)
	}
	return stamp{}
}

// ofLogfmt reads `time="..."` or `ts=...`, which comes first or after the level.
func (c *clock) ofLogfmt(message string) stamp {
	if strings.HasPrefix(message, "level=") {
		_, message, _ = strings.Cut(message, " ")
	}
	if key, value, _ := strings.Cut(message[:min(len(message), 50)], "="); key == "time" || key == "ts" {
		at, _, _ := c.full(strings.TrimPrefix(value, `"`))
		return at
	}
	return stamp{}
}

func (c *clock) ofJSON(message string) stamp {
	for _, key := range [...]string{"ts", "time", "timestamp"} {
		if value := gjson.Get(message, key); value.Exists() {
			return c.exported(value.String())
		}
	}
	return stamp{}
}

// exported reads a time as a field or a column has it: a date, or the seconds since 1970 or some fraction of them.
func (c *clock) exported(s string) stamp {
	if at, rest, ok := c.full(s); ok {
		return at.in(strings.TrimSpace(rest))
	}
	if at, ok := sinceEpoch(s); ok {
		c.anchor(at)
		return stamp{Time: at}
	}
	const kibana = "Jan 2, 2006 @ 15:04:05"
	if at, err := time.Parse(kibana, s); err == nil {
		c.anchor(at)
		return stamp{Time: at, zoneGuessed: true}
	}
	at, _, _ := c.yearless(s)
	return at
}

// sinceEpoch tells the unit by the digits: seconds have ten from 2001 to 2286.
func sinceEpoch(s string) (time.Time, bool) {
	whole, decimals, _ := strings.Cut(s, ".")
	digits := whole + decimals
	if len(whole) < 10 || len(whole) > 19 || len(whole)%3 != 1 || strings.Trim(digits, "0123456789") != "" {
		return time.Time{}, false
	}
	seconds, _ := logline.Number(digits[:10])
	part, _ := fraction("." + digits[10:])
	return time.Unix(int64(seconds), int64(part)).UTC(), true
}

const (
	monthNames = "JanFebMarAprMayJunJulAugSepOctNovDec"
	dayLength  = len("Sep 14 ")
)

// yearless reads "Sep 14 09:08:06.123". A month in another language gives ok with a zero time.
func (c *clock) yearless(s string) (at stamp, rest string, ok bool) {
	if len(s) > dayLength && s[:dayLength] == string(c.dayText[:]) && c.dayOfText == c.day {
		if offset, rest, ok := timeOfDay(s[dayLength:]); ok {
			return stamp{Time: c.midnight.Add(offset), yearGuessed: c.guessing, zoneGuessed: true}, rest, true
		}
	}
	space := strings.IndexByte(s[:min(len(s), 12)], ' ')
	// An English month with something in front, such as grep's file name, is for the caller to find.
	if space < 3 || logline.IsDigit(s[space-1]) || space > 3 && strings.Index(monthNames, s[space-3:space])%3 == 0 {
		return at, s, false
	}
	day, rest := logline.Number(logline.TrimSpaces(s[space:]))
	if day < 1 || day > 31 || !strings.HasPrefix(rest, " ") {
		return at, s, false
	}
	offset, rest, ok := timeOfDay(rest[1:])
	if !ok {
		return at, s, false
	}
	if month := strings.Index(monthNames, s[:space]); month%3 == 0 && space == 3 {
		at = c.wallClock(month/3+1, day, offset)
		if s[dayLength-1] == ' ' {
			copy(c.dayText[:], s)
			c.dayOfText = c.day
		}
	}
	return at, rest, true
}

// full reads "2021-04-23T15:02:11.5+02:00", also with slashes, a space for the T, or no zone.
func (c *clock) full(s string) (at stamp, rest string, ok bool) {
	if len(s) < 19 || (s[4] != '-' && s[4] != '/') || s[7] != s[4] || (s[10] != 'T' && s[10] != ' ') {
		return at, s, false
	}
	century, year, month, day := twoDigits(s), twoDigits(s[2:]), twoDigits(s[5:]), twoDigits(s[8:])
	offset, rest, ok := timeOfDay(s[11:])
	if !ok || century < 19 || century > 21 || year < 0 || month < 1 || month > 12 || day < 1 {
		return at, s, false
	}
	if year += century * 100; month*100+day != c.day || year != c.midnight.Year() {
		c.midnight = time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
		c.reference, c.anchored, c.day = c.midnight, true, month*100+day
	}
	c.dated, c.guessing = c.midnight, false
	east, afterZone := zone(rest)
	return stamp{Time: c.midnight.Add(offset - east), zoneGuessed: len(afterZone) == len(rest)}, afterZone, true
}

func timeOfDay(s string) (offset time.Duration, rest string, ok bool) {
	if len(s) < 8 || s[2] != ':' || s[5] != ':' {
		return 0, s, false
	}
	hour, minute, second := twoDigits(s), twoDigits(s[3:]), twoDigits(s[6:])
	if hour < 0 || minute < 0 || second < 0 {
		return 0, s, false
	}
	part, rest := fraction(s[8:])
	return time.Duration(hour*3600+minute*60+second)*time.Second + part, rest, true
}

func fraction(s string) (time.Duration, string) {
	if len(s) < 2 || (s[0] != '.' && s[0] != ',') {
		return 0, s
	}
	var part time.Duration
	i := 1
	for scale := 100 * time.Millisecond; i < len(s) && logline.IsDigit(s[i]); i, scale = i+1, scale/10 {
		part += time.Duration(s[i]-'0') * scale
	}
	return part, s[i:]
}

// zoneHours has the names that mean one offset only. Any other name is no better than none.
var zoneHours = map[string]time.Duration{
	"UTC": 0, "GMT": 0, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
	"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11,
}

// in gives a time that had no zone the one that is named, or spelled as "+0530" or "+04".
func (at stamp) in(name string) stamp {
	hours, known := zoneHours[name]
	east, rest := zone(name + "00")
	if !at.zoneGuessed || !known && len(rest) > 2 || name == "" {
		return at
	}
	at.Time, at.zoneGuessed = at.Add(-hours*time.Hour-east), false
	return at
}

func zone(s string) (east time.Duration, rest string) {
	if strings.HasPrefix(s, "Z") {
		return 0, s[1:]
	}
	if len(s) < 5 || (s[0] != '+' && s[0] != '-') {
		return 0, s
	}
	rest = strings.TrimPrefix(s[3:], ":")
	if len(rest) < 2 || twoDigits(s[1:]) < 0 || twoDigits(rest) < 0 {
		return 0, s
	}
	east = time.Duration(twoDigits(s[1:])*60+twoDigits(rest)) * time.Minute
	if s[0] == '-' {
		east = -east
	}
	return east, rest[2:]
}

// weekday reads "Fri 2021-04-23 15:02:11 UTC".
func (c *clock) weekday(s string) (at stamp, rest string, ok bool) {
	if len(s) < 24 || s[3] != ' ' || s[8] != '-' {
		return at, s, false
	}
	if at, rest, ok = c.full(s[4:]); !ok {
		return at, s, false
	}
	name, rest, _ := strings.Cut(strings.TrimPrefix(rest, " "), " ")
	return at.in(strings.TrimSuffix(name, ";")), rest, true
}

// twoDigits returns -1 if s doesn't start with two digits.
func twoDigits(s string) int {
	if !logline.IsDigit(s[0]) || !logline.IsDigit(s[1]) {
		return -1
	}
	return int(s[0]-'0')*10 + int(s[1]-'0')
}
