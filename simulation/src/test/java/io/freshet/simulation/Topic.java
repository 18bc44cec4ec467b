package io.freshet.simulation;

import io.freshet.log.Log;
import io.freshet.runtime.Scheduler;
import io.freshet.simulation.Machine.Server;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Kafka's one partition. It delays, repeats and loses records, and takes some in after their send has failed. */
final class Topic {
    private static final long SWEEPERS_WAIT_MILLIS = 100;

    int outages;

    private final Run run;
    private final Consumer<byte[]> onSend;
    private final List<byte[]> records = new ArrayList<>();
    private final List<Follower> followers = new ArrayList<>();
    private int oldest;

    Topic(Run run, Consumer<byte[]> onSend) {
        this.onSend = onSend;
        this.run = run;
    }

    void add(byte[] record) {
        records.add(record);
        wakeFollowers();
    }

    void wakeFollowers() {
        followers.removeIf(follower -> !follower.machine.isAlive());
        followers.forEach(Follower::wake);
    }

    /** Retention, or a deleted topic. */
    void dropOldest(int kept) {
        oldest = Math.max(oldest, records.size() - kept);
    }

    /** A leader without them takes over. */
    void dropLatest(int lost) {
        int end = Math.max(oldest, records.size() - lost);
        records.subList(end, records.size()).clear();
        // A reader that was ahead finds out, or misses the records that take those places.
        followers.forEach(follower ->
                follower.position = follower.position > end && run.dice.coin() ? oldest : follower.position);
    }

    /** The latest record becomes one of a later format, for those who have yet to read it. */
    void garbleLatest() {
        if (records.size() > oldest && records.get(records.size() - 1).length > 0) {
            byte[] garbled = records.get(records.size() - 1).clone();
            garbled[0]++;
            records.set(records.size() - 1, garbled);
        }
    }

    private boolean reaches(Machine machine) {
        return outages == 0 && !machine.cutOffFrom.contains(Server.KAFKA);
    }

    Log of(Machine machine) {
        return new Log() {
            @Override
            public void prepare() {
                connect(machine);
            }

            @Override
            public void append(byte[] record) {
                onSend.accept(record);
                connect(machine);
                if (run.fails()) {
                    if (run.dice.coin()) {
                        run.kernel.after(run.delay(), null, () -> {
                            run.saw(Rare.RECORD_ARRIVED_AFTER_ITS_FAILURE, machine.name);
                            add(record);
                        });
                    }
                    throw new Failure("Kafka did not answer");
                }
                run.note("send", machine.name, ByteBuffer.wrap(record).getLong(9));
                add(record);
                if (run.fails()) {
                    run.kernel.after(run.stall(), null, () -> add(record));
                }
                machine.travel();
            }

            @Override
            public Reader read(long recordsBack) {
                connect(machine);
                Follower follower = new Follower(machine, (int) Math.max(oldest, records.size() - recordsBack));
                followers.add(follower);
                return follower;
            }
        };
    }

    private void connect(Machine machine) {
        machine.travel();
        if (!reaches(machine)) {
            if (run.dice.chance(0.2)) {
                machine.sleep(run.stall());
            }
            throw new Failure("Kafka cannot be reached");
        }
    }

    private final class Follower implements Log.Reader {
        private final Machine machine;
        private int position;
        private Scheduler.Loop waiting;

        Follower(Machine machine, int position) {
            this.machine = machine;
            this.position = position;
        }

        @Override
        public List<byte[]> poll(Duration wait) {
            position = Math.max(position, oldest);
            List<byte[]> fetched = reaches(machine) && position < records.size()
                    ? List.copyOf(records.subList(position, records.size()))
                    : List.of();
            position += fetched.size();
            // The sweeper has its own pause.
            waiting = wait.toMillis() > SWEEPERS_WAIT_MILLIS ? machine.restAfterStep(wait) : null;
            if (!fetched.isEmpty()) {
                machine.travel();
            }
            return fetched;
        }

        void wake() {
            Scheduler.Loop loop = waiting;
            waiting = null;
            if (loop != null && !run.calm && run.dice.chance(0.2)) {
                machine.after(run.delay(), loop::wake);
            } else if (loop != null) {
                loop.wake();
            }
        }

        @Override
        public void close() {
            followers.remove(this);
        }
    }
}
