package io.freshet.checker;

/** Compares versions as clients see them: a log's id, a hyphen and a number. */
final class Versions {
    private Versions() {}

    /** Numbers of different logs do not compare. */
    static boolean hasReached(String applied, String version) {
        int number = version.indexOf('-') + 1;
        return applied.regionMatches(0, version, 0, number)
                && Long.parseLong(applied.substring(number)) >= Long.parseLong(version.substring(number));
    }
}
