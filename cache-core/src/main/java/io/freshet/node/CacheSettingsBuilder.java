package io.freshet.node;

import io.freshet.node.CacheSettings.Consistency;
import io.freshet.node.CacheSettings.Use;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes {@link CacheSettings}, which says what each means. They start at their defaults. */
public final class CacheSettingsBuilder {
    private Duration ttl = Duration.ofHours(DefaultSettings.TTL_HOURS);
    private Duration absentTtl = Duration.ofSeconds(DefaultSettings.ABSENT_TTL_SECONDS);
    private double ttlJitter = DefaultSettings.TTL_JITTER;
    private Duration maxTtl = Duration.ZERO;
    private double refreshAhead;
    private Duration serveExpired = Duration.ZERO;
    private Duration staleIfError = Duration.ZERO;
    private Duration loadTimeout = Duration.ZERO;
    private Consistency consistency = Consistency.BOUNDED;
    private long l1Bytes = (long) DefaultSettings.L1_MEGABYTES << 20;
    private long l1Entries = Long.MAX_VALUE;
    private Use use = Use.BOTH;
    private long maxValueBytes = (long) DefaultSettings.MAX_VALUE_MEGABYTES << 20;
    private long compressAbove = (long) DefaultSettings.COMPRESS_ABOVE_KILOBYTES << 10;
    private int warmUpKeys;
    private boolean shareValues;
    private boolean audit;
    private @Nullable UnaryOperator<String> normaliser;

    CacheSettingsBuilder() {}

    public CacheSettingsBuilder ttl(Duration value) {
        ttl = value;
        return this;
    }

    public CacheSettingsBuilder absentTtl(Duration value) {
        absentTtl = value;
        return this;
    }

    public CacheSettingsBuilder ttlJitter(double value) {
        ttlJitter = value;
        return this;
    }

    public CacheSettingsBuilder maxTtl(Duration value) {
        maxTtl = value;
        return this;
    }

    public CacheSettingsBuilder refreshAhead(double value) {
        refreshAhead = value;
        return this;
    }

    public CacheSettingsBuilder serveExpired(Duration value) {
        serveExpired = value;
        return this;
    }

    public CacheSettingsBuilder staleIfError(Duration value) {
        staleIfError = value;
        return this;
    }

    public CacheSettingsBuilder loadTimeout(Duration value) {
        loadTimeout = value;
        return this;
    }

    public CacheSettingsBuilder consistency(Consistency value) {
        consistency = value;
        return this;
    }

    public CacheSettingsBuilder l1Bytes(long value) {
        l1Bytes = value;
        return this;
    }

    public CacheSettingsBuilder l1Entries(long value) {
        l1Entries = value;
        return this;
    }

    public CacheSettingsBuilder use(Use value) {
        use = value;
        return this;
    }

    public CacheSettingsBuilder maxValueBytes(long value) {
        maxValueBytes = value;
        return this;
    }

    public CacheSettingsBuilder compressAbove(long value) {
        compressAbove = value;
        return this;
    }

    public CacheSettingsBuilder warmUpKeys(int value) {
        warmUpKeys = value;
        return this;
    }

    public CacheSettingsBuilder shareValues(boolean value) {
        shareValues = value;
        return this;
    }

    public CacheSettingsBuilder audit(boolean value) {
        audit = value;
        return this;
    }

    public CacheSettingsBuilder normaliser(@Nullable UnaryOperator<String> value) {
        normaliser = value;
        return this;
    }

    /** Throws {@link io.freshet.MisconfigurationException} for a setting out of range, or two that conflict. */
    public CacheSettings build() {
        return new CacheSettings(
                ttl,
                absentTtl,
                ttlJitter,
                maxTtl,
                refreshAhead,
                serveExpired,
                staleIfError,
                loadTimeout,
                consistency,
                l1Bytes,
                l1Entries,
                use,
                maxValueBytes,
                compressAbove,
                warmUpKeys,
                shareValues,
                audit,
                normaliser);
    }
}
