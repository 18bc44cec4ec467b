package io.freshet.log;

import io.freshet.MisconfigurationException;
import java.util.regex.Pattern;

/** One outbox, one counter row and one topic. The name is safe in a topic's name and in a Redis key. */
public record Namespace(String name) {

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,64}");

    public Namespace {
        if (!NAME.matcher(name).matches()) {
            throw new MisconfigurationException(
                    "The namespace is not a valid name.", "Use 1 to 64 ASCII letters, digits, '-' and '_'.");
        }
    }

    public String topic() {
        return "freshet." + name;
    }
}
