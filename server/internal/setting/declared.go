package setting

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/vector"
)

// PostgresVersion is the version that clients are told, and choose their catalog queries by.
const PostgresVersion = "18.0"

// DefaultSchema exists from the start, and is the first search path.
const DefaultSchema = "default"

// Setting declares a setting.
type Setting struct {
	Name, Initial, Description string
	aliases                    []string
	// Reported says that clients are told of each change.
	Reported bool
	// accept checks a value, records it in the typed fields, and returns it as it is shown. Without it, nothing can be set.
	accept func(s *Values, value string) (string, error)
}

// All has every setting, in the order of their names.
var All = withPostgresSettings([]*Setting{
	{Name: "application_name", Description: "The client's name for itself.", Reported: true, accept: applicationName},
	{Name: "client_encoding", Initial: "UTF8", Description: "The encoding of text.", Reported: true,
		accept: spelled("UTF8", "utf8", "utf-8", "'utf-8'", "unicode", "sql_ascii")},
	{Name: "client_min_messages", Initial: "notice", Description: "notice, or warning to hide notices.", accept: messageLevel},
	{Name: "DateStyle", Initial: "ISO, MDY", Description: "How dates are printed.", Reported: true,
		accept: spelled("ISO, MDY", "iso", "iso, mdy", "iso,mdy", "iso, ymd")},
	{Name: "default_transaction_isolation", Initial: "repeatable read", Description: "Transactions read stable snapshots.",
		accept: isolationLevel},
	{Name: "default_transaction_read_only", Initial: "off", Description: "Whether new transactions refuse to write.",
		Reported: true, accept: boolean(func(s *Values) *bool { return &s.ReadOnly })},
	{Name: "dialect", Description: "Whose rules hold where postgres, spark, trino and mysql clash.", accept: dialectName},
	{Name: "engine", Initial: LocalEngine, Description: "Where statements run: local, trino, or auto to choose by size.",
		accept: engineName},
	{Name: "extra_float_digits", Initial: "1", Description: "Floats print with the fewest digits that keep their value.",
		accept: spelled("1", "1", "2", "3")},
	{Name: "file_search_path", Description: "The folder or S3 prefix in which relative paths start.", accept: fileSearchPath},
	{Name: "in_hot_standby", Initial: "off", Description: "For PostgreSQL's clients.", Reported: true},
	{Name: "integer_datetimes", Initial: "on", Description: "For PostgreSQL's clients.", Reported: true},
	{Name: "IntervalStyle", Initial: "postgres", Description: "How intervals are printed.", Reported: true,
		accept: spelled("postgres", "postgres")},
	{Name: "is_superuser", Description: "Whether the user is an administrator.", Reported: true},
	{Name: "partition_overwrite_mode", Initial: "static", aliases: []string{"spark.sql.sources.partitionOverwriteMode"},
		Description: "dynamic makes INSERT OVERWRITE replace only the partitions that it writes.", accept: overwriteMode},
	{Name: "scram_iterations", Initial: "4096", Description: "The rounds of hashing in a password's verifier.", Reported: true},
	{Name: "search_path", Initial: DefaultSchema, Description: "The schemas in which tables are looked for.", Reported: true,
		accept: searchPath},
	{Name: "server_encoding", Initial: "UTF8", Description: "The encoding of text.", Reported: true},
	{Name: "server_version", Initial: PostgresVersion, Description: "The PostgreSQL that tarn presents.", Reported: true},
	{Name: "server_version_num", Initial: "180000", Description: "The same as a number."},
	{Name: "session_authorization", Description: "The user's name.", Reported: true},
	{Name: "standard_conforming_strings", Initial: "on", Description: "A backslash in a string is itself.", Reported: true,
		accept: spelled("on", "on", "true")},
	{Name: "statement_timeout", Initial: "0", Description: "The longest that a statement may run, or 0 for no limit.",
		aliases: []string{"query_max_run_time", "query_max_execution_time"},
		accept:  duration(func(s *Values) *time.Duration { return &s.StatementTimeout })},
	{Name: "tarn.batch_rows", Initial: strconv.Itoa(vector.BatchRows), Description: "The rows in a batch.",
		accept: count(8*vector.BatchRows, func(s *Values) *int { return &s.BatchRows })},
	{Name: "tarn.disabled_rules", Description: "The optimizer's rules to skip, or all.", accept: disabledRules},
	{Name: "tarn.force_spill", Initial: "off", Description: "Whether rows go to disk even though they fit.",
		accept: boolean(func(s *Values) *bool { return &s.ForceSpill })},
	{Name: "tarn.progress_interval", Initial: "0", Description: "How often a running statement sends a notice, or 0 for never.",
		accept: duration(func(s *Values) *time.Duration { return &s.ProgressInterval })},
	{Name: "tarn.workers", Description: "The most workers for one pipeline.",
		accept: count(1024, func(s *Values) *int { return &s.Workers })},
	{Name: "TimeZone", Initial: "UTC", Description: "The zone in which timestamps with a zone are read and printed.",
		aliases: []string{"spark.sql.session.timeZone", "time_zone"}, Reported: true, accept: timeZone},
	{Name: "trino_threshold", Initial: DefaultTrinoThreshold, accept: trinoThreshold,
		Description: "The size of the files left after pruning above which the engine auto sends a statement to Trino."},
})

// Find returns the setting of a name or an alias, in any case.
func Find(name string) (*Setting, error) {
	named := func(candidate string) bool { return strings.EqualFold(candidate, name) }
	var names []string
	for _, s := range All {
		names = append(names, s.Name)
		if named(s.Name) || slices.ContainsFunc(s.aliases, named) {
			return s, nil
		}
	}
	return nil, sqlerr.New(sqlerr.UndefinedObject, "unrecognized configuration parameter %q", name).Suggesting(name, names)
}

// Changeable reports whether SET accepts the setting.
func (s *Setting) Changeable() bool { return s.accept != nil }

// Type is the vartype of pg_settings.
func (s *Setting) Type() string {
	if s.Initial == OnOff(true) || s.Initial == OnOff(false) {
		return "bool"
	}
	if _, err := strconv.Atoi(s.Initial); err == nil {
		return "integer"
	}
	return "string"
}
