package io.freshet.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Servers as child processes: PostgreSQL and Redis from the system's packages, Kafka from its Maven artifacts. */
final class LocalBackend implements Backend {
    @Override
    public Daemon postgres(PostgresConfig config) {
        // Found by the server, not by initdb, which client-only packages also have.
        Path postgres = Unchecked.get(Programs.require("postgres")::toRealPath);
        Path initdb = postgres.resolveSibling("initdb");
        Path directory = RunDirectory.get().newDirectory("postgres");
        String data = directory.resolve("data").toString();
        Path password = write(directory.resolve("password"), config.password());
        List<String> asUser = Unprivileged.commandPrefix(directory, password);

        List<String> init = new ArrayList<>(PostgresConfig.INITDB_OPTIONS);
        init.addAll(List.of("-D", data, "-U", PostgresConfig.USERNAME, "--auth=password", "--pwfile=" + password));
        LocalProcess.runToEnd("initdb", directory, command(directory, asUser, initdb, init));

        // mmap keeps dynamic shared memory in the data directory, where a kill cannot leak it.
        List<String> arguments =
                config.arguments(Ports.HOST, "unix_socket_directories=", "dynamic_shared_memory_type=mmap");
        ProcessBuilder server = command(directory, asUser, postgres, arguments);
        server.environment().put("PGDATA", data);
        return new LocalProcess("PostgreSQL", directory, server, PostgresConfig.STOP_SIGNAL);
    }

    /** The settings know the file of users as {@code users}. */
    static Daemon pgBouncer(String settings, String users) {
        Path directory = RunDirectory.get().newDirectory("pgbouncer");
        Path ini = write(directory.resolve("pgbouncer.ini"), settings);
        List<String> asUser = Unprivileged.commandPrefix(directory, ini, write(directory.resolve("users"), users));
        ProcessBuilder server = command(directory, asUser, Programs.require("pgbouncer"), List.of(ini.toString()));
        // From 1.23 on, SIGTERM waits for every client to leave.
        return new LocalProcess("PgBouncer", directory, server, "QUIT");
    }

    @Override
    public Daemon mysql(MySqlConfig config) {
        Path directory = RunDirectory.get().newDirectory("mysql");
        Path init = write(directory.resolve("init.sql"), config.initSql());
        List<String> asUser = Unprivileged.commandPrefix(directory, init);
        // Native asynchronous I/O is missing in some sandboxes and emulators.
        List<String> common = List.of(
                "--no-defaults",
                "--datadir=" + directory.resolve("data"),
                "--tmpdir=" + directory,
                "--innodb-use-native-aio=0");
        Path server = Programs.require(config.isMariaDb() ? "mariadbd" : config.mysqld());

        Path installer = config.isMariaDb() ? Programs.require("mariadb-install-db") : server;
        List<String> install = new ArrayList<>(common);
        install.addAll(config.isMariaDb() ? List.of("--skip-test-db", "--skip-name-resolve") : List.of("--initialize"));
        LocalProcess.runToEnd(
                config.product() + "'s installer", directory, command(directory, asUser, installer, install));

        List<String> arguments = new ArrayList<>(common);
        arguments.add("--socket=socket");
        arguments.addAll(config.arguments(Ports.HOST, init.toString()));
        return new LocalProcess(config.product(), directory, command(directory, asUser, server, arguments), "TERM");
    }

    @Override
    public Daemon redis(RedisConfig config) {
        return redis(List.of(), config.arguments(Ports.HOST));
    }

    /** With a configuration file, which a Sentinel must have. */
    static Daemon redis(List<String> settings, List<String> arguments) {
        Path redis = Programs.require("redis-server");
        Path directory = RunDirectory.get().newDirectory("redis");
        List<String> all = new ArrayList<>(arguments);
        all.add(
                0,
                write(directory.resolve("redis.conf"), String.join("\n", settings))
                        .toString());
        return new LocalProcess("Redis", directory, command(directory, List.of(), redis, all), "TERM");
    }

    @Override
    public Daemon kafka(KafkaConfig config) {
        Path directory = RunDirectory.get().newDirectory("kafka");
        String properties = write(
                        directory.resolve("server.properties"),
                        config.properties(Ports.HOST, directory.resolve("data").toString()))
                .toString();
        LocalProcess.runToEnd(
                "Kafka's storage tool",
                directory,
                kafkaCommand(directory, "kafka.tools.StorageTool", KafkaConfig.formatArguments(properties)));
        return new LocalProcess(
                "Kafka", directory, kafkaCommand(directory, "kafka.Kafka", List.of(properties)), "TERM");
    }

    private static ProcessBuilder command(Path directory, List<String> prefix, Path program, List<String> arguments) {
        List<String> command = new ArrayList<>(prefix);
        command.add(program.toString());
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        // Neither server starts in a locale that is not installed.
        builder.environment().put("LC_ALL", "C");
        return builder;
    }

    private static ProcessBuilder kafkaCommand(Path directory, String main, List<String> arguments) {
        List<String> options = new ArrayList<>(List.of(KafkaConfig.HEAP, "-XX:+UseSerialGC"));
        // 1 leaves out the optimizing compiler, which a broker under light load never repays.
        options.add("-XX:TieredStopAtLevel=" + Setting.get("freshet.kafka.tier", "4"));
        // Compression libraries unpack themselves into the temporary directory, and a kill would leave them there.
        options.addAll(List.of("-Djava.io.tmpdir=" + directory, "-XX:-UsePerfData"));
        return new ProcessBuilder(JavaCommand.main(options, brokerClasspath(), main, arguments))
                .directory(directory.toFile());
    }

    private static String brokerClasspath() {
        return Unchecked.get(() -> {
            try (InputStream classpath = LocalBackend.class.getResourceAsStream("broker.classpath")) {
                if (classpath == null) {
                    throw new IllegalStateException("broker.classpath is missing. Build test-support with Maven.");
                }
                return new String(classpath.readAllBytes(), UTF_8).strip();
            }
        });
    }

    private static Path write(Path file, String text) {
        return Unchecked.get(() -> Files.writeString(file, text));
    }
}
