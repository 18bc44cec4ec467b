package io.freshet.simulation;

import io.freshet.shared.Hints;
import io.freshet.simulation.Machine.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Redis's channel for hints. On its way to each listener, one may be lost, late or repeated. */
final class Channel {
    private record Listener(Machine machine, Consumer<byte[]> action) {}

    private final Run run;
    private final BooleanSupplier up;
    private final List<Listener> listeners = new ArrayList<>();

    Channel(Run run, BooleanSupplier up) {
        this.run = run;
        this.up = up;
    }

    Hints of(Machine machine) {
        return new Hints() {
            @Override
            public void send(byte[] hint) {
                if (run.plan.hinted && reaches(machine)) {
                    listeners.forEach(listener -> deliver(hint, listener));
                }
            }

            @Override
            public void listen(Consumer<byte[]> action) {
                listeners.add(new Listener(machine, action));
            }
        };
    }

    private boolean reaches(Machine machine) {
        return machine.isAlive() && up.getAsBoolean() && !machine.cutOffFrom.contains(Server.REDIS);
    }

    private void deliver(byte[] hint, Listener listener) {
        for (int left = run.dice.chance(0.8) ? 1 : run.dice.below(3); left > 0 && reaches(listener.machine); left--) {
            listener.machine.after(!run.calm && run.dice.chance(0.3) ? run.delay() : 0, () -> {
                run.note("hint", listener.machine.name);
                listener.action.accept(hint);
            });
        }
    }
}
