package io.freshet.spring;

import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;

/** Methods that answer how many calls have reached them. */
@EnableCaching
class Counting {
    private final AtomicInteger calls = new AtomicInteger();

    @Cacheable("unnamed")
    public int byDefaultManager() {
        return calls.incrementAndGet();
    }

    @Cacheable(cacheNames = "named", cacheManager = "freshetCacheManager")
    public int byFreshet() {
        return calls.incrementAndGet();
    }
}
