package io.freshet.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Frees the System V segment that a killed PostgreSQL leaves behind. macOS has only 32 of them. */
final class PostgresSharedMemory {
    private static final Pattern KEY_AND_ID = Pattern.compile("(?m)^ *(\\d+) +(\\d+)$");

    private PostgresSharedMemory() {}

    /** Does nothing unless this is the data directory of a server that did not shut down. */
    static void release(Path directory) throws IOException {
        Matcher segment;
        try {
            segment = KEY_AND_ID.matcher(Files.readString(directory.resolve("postmaster.pid")));
        } catch (NoSuchFileException nothingLeft) {
            return;
        }
        if (!segment.find() || Programs.find("ipcs").isEmpty()) {
            return;
        }
        // Ids are reused after a reboot. The key is the data directory's inode, so both together prove ownership.
        String key = "0x%08x".formatted((int) Long.parseUnsignedLong(segment.group(1)));
        String id = segment.group(2);
        if (Command.output(List.of("ipcs", "-m"))
                .lines()
                .anyMatch(line -> List.of(line.split("\\s+")).containsAll(List.of(key, id)))) {
            Command.output(List.of("ipcrm", "-m", id));
        }
    }
}
