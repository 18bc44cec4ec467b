package io.freshet.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** Files that only their owner can reach, and that go with the servers' data when this JVM ends. */
public final class RunFiles {
    private RunFiles() {}

    public static Path write(String name, String text) {
        Path file = RunDirectory.get().newDirectory("files").resolve(name);
        return Unchecked.get(() -> Files.writeString(file, text));
    }
}
