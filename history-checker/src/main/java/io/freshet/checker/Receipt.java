package io.freshet.checker;

import org.jspecify.annotations.Nullable;

/**
 * What a writer was told of its commit.
 *
 * @param replaced the revision that the database held just before
 * @param node null for plain SQL, and so is the version
 * @param strong whether the node was asked to answer only once no node could serve the old value
 */
public record Receipt(
        long at,
        long replaced,
        @Nullable String node,
        @Nullable String version,
        boolean strong) {

    public static Receipt ofPlainSql(long at, long replaced) {
        return new Receipt(at, replaced, null, null, false);
    }
}
