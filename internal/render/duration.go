package render

import (
	"fmt"
	"time"
)

// Duration gives a length of time in its two largest units, such as "1m30s", "15m" or "2d04h".
func Duration(d time.Duration) string {
	pair := func(large int, unit string, small int, smallUnit string) string {
		if small == 0 {
			return fmt.Sprint(large, unit)
		}
		return fmt.Sprintf("%d%s%02d%s", large, unit, small, smallUnit)
	}
	switch seconds := int(d.Seconds()); {
	case seconds < 60:
		return fmt.Sprint(seconds, "s")
	case seconds < 3600:
		return pair(seconds/60, "m", seconds%60, "s")
	case seconds < 48*3600:
		return pair(seconds/3600, "h", seconds/60%60, "m")
	default:
		return pair(seconds/86400, "d", seconds/3600%24, "h")
	}
}
