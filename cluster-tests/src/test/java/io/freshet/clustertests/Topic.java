package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DeletedRecords;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;

/** The cluster's topic, as Kafka's administrator sees it. */
final class Topic {
    private static final String NAME = "freshet." + Cluster.NAMESPACE;
    private static final TopicPartition PARTITION = new TopicPartition(NAME, 0);

    private final Cluster cluster;

    Topic(Cluster cluster) {
        this.cluster = cluster;
    }

    TopicDescription describe() {
        return ask(admin -> admin.describeTopics(List.of(NAME)).allTopicNames()).get(NAME);
    }

    TopicPartitionInfo partition() {
        return describe().partitions().get(0);
    }

    long endOffset() {
        return ask(admin -> admin.listOffsets(Map.of(PARTITION, OffsetSpec.latest()))
                        .partitionResult(PARTITION))
                .offset();
    }

    void delete() {
        ask(admin -> admin.deleteTopics(List.of(NAME)).all());
    }

    /** Deletes every record so far. */
    void truncate() {
        long end = endOffset();
        DeletedRecords deleted = ask(admin -> admin.deleteRecords(Map.of(PARTITION, RecordsToDelete.beforeOffset(end)))
                .lowWatermarks()
                .get(PARTITION));
        assertThat(deleted.lowWatermark()).isEqualTo(end);
    }

    private <T> T ask(Function<Admin, KafkaFuture<T>> request) {
        try (Admin admin = Admin.create(cluster.kafkaConnection())) {
            return request.apply(admin)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
    }
}
