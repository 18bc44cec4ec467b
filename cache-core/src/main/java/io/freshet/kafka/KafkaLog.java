package io.freshet.kafka;

import io.freshet.MisconfigurationException;
import io.freshet.log.Log;
import io.freshet.log.Namespace;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Waits;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The log on a single-partition topic.
 *
 * <p>Thread-safe. Clients are made on first use, under this object's lock, because their constructors fail while the
 * brokers' names do not resolve, and that is an outage like any other.
 */
public final class KafkaLog implements Log, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(KafkaLog.class);
    private static final String UNRESOLVED = "No resolvable bootstrap";
    private static final Duration CLOCK_CHECK = Duration.ofMillis(250);
    private static final Duration RESOLVE_PAUSE = Duration.ofSeconds(5);
    private static final Duration ACK_LIMIT = Duration.ofMillis(KafkaSettings.DELIVERY_MILLIS + 1000L);

    private final KafkaSettings settings;
    private final TopicPartition partition;
    private final boolean initialize;
    private final Set<KafkaReader> readers = ConcurrentHashMap.newKeySet();
    private final WallClockWatch wallClock = new WallClockWatch();
    private final boolean reachedAtStart;
    private @Nullable KafkaException unresolved;
    private long unresolvedAt;
    private boolean closed;
    private @Nullable Admin admin;
    private @Nullable Producer<byte[], byte[]> producer;

    /**
     * Checks the topic, if Kafka can be reached.
     *
     * @param connection the addresses and security settings, as for an admin client
     * @param initialize whether to create the topic, now or whenever it is found missing
     * @throws MisconfigurationException if the topic is missing or unfit, or access is refused
     */
    public KafkaLog(Map<String, Object> connection, Namespace namespace, boolean initialize) {
        this(connection, namespace, initialize, true);
    }

    /** Creates nothing, and also throws if Kafka cannot be reached. */
    public static KafkaLog reached(Map<String, Object> connection, Namespace namespace) {
        return new KafkaLog(connection, namespace, false, false);
    }

    private KafkaLog(Map<String, Object> connection, Namespace namespace, boolean initialize, boolean mayBeDown) {
        this.settings = new KafkaSettings(connection);
        this.partition = new TopicPartition(namespace.topic(), 0);
        this.initialize = initialize;
        this.reachedAtStart = check(mayBeDown);
    }

    private boolean check(boolean mayBeDown) {
        try {
            topic().require(initialize);
            return true;
        } catch (RuntimeException e) {
            if (e instanceof MisconfigurationException || !mayBeDown) {
                close();
                throw e;
            }
            LOG.warn(
                    "Kafka cannot be reached, and will be tried again: {}",
                    Outage.rootCause(e).toString());
            return false;
        }
    }

    public boolean reachedAtStart() {
        return reachedAtStart;
    }

    @Override
    public void prepare() {
        topic().require(initialize);
        // Only a write shows that writing works. Readers skip an empty record.
        append(new byte[0]);
    }

    @Override
    public void append(byte[] record) {
        ProducerRecord<byte[], byte[]> message =
                new ProducerRecord<>(partition.topic(), partition.partition(), null, record);
        Waits.result(producer().send(message), ACK_LIMIT, "send a round");
    }

    @Override
    public Reader read(long recordsBack) {
        // Every new client logs all its settings, so none is made just to find Kafka down.
        topic().require(initialize);
        return new KafkaReader(settings, partition, recordsBack, readers);
    }

    /**
     * One turn of a loop that replaces the clients when the wall clock is set back. They time their waits by it, so a
     * short pause before a retry would last as long as the step.
     */
    public Duration watchWallClock() {
        if (wallClock.wasSetBack()) {
            LOG.info("The wall clock was set back, so Kafka's clients start anew");
            readers.forEach(KafkaReader::renew);
            closeClients();
        }
        return CLOCK_CHECK;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The log is closed");
        }
    }

    private synchronized KafkaTopic topic() {
        requireOpen();
        if (admin == null) {
            admin = createAdmin();
        }
        return new KafkaTopic(admin, partition.topic());
    }

    private Admin createAdmin() {
        if (unresolved != null && System.nanoTime() - unresolvedAt < RESOLVE_PAUSE.toNanos()) {
            throw unresolved;
        }
        try {
            return Admin.create(settings.admin());
        } catch (KafkaException e) {
            String reason = String.valueOf(Outage.rootCause(e).getMessage());
            if (reason.startsWith(UNRESOLVED)) {
                unresolved = e;
                unresolvedAt = System.nanoTime();
                throw e;
            }
            if (isFromJaasParser(Outage.rootCause(e))) {
                // Its message quotes the text at which it stopped, which may be the password.
                throw new MisconfigurationException(
                        "Kafka's client cannot parse sasl.jaas.config.",
                        "Write it as: LOGIN_MODULE required username=\"...\" password=\"...\";");
            }
            throw new MisconfigurationException(
                    "Kafka's client refuses its settings: " + reason, "Correct them under spring.kafka.", e);
        }
    }

    private static boolean isFromJaasParser(Throwable failure) {
        return Arrays.stream(failure.getStackTrace())
                .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
    }

    private synchronized Producer<byte[], byte[]> producer() {
        requireOpen();
        if (producer == null) {
            producer = new KafkaProducer<>(settings.producer(), new ByteArraySerializer(), new ByteArraySerializer());
        }
        return producer;
    }

    @Override
    public synchronized void close() {
        closed = true;
        closeClients();
    }

    private synchronized void closeClients() {
        if (producer != null) {
            producer.close(Duration.ZERO);
            producer = null;
        }
        if (admin != null) {
            admin.close(Duration.ZERO);
            admin = null;
        }
    }
}
