package io.freshet.kafka;

import io.freshet.FreshetException;
import io.freshet.MisconfigurationException;
import io.freshet.log.RoundFormat;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Waits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Checks the namespace's topic, and creates it if it may. */
final class KafkaTopic {

    private static final Duration LIMIT = Duration.ofMillis(2L * KafkaSettings.DELIVERY_MILLIS);
    private static final int MAX_REPLICAS = 3;

    /**
     * A reader that is further behind than the retention starts cold, which is safe. Records get the broker's time: by a
     * publisher's own, a clock that is an hour ahead would have them refused, and one that is behind deleted.
     */
    private static final Map<String, String> SETTINGS = Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE,
            TopicConfig.RETENTION_MS_CONFIG, "3600000",
            TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime",
            TopicConfig.SEGMENT_MS_CONFIG, "600000",
            TopicConfig.MAX_MESSAGE_BYTES_CONFIG, "1048588");

    private final Admin admin;
    private final String name;

    KafkaTopic(Admin admin, String name) {
        this.admin = admin;
        this.name = name;
    }

    /** Throws a {@link MisconfigurationException} for what will not mend itself, and another if Kafka is down. */
    void require(boolean initialize) {
        int partitions;
        try {
            partitions =
                    await(admin.describeTopics(List.of(name)).allTopicNames(), "describe the topic").values().stream()
                            .mapToInt(topic -> topic.partitions().size())
                            .sum();
        } catch (FreshetException e) {
            throwIfRefusal(e);
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw e;
            }
            if (!initialize) {
                throw new MisconfigurationException(
                        "The Kafka topic " + name + " does not exist.",
                        "Set freshet.initialize=true, or create it:\n\n" + createCommand());
            }
            create();
            return;
        }
        if (partitions != 1) {
            throw new MisconfigurationException(
                    "The Kafka topic " + name + " has " + partitions + " partitions, and the log needs exactly one.",
                    "Choose another freshet.namespace, or delete the topic and create it again:\n\n" + createCommand());
        }
        requireSettings();
    }

    private void throwIfRefusal(FreshetException failure) {
        String reason = Outage.rootCause(failure).getMessage();
        if (failure.getCause() instanceof SslAuthenticationException) {
            throw new MisconfigurationException(
                    "TLS with Kafka fails: " + reason,
                    "Check spring.kafka.ssl. It must trust the brokers' certificates, which must name their hosts.",
                    failure);
        }
        if (failure.getCause() instanceof AuthenticationException) {
            throw new MisconfigurationException(
                    "Kafka refuses the credentials: " + reason,
                    "Check spring.kafka.security.protocol, and sasl.mechanism and sasl.jaas.config under "
                            + "spring.kafka.properties.",
                    failure);
        }
        if (failure.getCause() instanceof AuthorizationException) {
            throw new MisconfigurationException(
                    "Kafka refuses access to the topic " + name + ": " + reason,
                    "Allow the user under spring.kafka to describe, read and write it.",
                    failure);
        }
    }

    private void requireSettings() {
        Config config;
        try {
            ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
            config = await(admin.describeConfigs(List.of(topic)).all(), "read the topic's settings").values().stream()
                    .findAny()
                    .orElseThrow();
        } catch (FreshetException e) {
            // Reading them takes a right that the log itself does not need.
            return;
        }
        ConfigEntry policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG);
        if (policy != null && policy.value().contains(TopicConfig.CLEANUP_POLICY_COMPACT)) {
            throw new MisconfigurationException(
                    "The Kafka topic " + name + " is compacted, and would refuse Freshet's records.",
                    "Set its cleanup.policy to delete.");
        }
        ConfigEntry size = config.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
        if (size != null && Long.parseLong(size.value()) < RoundFormat.MAX_BYTES + 1024) {
            throw new MisconfigurationException(
                    "The Kafka topic " + name + " takes records of only " + size.value() + " bytes.",
                    "Set its max.message.bytes to 1048588, Kafka's default.");
        }
    }

    private void create() {
        int brokers = await(admin.describeCluster().nodes(), "list the brokers").size();
        NewTopic topic = new NewTopic(name, 1, (short) Math.min(MAX_REPLICAS, brokers)).configs(SETTINGS);
        try {
            await(admin.createTopics(List.of(topic)).all(), "create the topic");
        } catch (FreshetException e) {
            Throwable cause = e.getCause();
            if (cause instanceof TopicExistsException) {
                return;
            }
            if (cause == null || cause instanceof RetriableException) {
                throw e;
            }
            throw new MisconfigurationException(
                    "The Kafka topic " + name + " could not be created: " + cause.getMessage(),
                    "Have an administrator create it:\n\n" + createCommand(),
                    e);
        }
    }

    private String createCommand() {
        return "kafka-topics.sh --bootstrap-server HOST:PORT --create --topic " + name
                + " --partitions 1 --config retention.ms=" + SETTINGS.get(TopicConfig.RETENTION_MS_CONFIG)
                + " --config message.timestamp.type=LogAppendTime";
    }

    private static <T> T await(Future<T> future, String action) {
        return Waits.result(future, LIMIT, action);
    }
}
