package io.freshet;

import java.time.Duration;

/**
 * An entry that the auditor found outdated although nothing had invalidated it: most likely a write that nobody declared.
 *
 * @param key in its {@linkplain Keys text form}
 * @param age how long ago it was found
 */
public record Finding(String cache, String key, Duration age) {}
