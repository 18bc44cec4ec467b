package io.freshet.benchmarks;

import static java.util.Objects.requireNonNull;

import io.freshet.benchmarks.contenders.ProductCache;
import java.util.List;
import java.util.stream.Collectors;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/**
 * What a team would write in place of {@code cache-node}: Spring MVC with {@code @Cacheable} on Redis. It caches ready
 * JSON, checks no API key and keeps no meters.
 */
@EnableAutoConfiguration
@EnableCaching
@Import({PlainService.Rows.class, PlainService.Api.class})
public class PlainService {
    public static void main(String[] arguments) {
        SpringApplication.run(PlainService.class, arguments);
    }

    @Bean
    LettuceConnectionFactory redisConnections(Environment settings) {
        return new LettuceConnectionFactory(
                "127.0.0.1", settings.getRequiredProperty("spring.data.redis.port", Integer.class));
    }

    @Bean
    CacheManager cacheManager(LettuceConnectionFactory connections) {
        return RedisCacheManager.builder(connections)
                .cacheDefaults(RedisCacheConfiguration.defaultCacheConfig()
                        .entryTtl(ProductCache.TTL)
                        .serializeValuesWith(SerializationPair.fromSerializer(RedisSerializer.string())))
                .build();
    }

    static class Rows {
        private final JdbcTemplate jdbc;

        Rows(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Cacheable("articles")
        public String json(long id) {
            return requireNonNull(
                    jdbc.queryForObject("SELECT row_to_json(a)::text FROM article a WHERE id = ?", String.class, id));
        }
    }

    @RestController
    record Api(Rows rows) {
        @GetMapping(path = OverHttp.ENTRIES + "/{id}", produces = "application/json")
        String one(@PathVariable long id) {
            return rows.json(id);
        }

        @GetMapping(path = OverHttp.ENTRIES, produces = "application/json")
        String many(@RequestParam List<Long> key) {
            return key.stream()
                    .map(id -> '"' + id.toString() + "\":" + rows.json(id))
                    .collect(Collectors.joining(",", "{", "}"));
        }
    }
}
