package io.freshet.database;

import io.freshet.Version;
import io.freshet.log.Clears;
import io.freshet.log.Namespace;
import io.freshet.log.RoundFormat;
import io.freshet.outbox.Claims;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a publisher's side has in common in all dialects. */
public abstract class JdbcClaims extends JdbcCounterRow implements Claims {

    /** What a row costs in a record, besides its cache's name and its keys. */
    public static final int ROW_BYTES = 17;

    private static final Logger LOG = LoggerFactory.getLogger(JdbcClaims.class);

    protected JdbcClaims(DataSource dataSource, Namespace namespace, CommonSql sql) {
        super(dataSource, namespace, sql);
    }

    @Override
    public void remove(long member, long suspicion) {
        statements.call(sql.remove(), namespace, member, suspicion);
    }

    @Override
    public void leaveLastRounds(Version published, List<byte[]> records) {
        statements.call(
                sql.leaveLastRounds(), RecordList.join(records), namespace, published.logId(), published.number());
    }

    /** Reads the counter row's {@code published} and {@code clears}, if the takeover found it. */
    protected static @Nullable Claim taken(Counter seen, ResultSet row) throws SQLException {
        if (!row.next()) {
            return null;
        }
        byte[] stored = row.getBytes(2);
        Set<String> provisional = new HashSet<>();
        Clears clears = stored == null ? Clears.NONE : RoundFormat.decodeClears(stored, provisional);
        long version = seen.claimed() + 1;
        if (clears == null) {
            LOG.warn("The clears in the counter row are damaged: clearing every cache");
            clears = Clears.ofAll(version);
        }
        return new Claim(seen.logId(), version, row.getLong(1), clears, provisional);
    }

    /** What to store in the counter row, or null if it is there already. */
    protected static byte @Nullable [] changedClears(Claim claim, Clears clears, Set<String> provisional) {
        boolean replacesDamage = claim.clears().floor() == claim.version();
        return !replacesDamage && clears.equals(claim.clears()) && provisional.equals(claim.provisional())
                ? null
                : RoundFormat.encodeClears(clears, provisional);
    }

    protected static Claim next(Claim claim, Clears clears, Set<String> provisional) {
        return new Claim(claim.logId(), claim.version() + 1, claim.version(), clears, provisional);
    }
}
