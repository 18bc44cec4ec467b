package io.freshet.springtests;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Lazy;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** An annotated service. Most of its writing methods are given their body, so that a test can shape it. */
@CacheConfig(cacheNames = "items")
class Items {
    private final Rows rows;
    private final Map<Long, AtomicInteger> loads = new ConcurrentHashMap<>();
    private final Map<Long, Gate> gates = new ConcurrentHashMap<>();

    @Autowired
    @Lazy
    private Items self;

    Items(Rows rows) {
        this.rows = rows;
    }

    public int loads(long id) {
        return loads.getOrDefault(id, new AtomicInteger()).get();
    }

    /** The next load of the item stalls after it has read the row. */
    public Gate stallNextLoad(long id) {
        return gates.computeIfAbsent(id, same -> new Gate());
    }

    private Item load(long id) {
        loads.computeIfAbsent(id, same -> new AtomicInteger()).incrementAndGet();
        Item item = rows.find(id);
        Optional.ofNullable(gates.remove(id)).ifPresent(Gate::pass);
        return item;
    }

    @Cacheable
    @Transactional(readOnly = true)
    public Item find(long id) {
        return load(id);
    }

    @Cacheable(sync = true)
    public Item findInSync(long id) {
        return load(id);
    }

    @Cacheable("labels")
    public String label(long id) {
        return "label of " + self.find(id).name();
    }

    @CacheEvict(
            cacheNames = {"labels", "items"},
            key = "#id")
    @Transactional
    public void renameWithLabel(long id, String name) {
        rows.rename(id, name);
    }

    @CacheEvict(key = "#id")
    @Transactional
    public void rename(long id, String name) {
        rows.rename(id, name);
    }

    @CacheEvict(key = "#id")
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void renameApart(long id, String name) {
        rows.rename(id, name);
    }

    @CacheEvict(key = "#id", beforeInvocation = true)
    @Transactional
    public Item evictFirst(long id, Supplier<Item> body) {
        return body.get();
    }

    @CacheEvict(allEntries = true)
    @Transactional
    public void renameAndClear(long id, String name) {
        rows.rename(id, name);
    }

    @CachePut(key = "#id")
    @Transactional
    public Item save(long id, String name) {
        return rows.rename(id, name);
    }

    @CacheEvict(key = "#id")
    public Item evict(long id, Callable<Item> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#id")
    @Transactional
    public Item evictInTransaction(long id, Callable<Item> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#result.id()")
    public Item evictResult(Callable<Item> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#result.id()")
    @Transactional
    public Item evictResultInTransaction(Callable<Item> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#id")
    public Item put(long id, Callable<Item> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#id")
    @Transactional
    public Item putInTransaction(long id, Callable<Item> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#result.id()")
    public Item putResult(Callable<Item> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#result.id()")
    @Transactional
    public Item putResultInTransaction(Callable<Item> body) throws Exception {
        return body.call();
    }
}
