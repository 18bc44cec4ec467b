package io.freshet.connectiontests;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testing.Ports;
import io.freshet.testing.Servers;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.junit.jupiter.api.Test;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.serializer.GenericToStringSerializer;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.support.KafkaUtils;
import org.springframework.util.backoff.FixedBackOff;

/** An application that declares connections of its own. */
class OwnBeansTest {

    private static final String HOST = "127.0.0.1";

    private final Map<String, Object> settings = Shop.newSettings();
    private final Servers servers = Servers.shared();

    private record Jdbc(String getJdbcUrl, String getUsername, String getPassword) implements JdbcConnectionDetails {}

    private record Redis(Standalone getStandalone) implements DataRedisConnectionDetails {}

    static final class Orders {
        final CompletableFuture<String> group = new CompletableFuture<>();

        @KafkaListener(topics = "${orders.topic}")
        void refuse(Long order) {
            group.complete(KafkaUtils.getConsumerGroupId());
            throw new IllegalStateException("Order " + order + " is for the error handler");
        }
    }

    @Test
    void connectionDetailsWinOverProperties() {
        Jdbc jdbc = new Jdbc(
                (String) settings.get("spring.datasource.url"),
                servers.postgres().username(),
                servers.postgres().password());
        Redis redis = new Redis(
                DataRedisConnectionDetails.Standalone.of(HOST, servers.redis().port()));
        KafkaConnectionDetails kafka = () -> List.of(servers.kafka().bootstrapServers());
        String closed = HOST + ':' + Ports.free();
        settings.put("spring.datasource.url", "jdbc:postgresql://" + closed + "/none");
        settings.put("spring.datasource.password", "wrong");
        settings.put("spring.data.redis.url", "rediss://nobody:wrong@" + closed);
        settings.put("spring.kafka.bootstrap-servers", closed);

        try (Shop shop = new Shop(settings, beans -> {
            beans.registerBean(JdbcConnectionDetails.class, () -> jdbc);
            beans.registerBean(DataRedisConnectionDetails.class, () -> redis);
            beans.registerBean(KafkaConnectionDetails.class, () -> kafka);
        })) {
            shop.awaitWorking();
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void itsKafkaBeansAndSettingsStayItsOwn() throws Exception {
        String topic = "orders-" + UUID.randomUUID();
        settings.put("orders.topic", topic);
        settings.put("spring.kafka.properties.group.id", topic);
        settings.put("spring.kafka.properties.value.serializer", LongSerializer.class.getName());
        settings.put("spring.kafka.properties.value.deserializer", LongDeserializer.class.getName());
        settings.put("spring.kafka.producer.value-serializer", LongSerializer.class.getName());
        settings.put("spring.kafka.consumer.value-deserializer", LongDeserializer.class.getName());
        settings.put("spring.kafka.consumer.auto-offset-reset", "earliest");
        KafkaAdmin own =
                new KafkaAdmin(Map.of("bootstrap.servers", servers.kafka().bootstrapServers()));
        own.createOrModifyTopics(TopicBuilder.name(topic).build());
        KafkaAdmin elsewhere = new KafkaAdmin(Map.of("bootstrap.servers", HOST + ':' + Ports.free()));
        CompletableFuture<ConsumerRecord<?, ?>> handled = new CompletableFuture<>();
        DefaultErrorHandler handler =
                new DefaultErrorHandler((record, failure) -> handled.complete(record), new FixedBackOff(0, 0));

        try (Shop shop = new Shop(settings, beans -> {
            beans.registerBean("own", KafkaAdmin.class, () -> own);
            beans.registerBean("elsewhere", KafkaAdmin.class, () -> elsewhere, bean -> bean.setPrimary(true));
            beans.registerBean(DefaultErrorHandler.class, () -> handler);
            beans.registerBean(Orders.class);
        })) {
            shop.awaitWorking();
            shop.context.getBean(KafkaTemplate.class).send(topic, 42L).get(60, SECONDS);

            assertThat(handled.get(60, SECONDS).value()).isEqualTo(42L);
            assertThat(shop.context.getBean(Orders.class).group).isCompletedWithValue(topic);
            assertThat(shop.context.getBeansOfType(KafkaAdmin.class)).containsOnlyKeys("own", "elsewhere");
        }
    }

    @Test
    void itsRedisBeansAndTheirHealthStayItsOwn() {
        RedisStandaloneConfiguration database =
                new RedisStandaloneConfiguration(HOST, servers.redis().port());
        database.setDatabase(5);
        LettuceConnectionFactory factory = new LettuceConnectionFactory(database);
        RedisTemplate<String, Long> counts = new RedisTemplate<>();
        counts.setConnectionFactory(factory);
        counts.setKeySerializer(RedisSerializer.string());
        counts.setValueSerializer(new GenericToStringSerializer<>(Long.class));

        try (Shop shop = new Shop(settings, beans -> {
            beans.registerBean(LettuceConnectionFactory.class, () -> factory);
            beans.registerBean("redisTemplate", RedisTemplate.class, () -> counts);
        })) {
            shop.awaitWorking();
            shop.read(1);
            counts.opsForValue().set("visits", 7L);

            StringRedisTemplate strings = shop.context.getBean(StringRedisTemplate.class);
            assertThat(strings.opsForValue().get("visits")).isEqualTo("7");
            assertThat(strings.keys("*")).containsExactly("visits");
            assertThat(shop.context.getBean(RedisConnectionFactory.class)).isSameAs(factory);
            assertThat(shop.context.containsBean("redisHealthContributor")).isTrue();
        }
    }
}
