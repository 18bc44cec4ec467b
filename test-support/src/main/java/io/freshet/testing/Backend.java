package io.freshet.testing;

/** Where servers come from. The daemons it makes are not launched yet. */
interface Backend {
    Daemon postgres(PostgresConfig config);

    Daemon redis(RedisConfig config);

    Daemon kafka(KafkaConfig config);
}
