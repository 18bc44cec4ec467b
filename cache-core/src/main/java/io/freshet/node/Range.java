package io.freshet.node;

import io.freshet.MisconfigurationException;
import java.time.Duration;

/** Refuses settings that are out of range, by the names of their properties. */
final class Range {
    private Range() {}

    static <T extends Comparable<? super T>> void require(String name, T value, T least, T most, String range) {
        if (value.compareTo(least) < 0 || value.compareTo(most) > 0) {
            throw new MisconfigurationException(
                    name + " is " + (value instanceof Duration time ? text(time) : value) + ".", "Give " + range + '.');
        }
    }

    private static String text(Duration time) {
        return time.toMillisPart() == 0 ? time.toSeconds() + " s" : time.toMillis() + " ms";
    }
}
