package io.freshet.simulation;

import static io.freshet.simulation.Dice.MILLI;
import static io.freshet.simulation.Dice.SECOND;

import io.freshet.node.CacheSettings;
import io.freshet.node.CacheSettingsBuilder;
import io.freshet.node.LoadLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What a seed makes of its run. Each leaves much out, since a rare state is likelier among few kinds of event. */
final class Plan {
    /** What a run is about. The later ones promise more, and so allow fewer faults. */
    enum Theme {
        ANYTHING,
        /** Long enough for a node to lose its membership. */
        LONG_ABSENCE,
        /** Only Kafka, Redis and publishers fail. No call may. */
        CACHE_OUTAGE,
        /** The same, and quiet for long enough that a node which starts at the end must rely on the marks. */
        NEWCOMER,
        /** Only the broker or all publishers die. No node may be degraded. */
        RIDE,
        /** Foreseen keys overflow into a clear, which the sweeper passes before one node hears of it. */
        UNHEARD_CLEAR,
        /** The database goes back within one incarnation, which only a process that is awake can notice. */
        REWIND
    }

    static final int SMALL_CAP = 3;

    final Theme theme;
    final long bound;
    final long length;
    final int nodes;
    final int publishers;
    final int rows;
    final int slotBits;
    final int rowsPerRecord;
    final int bursts;
    final long leastPause;
    final double delayRate;
    final double pauseRate;
    final double failureRate;
    final boolean stalls;
    final boolean deletesById;
    final boolean losslessDatabase;
    final boolean tagged;
    final boolean filtered;
    final boolean awaitsWrites;
    final boolean hinted;
    final CacheSettings cache;
    final LoadLimits loads;
    final List<Fault> faults;
    final List<Client.Action> actions;

    Plan(Dice dice) {
        theme = switch (dice.below(32)) {
            case 0 -> Theme.LONG_ABSENCE;
            case 1 -> Theme.REWIND;
            case 2, 3, 4 -> Theme.RIDE;
            case 5, 6, 7 -> Theme.CACHE_OUTAGE;
            case 8, 9, 10 -> Theme.NEWCOMER;
            case 11 -> Theme.UNHEARD_CLEAR;
            default -> Theme.ANYTHING;
        };
        boolean wild = isWild();
        bound = wild && dice.chance(0.2) ? SECOND / 2 : 2 * SECOND;
        length = switch (theme) {
            case LONG_ABSENCE -> 18 * SECOND;
            case NEWCOMER -> 8 * SECOND;
            case UNHEARD_CLEAR -> 9 * SECOND;
            default -> dice.between(2 * bound, 3 * bound);
        };
        nodes = 2 + dice.below(2);
        publishers = 1 + dice.below(2);
        rows = 2 * (1 + dice.below(3));
        slotBits = dice.pick(List.of(3, 4, 8));
        rowsPerRecord = theme == Theme.UNHEARD_CLEAR || dice.chance(0.2) ? 6 : 1000;
        bursts = theme == Theme.NEWCOMER ? 2 + dice.below(4) : 4 + dice.below(16);
        leastPause = dice.chance(0.1) ? 10 * MILLI : bound / 16;
        stalls = wild && dice.coin();
        delayRate = dice.pick(List.of(0.0, 0.01, 0.03));
        pauseRate = stalls && dice.coin() ? 0.002 : 0;
        failureRate = wild && dice.chance(0.3) ? 0.02 : 0;
        deletesById = dice.coin();
        losslessDatabase = wild && dice.chance(0.15);
        tagged = dice.coin();
        filtered = dice.chance(0.3);
        awaitsWrites = theme == Theme.LONG_ABSENCE || dice.chance(0.15);
        // A hint hides what the log gets wrong, so half of the runs have none.
        hinted = dice.coin();
        cache = cache(dice);
        Duration auditInterval = Duration.ofNanos(bound / 16);
        loads = wild && dice.chance(0.3)
                ? new LoadLimits(
                        1 + dice.below(SMALL_CAP),
                        Duration.ofNanos(bound),
                        0,
                        Duration.ofNanos(bound / 4),
                        auditInterval)
                : new LoadLimits(64, Duration.ofSeconds(10), 0, Duration.ofSeconds(2), auditInterval);
        faults = some(
                dice,
                Arrays.stream(Fault.values()).filter(fault -> fault.fits(this)).toList(),
                0.3);
        actions = new ArrayList<>(some(dice, List.of(Client.Action.values()), 0.5));
        actions.addAll(List.of(Client.Action.READ, Client.Action.READ, Client.Action.WRITE));
    }

    private CacheSettings cache(Dice dice) {
        CacheSettingsBuilder settings = CacheSettings.builder();
        if (dice.chance(0.2)) {
            Duration ttl = Duration.ofNanos(bound);
            settings.ttl(ttl);
            switch (dice.below(3)) {
                case 0 -> settings.refreshAhead(0.5);
                case 1 -> settings.serveExpired(ttl);
                default -> settings.maxTtl(ttl.multipliedBy(4));
            }
        }
        settings.audit(dice.chance(0.15));
        if (dice.chance(0.15)) {
            settings.staleIfError(Duration.ofNanos(bound));
        } else if (dice.chance(0.15)) {
            settings.consistency(CacheSettings.Consistency.STRONG);
        }
        if (stalls && dice.chance(0.15)) {
            settings.loadTimeout(Duration.ofNanos(bound / 4));
        }
        // Without an L1, every read puts Redis to the test.
        return settings.use(dice.chance(0.15) ? CacheSettings.Use.L2 : CacheSettings.Use.BOTH)
                .build();
    }

    private static <T> List<T> some(Dice dice, List<T> all, double share) {
        List<T> chosen = all.stream().filter(each -> dice.chance(share)).toList();
        return chosen.isEmpty() ? List.of(dice.pick(all)) : chosen;
    }

    boolean isWild() {
        return theme == Theme.ANYTHING || theme == Theme.LONG_ABSENCE;
    }

    /** Whether anything can hold up or fail a client's call on the database. */
    boolean troublesClients() {
        return isWild() || theme == Theme.REWIND;
    }

    @Override
    public String toString() {
        return "%s, bound %d ms, %d rows, tagged %s, filtered %s, lossless %s, hinted %s, %s, %s, %s, %s"
                .formatted(
                        theme,
                        bound / MILLI,
                        rows,
                        tagged,
                        filtered,
                        losslessDatabase,
                        hinted,
                        faults,
                        actions,
                        cache,
                        loads);
    }
}
