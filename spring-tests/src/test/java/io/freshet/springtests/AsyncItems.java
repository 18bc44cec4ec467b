package io.freshet.springtests;

import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Annotated methods that hand their result over later. The writing ones are given their work. */
@CacheConfig(cacheNames = "items")
class AsyncItems {
    @Autowired
    private Rows rows;

    @Cacheable
    public Mono<Item> find(long id) {
        return Mono.fromCallable(() -> rows.find(id)).subscribeOn(Schedulers.boundedElastic());
    }

    @Cacheable({"lists", "more-lists"})
    public Flux<Item> list(long id) {
        return find(id).flux();
    }

    @CacheEvict(key = "#id")
    public CompletableFuture<Item> evictFuture(long id, Mono<Item> work) {
        return work.toFuture();
    }

    @CacheEvict(key = "#id")
    public Mono<Item> evictMono(long id, Mono<Item> work) {
        return work;
    }

    @CacheEvict(key = "#id")
    public Flux<Item> evictFlux(long id, Mono<Item> work) {
        return work.flux();
    }

    @CachePut(key = "#result.id()")
    public CompletableFuture<Item> putFuture(Mono<Item> work) {
        return work.toFuture();
    }

    @CachePut(key = "#result.id()")
    public Mono<Item> putMono(Mono<Item> work) {
        return work;
    }

    @CacheEvict(key = "#id")
    @Transactional
    public CompletableFuture<Item> evictInTransaction(long id, Mono<Item> work) {
        return work.toFuture();
    }

    @CachePut(key = "#id")
    @Transactional("reactive")
    public Mono<Item> putInReactiveTransaction(long id, Mono<Item> work) {
        return work;
    }

    @CacheEvict(
            cacheNames = {"items", "lists", "more-lists"},
            key = "#id")
    public Mono<Item> rename(long id, String name) {
        return Mono.fromCallable(() -> rows.rename(id, name)).subscribeOn(Schedulers.boundedElastic());
    }
}
