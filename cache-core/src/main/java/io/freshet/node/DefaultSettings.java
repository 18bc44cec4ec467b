package io.freshet.node;

/** The default of each setting, with Spring Boot or without. They are constants so that annotations can name them. */
public final class DefaultSettings {
    public static final String NAMESPACE = "default";
    public static final int MAX_STALENESS_SECONDS = 2;
    public static final int MAX_LOADS = 64;
    public static final int MAX_LOAD_WAIT_SECONDS = 10;
    public static final int LOCK_SECONDS = 2;
    public static final int AUDIT_INTERVAL_SECONDS = 1;
    public static final int TTL_HOURS = 1;
    public static final int ABSENT_TTL_SECONDS = 30;
    public static final double TTL_JITTER = 0.1;
    public static final int L1_MEGABYTES = 64;
    public static final int MAX_VALUE_MEGABYTES = 4;
    public static final int COMPRESS_ABOVE_KILOBYTES = 16;

    private DefaultSettings() {}
}
