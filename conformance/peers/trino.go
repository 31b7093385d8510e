package peers

import (
	"context"
	"database/sql"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	_ "github.com/trinodb/trino-go-client/trino" // the driver for the probe
)

// Trino starts Trino, and returns its URL. For each of catalogs it has an Iceberg catalog of that name, in the PostgreSQL
// and the S3 server at the given URLs. Another program must create the catalog's own tables.
func Trino(t Owner, postgres, s3 string, catalogs ...string) string {
	t.Helper()
	// Short statements on few rows never repay the optimizing compiler.
	return startTrino(t, postgres, s3, catalogs, "-Xmx2G", "-XX:TieredStopAtLevel=1")
}

// TrinoAtFullSpeed is Trino with the heap and the compiler that a fair measurement needs.
func TrinoAtFullSpeed(t Owner, postgres, s3 string, catalogs ...string) string {
	t.Helper()
	return startTrino(t, postgres, s3, catalogs, "-Xmx8G", "-XX:G1HeapRegionSize=32M")
}

func startTrino(t Owner, postgres, s3 string, catalogs []string, javaFlags ...string) string {
	t.Helper()
	// The package's launcher needs a Python, and stays between the test and the server.
	prefix := filepath.Dir(filepath.Dir(Program(t, "trino-server", "trino-server=434")))
	home, folder, port := filepath.Join(prefix, "opt", "trino-server"), t.TempDir(), FreePorts(t, 1)[0]
	address := "http://" + loopback + ":" + port
	must(t, os.MkdirAll(filepath.Join(folder, "etc", "catalog"), 0o755))
	must(t, os.Mkdir(filepath.Join(folder, "plugin"), 0o755))
	for _, plugin := range []string{"iceberg", "tpch"} {
		must(t, os.Symlink(filepath.Join(home, "plugin", plugin), filepath.Join(folder, "plugin", plugin)))
	}
	write := func(name string, properties ...string) {
		must(t, os.WriteFile(filepath.Join(folder, "etc", name+".properties"), []byte(strings.Join(properties, "\n")), 0o600))
	}
	write("config", "node.environment=test", "node.bind-ip="+loopback, "node.internal-address="+loopback,
		"http-server.http.port="+port, "http-server.log.enabled=false", "discovery.uri="+address)
	write("catalog/tpch", "connector.name=tpch")
	database, err := url.Parse(postgres)
	must(t, err)
	for _, name := range catalogs {
		write("catalog/"+name, "connector.name=iceberg", "iceberg.catalog.type=jdbc", "iceberg.jdbc-catalog.catalog-name="+name,
			"iceberg.jdbc-catalog.driver-class=org.postgresql.Driver",
			"iceberg.jdbc-catalog.connection-url=jdbc:postgresql://"+database.Host+database.Path,
			"iceberg.jdbc-catalog.connection-user="+database.User.Username(),
			"iceberg.jdbc-catalog.connection-password="+PostgresPassword,
			"iceberg.jdbc-catalog.default-warehouse-dir=s3://"+Bucket+"/warehouse",
			"fs.hadoop.enabled=false", "fs.native-s3.enabled=true", "s3.endpoint="+s3, "s3.region="+Region,
			"s3.path-style-access=true", "s3.aws-access-key="+AccessKey, "s3.aws-secret-key="+SecretKey)
	}
	server := exec.Command(filepath.Join(prefix, "bin", "java"), append(javaFlags, "-XX:+UseG1GC",
		"-XX:ReservedCodeCacheSize=256M", "-Djdk.attach.allowAttachSelf=true", "-Dfile.encoding=UTF-8",
		"-Dconfig=etc/config.properties", "-cp", filepath.Join(home, "lib", "*"), "io.trino.server.TrinoServer")...)
	server.Dir, server.Env = folder, []string{"HOME=" + folder, "AWS_EC2_METADATA_DISABLED=true"}
	// Trino says that it has started some seconds before it knows of a node that can read a table.
	client, err := sql.Open("trino", "http://probe@"+loopback+":"+port)
	must(t, err)
	defer func() { _ = client.Close() }()
	serve(t, server, syscall.SIGKILL, func(ctx context.Context) error {
		return client.QueryRowContext(ctx, "SELECT max(name) FROM tpch.tiny.nation").Scan(new(string))
	})
	return address
}
