package io.freshet.testing;

import java.util.Locale;
import java.util.stream.Stream;

/** A choice made by a system property such as {@code a.b}, or else by the environment variable {@code A_B}. */
final class Setting {
    private Setting() {}

    static String get(String property, String fallback) {
        String variable = property.toUpperCase(Locale.ROOT).replace('.', '_');
        return Stream.of(System.getProperty(property, ""), System.getenv().getOrDefault(variable, ""))
                .filter(value -> !value.isBlank())
                .findFirst()
                .orElse(fallback);
    }
}
