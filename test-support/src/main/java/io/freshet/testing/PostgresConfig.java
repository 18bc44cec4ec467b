package io.freshet.testing;

import java.util.List;
import java.util.stream.Stream;

/** How PostgreSQL is set up, on either backend. */
record PostgresConfig(int port, String password) {
    static final String USERNAME = "freshet";
    static final List<String> INITDB_OPTIONS = List.of("--encoding=UTF8", "--no-locale", "--no-sync");
    /** A fast shutdown. SIGTERM would wait for every client to leave. */
    static final String STOP_SIGNAL = "INT";

    List<String> arguments(String bindAddress, String... moreSettings) {
        Stream<String> settings = Stream.of(
                "listen_addresses=" + bindAddress,
                "wal_level=logical",
                "max_connections=300",
                "max_replication_slots=32",
                "max_wal_senders=32",
                "port=" + port);
        return Stream.concat(settings, Stream.of(moreSettings))
                .flatMap(setting -> Stream.of("-c", setting))
                .toList();
    }
}
