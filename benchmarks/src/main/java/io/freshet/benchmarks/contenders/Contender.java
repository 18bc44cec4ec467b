package io.freshet.benchmarks.contenders;

import io.freshet.Freshet;
import java.util.List;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.Environment;

/** Who does the caching. */
public enum Contender {
    FRESHET("Freshet"),
    JETCACHE("JetCache"),
    REDISSON("Redisson"),
    SPRING("RedisCache"),
    HAZELCAST("Hazelcast"),
    /** No peer, since it is not coherent. It shows the floor. */
    CAFFEINE("Caffeine");

    public static final List<Contender> WITH_L1 = List.of(FRESHET, JETCACHE, REDISSON, HAZELCAST, CAFFEINE);
    public static final List<Contender> WITH_L2 = List.of(FRESHET, JETCACHE, REDISSON, SPRING, HAZELCAST);
    public static final List<Contender> WITH_BOTH = List.of(FRESHET, JETCACHE, REDISSON, HAZELCAST);

    public final String title;

    Contender(String title) {
        this.title = title;
    }

    Caches connect(ApplicationContext application, int l1Entries) {
        Environment settings = application.getEnvironment();
        String redis = "redis://%s:%s"
                .formatted(
                        settings.getRequiredProperty("spring.data.redis.host"),
                        settings.getRequiredProperty("spring.data.redis.port"));
        return switch (this) {
            case FRESHET -> new FreshetCaches(application.getBean(Freshet.class));
            case JETCACHE -> new JetCaches(redis, l1Entries);
            case REDISSON -> new RedissonCaches(redis, l1Entries);
            case SPRING -> new SpringCaches(redis);
            case HAZELCAST -> new HazelcastCaches(settings.getRequiredProperty(HazelcastMember.ADDRESS), l1Entries);
            case CAFFEINE -> new CaffeineCaches(l1Entries);
        };
    }
}
