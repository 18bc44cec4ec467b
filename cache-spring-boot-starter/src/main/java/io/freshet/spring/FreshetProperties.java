package io.freshet.spring;

import io.freshet.feed.Capture;
import io.freshet.node.CacheSettings;
import io.freshet.node.DefaultSettings;
import io.freshet.node.LoadLimits;
import io.freshet.publisher.PublisherSettings;
import io.freshet.runtime.Timing;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * Everything under {@code freshet}. Applications and both services can read the same file.
 *
 * @param namespace Name of the outbox, topic and Redis keys. Processes that cache the same data must share it.
 * @param initialize Whether to create the tables and the topic where they are missing.
 * @param dataSource Name of the DataSource bean whose database holds the outbox. Needed if there are several and none is
 *     primary.
 * @param maxStaleness Longest time after a write for which a read may still return the old value.
 * @param readYourWrites Whether HTTP responses carry the version of their writes, in a header and a cookie, so that
 *     the next request sees them on any node.
 * @param hints Whether this process sends word of its writes through Redis, ahead of the log, and listens for that of
 *     others.
 * @param publisher The standby publisher in this process.
 * @param loads Limits on the loads of this node.
 * @param apiKeys Bearer tokens of cache-node.
 * @param defaults Settings for every cache that does not give its own.
 * @param caches Settings by cache name. Case and punctuation in a name are ignored.
 * @param feeds Tables whose changes invalidate a cache or a tag, besides each cache's own table.
 * @param changeLog How the publisher service reads the database's change log, for capture: log.
 */
