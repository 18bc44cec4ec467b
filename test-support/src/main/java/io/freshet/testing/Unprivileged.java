package io.freshet.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs PostgreSQL, which refuses root, as {@code nobody} when this JVM is root. */
final class Unprivileged {
    private static final String USER = "nobody";

    private Unprivileged() {}

    /** Hands the files over to that user, and returns what to put before a command. Empty unless this is root. */
    static List<String> commandPrefix(Path... files) {
        if (!Command.output(List.of("id", "-u")).equals("0")) {
            return List.of();
        }
        for (Path file : files) {
            Unchecked.run(() -> Files.setOwner(
                    file, file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(USER)));
        }
        // Unlike su and sudo, both of these become the command, so signals reach the server itself.
        if (System.getProperty("os.name").startsWith("Mac")) {
            return List.of("/usr/sbin/chroot", "-u", USER, "/");
        }
        String group = Command.output(List.of("id", "-g", USER));
        return List.of("setpriv", "--reuid=" + USER, "--regid=" + group, "--clear-groups");
    }
}
