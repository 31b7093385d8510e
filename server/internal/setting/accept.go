package setting

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/optimizer"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/temporal"
)

func applicationName(s *Values, value string) (string, error) {
	s.Application = value
	return value, nil
}

// spelled accepts only the spellings of the one value that tarn has.
func spelled(shown string, spellings ...string) func(*Values, string) (string, error) {
	return func(_ *Values, value string) (string, error) {
		if !slices.Contains(spellings, strings.ToLower(value)) {
			return "", sqlerr.Unsupported("any value but %s", shown)
		}
		return shown, nil
	}
}

func oneOf(value string, choices ...string) (int, error) {
	index := slices.Index(choices, strings.ToLower(value))
	if index < 0 {
		return 0, sqlerr.New(sqlerr.InvalidParameterValue, "the choices are %s", strings.Join(choices, ", "))
	}
	return index, nil
}

// OnOff spells a boolean as settings do.
func OnOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func boolean(field func(*Values) *bool) func(*Values, string) (string, error) {
	return func(s *Values, value string) (string, error) {
		index, err := oneOf(value, "off", "on", "false", "true", "no", "yes", "0", "1")
		*field(s) = index%2 == 1
		return OnOff(*field(s)), err
	}
}

func messageLevel(s *Values, value string) (string, error) {
	index, err := oneOf(value, "warning", "error", "notice", "log", "debug")
	s.Quiet = index < 2
	return strings.ToLower(value), err
}

func overwriteMode(s *Values, value string) (string, error) {
	index, err := oneOf(value, "static", "dynamic")
	s.DynamicOverwrite = index == 1
	return strings.ToLower(value), err
}

func isolationLevel(_ *Values, value string) (string, error) {
	return "repeatable read", CheckIsolation(value)
}

// CheckIsolation refuses a level that promises more than transactions give.
func CheckIsolation(level string) error {
	if strings.EqualFold(level, "serializable") {
		return sqlerr.Unsupported("the isolation level SERIALIZABLE").WithHint("Transactions are REPEATABLE READ.")
	}
	_, err := oneOf(level, "read uncommitted", "read committed", "repeatable read")
	return err
}

func dialectName(s *Values, value string) (shown string, err error) {
	s.Dialect, err = dialect.Parse(value)
	return s.Dialect.String(), err
}

func fileSearchPath(s *Values, value string) (string, error) {
	s.FileSearchPath = value
	return value, nil
}

func searchPath(s *Values, value string) (string, error) {
	s.SearchPath = nil
	for schema := range strings.SplitSeq(strings.ToLower(value), ",") {
		if schema = strings.Trim(schema, ` "`); schema != "" && schema != "$user" && schema != "pg_catalog" {
			s.SearchPath = append(s.SearchPath, schema)
		}
	}
	return strings.Join(s.SearchPath, ", "), nil
}

// timeZone takes a bare number as hours east of UTC, as PostgreSQL does.
func timeZone(s *Values, value string) (shown string, err error) {
	if hours, err := strconv.ParseFloat(value, 64); err == nil && math.Abs(hours) < 24 {
		value = time.Unix(0, 0).In(time.FixedZone("", int(hours*3600))).Format("-07:00")
	}
	if s.Zone, err = temporal.LoadZone(value); err != nil {
		return "", err
	}
	return s.Zone.String(), nil
}

var (
	durationPattern = regexp.MustCompile(`^\s*(\d+(?:\.\d+)?)\s*([a-z]*)\s*$`)
	durationUnits   = map[string]time.Duration{
		"": time.Millisecond, "us": time.Microsecond, "ms": time.Millisecond, "s": time.Second,
		"m": time.Minute, "min": time.Minute, "h": time.Hour, "d": 24 * time.Hour,
	}
)

func duration(field func(*Values) *time.Duration) func(*Values, string) (string, error) {
	return func(s *Values, value string) (string, error) {
		parts := durationPattern.FindStringSubmatch(value)
		if parts == nil || durationUnits[parts[2]] == 0 {
			return "", sqlerr.New(sqlerr.InvalidParameterValue, "give milliseconds, or a number with ms, s, min, h or d")
		}
		number, _ := strconv.ParseFloat(parts[1], 64)
		length := time.Duration(min(number*float64(durationUnits[parts[2]]), math.MaxInt32*float64(time.Millisecond)))
		*field(s) = length
		for _, unit := range []string{"d", "h", "min", "s", "ms", "us"} {
			if length > 0 && length%durationUnits[unit] == 0 {
				return strconv.Itoa(int(length/durationUnits[unit])) + unit, nil
			}
		}
		return "0", nil
	}
}

func count(most int, field func(*Values) *int) func(*Values, string) (string, error) {
	return func(s *Values, value string) (string, error) {
		n, err := strconv.Atoi(value)
		if err != nil || n < 1 || n > most {
			return "", sqlerr.New(sqlerr.InvalidParameterValue, "it must be a whole number from 1 to %d", most)
		}
		*field(s) = n
		return value, nil
	}
}

func disabledRules(s *Values, value string) (string, error) {
	known := optimizer.OptionalRules()
	s.DisabledRules = strings.Fields(strings.ReplaceAll(strings.ToLower(value), ",", " "))
	if strings.EqualFold(value, "all") {
		s.DisabledRules = known
	}
	for _, rule := range s.DisabledRules {
		if _, err := oneOf(rule, known...); err != nil {
			return "", err
		}
	}
	return value, nil
}