@ConfigurationProperties(prefix = "freshet", ignoreUnknownFields = false)
public record FreshetProperties(
        @DefaultValue(DefaultSettings.NAMESPACE) String namespace,
        @DefaultValue("false") boolean initialize,
        @Nullable String dataSource,

        @DefaultValue(DefaultSettings.MAX_STALENESS_SECONDS + "s")
        Duration maxStaleness,

        @DefaultValue("false") boolean readYourWrites,
        @DefaultValue("true") boolean hints,
        @DefaultValue Publisher publisher,
        @DefaultValue Loads loads,
        @DefaultValue ApiKeys apiKeys,
        @DefaultValue Defaults defaults,
        @DefaultValue Map<String, Cache> caches,
        @DefaultValue List<TableFeed> feeds,
        @DefaultValue ChangeLog changeLog) {

    FreshetProperties withCaches(Map<String, Cache> others) {
        return new FreshetProperties(
                namespace,
                initialize,
                dataSource,
                maxStaleness,
                readYourWrites,
                hints,
                publisher,
                loads,
                apiKeys,
                defaults,
                others,
                feeds,
                changeLog);
    }

    /** For a publisher in this process. */
    public PublisherSettings publisherSettings() {
        return new PublisherSettings(new Timing(maxStaleness), publisher.losslessDatabase());
    }

    /**
     * A table whose changes invalidate. It names a cache with a key, a cache with all, or a tag.
     *
     * @param table Table that is watched, optionally with its schema.
     * @param cache Cache whose entries depend on the table.
     * @param key Columns of the table that make up the key of the entry that a row belongs to.
     * @param all Whether any change clears the whole cache.
     * @param tag Tag that a changed row invalidates, with columns in braces, such as category:{category_id}.
     * @param capture How changes are caught. If left out, as for its cache, or else the default.
     */
    public record TableFeed(
            @Nullable String table,
            @Nullable String cache,
            @DefaultValue List<String> key,
            @DefaultValue("false") boolean all,
            @Nullable String tag,
            @Nullable Capture capture) {}

    /**
     * The connection for the change log.
     *
     * @param url JDBC URL of the database itself, if the data source goes through a pooler.
     * @param username User with the right to replicate, if the data source's has none.
     * @param password That user's password.
     */
    public record ChangeLog(
            @Nullable String url,
            @Nullable String username,
            @Nullable String password) {

        @Override
        public String toString() {
            return "ChangeLog[hidden]";
        }
    }

    /**
     * The standby publisher.
     *
     * @param enabled Whether this node publishes when no other process does. The publisher service ignores it.
     * @param losslessDatabase Whether no restart or failover of the database loses a commit, so that caches may stay
     *     warm through one.
     */
    public record Publisher(
            @DefaultValue("true") boolean enabled,
            @DefaultValue("false") boolean losslessDatabase) {}

    /**
     * Limits on loads.
     *
     * @param maxConcurrent Most loads that run at once on this node.
     * @param maxWait Longest time that a read waits for its turn, or for a load that it shares.
     * @param maxPerSecond Most loads that start in a second on this node. Zero for no limit.
     * @param lockTime Longest time for which a load keeps other nodes from loading its key. Zero for no locks.
     * @param auditInterval Average time between the reloads of this node's auditor, over all audited caches.
     */
    public record Loads(
            @DefaultValue("" + DefaultSettings.MAX_LOADS) int maxConcurrent,

            @DefaultValue(DefaultSettings.MAX_LOAD_WAIT_SECONDS + "s")
            Duration maxWait,

            @DefaultValue("0") int maxPerSecond,

            @DefaultValue(DefaultSettings.LOCK_SECONDS + "s")
            Duration lockTime,

            @DefaultValue(DefaultSettings.AUDIT_INTERVAL_SECONDS + "s")
            Duration auditInterval) {

        LoadLimits limits() {
            return new LoadLimits(maxConcurrent, maxWait, maxPerSecond, lockTime, auditInterval);
        }
    }

    /**
     * Bearer tokens of cache-node. Each includes the rights of the ones before it.
     *
     * @param read Key that may read entries.
     * @param write Key that may also write entries and invalidate.
     * @param admin Key that may do everything.
     */
    public record ApiKeys(
            @Nullable String read,
            @Nullable String write,
            @Nullable String admin) {

        @Override
        public String toString() {
            return "ApiKeys[hidden]";
        }
    }

    /**
     * Settings for every cache.
     *
     * @param ttl Longest life of an entry, counted from its load. If left out, a lifetime under spring.cache goes
     *     before the default.
     * @param absentTtl Longest time for which a key is remembered not to exist. Never longer than the TTL.
     * @param l1Size Heap for one cache's L1.
     * @param l1Entries Most entries in one cache's L1. The size holds as well. If left out, the maximumSize in
     *     spring.cache.caffeine.spec, or else no limit.
     * @param levels Levels that hold copies.
     * @param shareValues Whether callers get the same instance even of a value that they could change.
     * @param ttlJitter Greatest share by which an entry's life falls short of its TTL, so that entries expire apart.
     * @param maxTtl Reads extend a value's life up to this long after its load. Zero turns that off.
     * @param refreshAhead Last share of a value's life, such as 0.2, in which a read reloads it in the background.
     * @param serveExpired Time for which an expired value is served while it is reloaded in the background.
     * @param staleIfError Time past its expiry or the bound for which a copy answers a read whose load fails.
     * @param loadTimeout Time after which a reader gives up on its load, which then runs on another thread.
     * @param consistency Whether a write returns at its commit, or only once no node can serve the old value.
     * @param maxValueSize Encoded size above which a value is returned but not cached.
     * @param compressAbove Encoded size above which a value is compressed in Redis. Zero turns that off.
     * @param warmUpKeys How many of the cluster's hottest keys a starting node fetches before it is ready.
     * @param audit Whether a sample of entries is reloaded in the background, to find writes that nobody declared.
     * @param capture How changes to a table that go past Freshet are caught.
     */
    public record Defaults(
            @DefaultValue(DefaultSettings.TTL_HOURS + "h") @DurationUnit(ChronoUnit.SECONDS)
            Duration ttl,

            @DefaultValue(DefaultSettings.ABSENT_TTL_SECONDS + "s") @DurationUnit(ChronoUnit.SECONDS)
            Duration absentTtl,

            @DefaultValue(DefaultSettings.L1_MEGABYTES + "MB")
            DataSize l1Size,

            @Nullable Long l1Entries,
            @DefaultValue("both") CacheSettings.Use levels,
            @DefaultValue("false") boolean shareValues,
            @DefaultValue("" + DefaultSettings.TTL_JITTER) double ttlJitter,

            @DefaultValue("0") @DurationUnit(ChronoUnit.SECONDS)
            Duration maxTtl,

            @DefaultValue("0") double refreshAhead,

            @DefaultValue("0") @DurationUnit(ChronoUnit.SECONDS)
            Duration serveExpired,

            @DefaultValue("0") @DurationUnit(ChronoUnit.SECONDS)
            Duration staleIfError,

            @DefaultValue("0") Duration loadTimeout,
            @DefaultValue("bounded") CacheSettings.Consistency consistency,

            @DefaultValue(DefaultSettings.MAX_VALUE_MEGABYTES + "MB")
            DataSize maxValueSize,

            @DefaultValue(DefaultSettings.COMPRESS_ABOVE_KILOBYTES + "KB")
            DataSize compressAbove,

            @DefaultValue("0") int warmUpKeys,
            @DefaultValue("false") boolean audit,
            @DefaultValue("trigger") Capture capture) {}

    /**
     * Settings of one cache.
     *
     * @param table Table whose changes invalidate this cache, and that cache-node serves, optionally with its schema.
     * @param key Columns that identify a row of the table. The primary key if left out.
     * @param capture How changes to the table that go past Freshet are caught.
     * @param ttl Longest life of an entry, counted from its load.
     * @param absentTtl Longest time for which a key is remembered not to exist. Never longer than the TTL.
     * @param l1Size Heap for this cache's L1.
     * @param l1Entries Most entries in this cache's L1. The size holds as well.
     * @param levels Levels that hold copies.
     * @param shareValues Whether callers get the same instance even of a value that they could change.
     * @param ttlJitter Greatest share by which an entry's life falls short of its TTL, so that entries expire apart.
     * @param maxTtl Reads extend a value's life up to this long after its load. Zero turns that off.
     * @param refreshAhead Last share of a value's life, such as 0.2, in which a read reloads it in the background.
     * @param serveExpired Time for which an expired value is served while it is reloaded in the background.
     * @param staleIfError Time past its expiry or the bound for which a copy answers a read whose load fails.
     * @param loadTimeout Time after which a reader gives up on its load, which then runs on another thread.
     * @param consistency Whether a write returns at its commit, or only once no node can serve the old value.
     * @param maxValueSize Encoded size above which a value is returned but not cached.
     * @param compressAbove Encoded size above which a value is compressed in Redis. Zero turns that off.
     * @param warmUpKeys How many of the cluster's hottest keys a starting node fetches before it is ready.
     * @param audit Whether a sample of entries is reloaded in the background, to find writes that nobody declared.
     * @param bloomFilter Whether cache-node keeps a Bloom filter of the table's keys, and answers absent ones from it.
     * @param keyIgnores Differences between keys that the database ignores.
     */
    public record Cache(
            @Nullable String table,
            @DefaultValue List<String> key,
            @Nullable Capture capture,
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration ttl,
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration absentTtl,
            @Nullable DataSize l1Size,
            @Nullable Long l1Entries,
            CacheSettings.@Nullable Use levels,
            @Nullable Boolean shareValues,
            @Nullable Double ttlJitter,
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration maxTtl,
            @Nullable Double refreshAhead,
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration serveExpired,
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration staleIfError,
            @Nullable Duration loadTimeout,
            CacheSettings.@Nullable Consistency consistency,
            @Nullable DataSize maxValueSize,
            @Nullable DataSize compressAbove,
            @Nullable Integer warmUpKeys,
            @Nullable Boolean audit,
            @DefaultValue("false") boolean bloomFilter,
            @DefaultValue Set<KeyLeniency> keyIgnores) {}
}
