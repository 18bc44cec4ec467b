package io.freshet.simulation;

import static io.freshet.simulation.Dice.MILLI;

import io.freshet.simulation.Machine.Server;
import java.util.stream.IntStream;

/** What happens to the world. Each fault ends by itself, or when the run turns calm. */
enum Fault {
    KAFKA_DOWN,
    ALL_PUBLISHERS_KILLED,
    PUBLISHER_KILLED,
    PUBLISHER_FROZEN,
    CUT_OFF_FROM_KAFKA,
    TOPIC_TRUNCATED,
    LATEST_RECORDS_LOST,
    RECORD_GARBLED,
    REDIS_DOWN,
    CUT_OFF_FROM_REDIS,
    REDIS_FLUSHED,
    REDIS_EVICTING,
    REDIS_RESTORED,
    NODE_KILLED,
    NODE_STOPPED,
    // Clients may notice those from here on.
    NODE_FROZEN,
    CUT_OFF_FROM_DATABASE,
    DATABASE_DOWN,
    DATABASE_RESTARTED,
    DATABASE_RESTORED,
    DATABASE_REWOUND;

    boolean fits(Plan plan) {
        return switch (plan.theme) {
            case RIDE -> this == KAFKA_DOWN || this == ALL_PUBLISHERS_KILLED;
            case UNHEARD_CLEAR -> this == ALL_PUBLISHERS_KILLED;
            case NEWCOMER -> compareTo(NODE_KILLED) < 0;
            case CACHE_OUTAGE -> compareTo(NODE_FROZEN) < 0;
            case REWIND -> this == DATABASE_REWOUND;
            case ANYTHING, LONG_ABSENCE ->
                this != DATABASE_REWOUND && !(plan.losslessDatabase && this == DATABASE_RESTORED);
        };
    }

    /** A link that is cut is the victim's, if there is one. */
    void strike(World world, long length, Machine victim) {
        Dice dice = world.run.dice;
        Database database = world.database;
        Topic topic = world.topic;
        RedisModel.Bucket[] buckets = world.redis.buckets;
        int node = dice.below(world.applications.length);
        int publisher = dice.below(world.publishers.length);
        int bucket = dice.below(buckets.length);
        Machine machine = victim != null
                ? victim
                : dice.chance(0.3) ? world.publishers[publisher] : world.applications[node].machine;
        world.run.note("fault", this, node, publisher, bucket, machine.name, length / MILLI);
        switch (this) {
            case KAFKA_DOWN -> {
                topic.outages++;
                world.mendAfter(length, () -> {
                    topic.outages--;
                    topic.wakeFollowers();
                });
            }
            case ALL_PUBLISHERS_KILLED ->
                IntStream.range(0, world.publishers.length).forEach(each -> world.killPublisher(each, length));
            case PUBLISHER_KILLED -> world.killPublisher(publisher, length);
            case PUBLISHER_FROZEN -> world.publishers[publisher].freeze(length);
            case CUT_OFF_FROM_KAFKA -> cutOff(world, machine, Server.KAFKA, length);
            case TOPIC_TRUNCATED -> topic.dropOldest(dice.below(3));
            case LATEST_RECORDS_LOST -> topic.dropLatest(1 + dice.below(5));
            case RECORD_GARBLED -> topic.garbleLatest();
            case REDIS_DOWN -> {
                world.redisOutages++;
                world.mendAfter(length, () -> world.redisOutages--);
            }
            case CUT_OFF_FROM_REDIS -> cutOff(world, machine, Server.REDIS, length);
            case REDIS_FLUSHED -> buckets[bucket] = new RedisModel.Bucket();
            case REDIS_EVICTING -> buckets[bucket].evict(dice::coin);
            case REDIS_RESTORED -> {
                RedisModel.Bucket replica = buckets[bucket].copy();
                world.mendAfter(length, () -> buckets[bucket] = replica);
            }
            case NODE_KILLED -> world.restartNode(node, length / 2, false);
            case NODE_STOPPED -> world.restartNode(node, length / 2, true);
            case NODE_FROZEN -> world.applications[node].machine.freeze(length);
            case CUT_OFF_FROM_DATABASE -> cutOff(world, machine, Server.DATABASE, length);
            case DATABASE_DOWN -> {
                database.outages++;
                world.mendAfter(length, () -> database.outages--);
            }
            case DATABASE_RESTARTED -> database.restart();
            case DATABASE_RESTORED -> {
                Database.Tables backup = database.tables.copy();
                world.mendAfter(dice.spread(MILLI, length), () -> {
                    database.restart();
                    if (dice.coin()) {
                        // This node joined after the backup, and does not find the new server at once.
                        backup.members.remove(world.applications[node].outbox.member);
                        cutOff(world, world.applications[node].machine, Server.DATABASE, length);
                    }
                    database.goBackTo(backup);
                });
            }
            case DATABASE_REWOUND -> {
                Database.Tables backup = database.tables.copy();
                world.mendAfter(length, () -> database.goBackTo(backup));
            }
        }
    }

    private static void cutOff(World world, Machine machine, Server server, long length) {
        machine.cutOffFrom.add(server);
        world.mendAfter(length, () -> machine.cutOffFrom.remove(server));
    }
}
