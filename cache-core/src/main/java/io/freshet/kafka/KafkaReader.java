package io.freshet.kafka;

import io.freshet.log.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Follows the one partition by assignment, with no consumer group. */
final class KafkaReader implements Log.Reader {

    private final Consumer<byte[], byte[]> consumer;

    KafkaReader(KafkaSettings settings, TopicPartition partition, long recordsBack) {
        consumer = new KafkaConsumer<>(settings.consumer(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        try {
            List<TopicPartition> only = List.of(partition);
            consumer.assign(only);
            long oldest = consumer.beginningOffsets(only).getOrDefault(partition, 0L);
            long end = consumer.endOffsets(only).getOrDefault(partition, 0L);
            consumer.seek(partition, Math.max(oldest, end - recordsBack));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public List<byte[]> poll(Duration wait) {
        List<byte[]> records = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
            if (record.value() != null) {
                records.add(record.value());
            }
        }
        return records;
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
