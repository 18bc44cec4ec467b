package io.freshet.kafka;

import io.freshet.log.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Follows the one partition by assignment, with no consumer group. For one thread, but any may call {@link #renew}. */
final class KafkaReader implements Log.Reader {
    private static final long REST_AFTER_FAILURE = Duration.ofSeconds(5).toNanos();

    private final KafkaSettings settings;
    private final TopicPartition partition;
    private final Set<KafkaReader> open;
    private volatile Consumer<byte[], byte[]> consumer;
    private volatile boolean outdated;
    private long next;
    private long mayReplaceAt = System.nanoTime();

    /** It is in the set until it is closed. */
    KafkaReader(KafkaSettings settings, TopicPartition partition, long recordsBack, Set<KafkaReader> open) {
        this.settings = settings;
        this.partition = partition;
        this.open = open;
        consumer = assigned(settings, partition);
        open.add(this);
        try {
            List<TopicPartition> only = List.of(partition);
            long oldest = consumer.beginningOffsets(only).getOrDefault(partition, 0L);
            long end = consumer.endOffsets(only).getOrDefault(partition, 0L);
            next = Math.max(oldest, end - recordsBack);
            consumer.seek(partition, next);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static Consumer<byte[], byte[]> assigned(KafkaSettings settings, TopicPartition partition) {
        Consumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings.consumer(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(List.of(partition));
        return consumer;
    }

    /** Ends any wait, and has a new client go on from the same place. */
    void renew() {
        outdated = true;
        consumer.wakeup();
    }

    @Override
    public List<byte[]> poll(Duration wait) {
        if (outdated && System.nanoTime() - mayReplaceAt >= 0) {
            replaceConsumer();
        }
        List<byte[]> records = new ArrayList<>();
        try {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
                next = record.offset() + 1;
                if (record.value() != null) {
                    records.add(record.value());
                }
            }
        } catch (WakeupException e) {
            outdated = true;
        }
        return records;
    }

    private void replaceConsumer() {
        // No client can be made while the brokers' names do not resolve, and the old one may still work.
        mayReplaceAt = System.nanoTime() + REST_AFTER_FAILURE;
        Consumer<byte[], byte[]> old = consumer;
        consumer = assigned(settings, partition);
        mayReplaceAt = System.nanoTime();
        outdated = false;
        consumer.seek(partition, next);
        old.close(CloseOptions.timeout(Duration.ZERO));
    }

    @Override
    public void close() {
        open.remove(this);
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
