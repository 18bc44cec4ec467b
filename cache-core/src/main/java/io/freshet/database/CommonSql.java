package io.freshet.database;

/**
 * The statements that all dialects run in the same way. Each query's first four columns say whether the server is
 * read-only, and give the counter if it records this incarnation.
 *
 * @param probe then whether the member is suspect, or null if it is missing
 * @param readLogEnd then the clears, and the last rounds if {@code published} is above a given version
 * @param readRoll then a member; one row for each, or one without
 */
public record CommonSql(
        String readCounter,
        String probe,
        String readLogEnd,
        String leaveLastRounds,
        String readRoll,
        String retire,
        String join,
        String leave,
        String remove) {}
