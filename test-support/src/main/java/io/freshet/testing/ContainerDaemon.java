package io.freshet.testing;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.command.InspectContainerResponse.ContainerState;
import com.github.dockerjava.api.exception.DockerException;
import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import java.util.List;
import java.util.Objects;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.startupcheck.StartupCheckStrategy;
import org.testcontainers.containers.wait.strategy.AbstractWaitStrategy;

/**
 * One container, kept across stops so that its data is too, with each port published under its own number.
 *
 * <p>Thread-safe: every method takes the monitor, the shutdown hook's included.
 */
final class ContainerDaemon implements Daemon {
    private final GenericContainer<?> container;
    private final String stopSignal;
    private final Thread shutdownHook = new Thread(this::remove, "freshet-testing-container");
    private boolean removed;

    ContainerDaemon(GenericContainer<?> container, List<Integer> ports, String stopSignal) {
        this.container = container;
        this.stopSignal = stopSignal;
        container.withCreateContainerCmdModifier(command -> publish(command, ports));
        container.withStartupCheckStrategy(new NoStartupCheck());
        container.setWaitStrategy(new NoWait());
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    @Override
    public synchronized void launch() {
        if (removed) {
            throw new IllegalStateException("The container has been removed");
        }
        if (exists()) {
            docker().startContainerCmd(container.getContainerId()).exec();
        } else {
            container.start();
        }
    }

    @Override
    public synchronized boolean isAlive() {
        if (!exists()) {
            return false;
        }
        // Podman reports a paused container as not running.
        ContainerState state = state();
        return Boolean.TRUE.equals(state.getRunning()) || Boolean.TRUE.equals(state.getPaused());
    }

    @Override
    public synchronized void stop() {
        thaw();
        end(stopSignal);
    }

    @Override
    public synchronized void kill() {
        end("KILL");
    }

    @Override
    public synchronized void freeze() {
        if (isAlive() && !isPaused()) {
            docker().pauseContainerCmd(container.getContainerId()).exec();
        }
    }

    @Override
    public synchronized void thaw() {
        if (isPaused()) {
            docker().unpauseContainerCmd(container.getContainerId()).exec();
        }
    }

    @Override
    public synchronized String output() {
        return container.getLogs();
    }

    @Override
    public void close() {
        remove();
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException ignored) {
            // The JVM is shutting down, and the hook has nothing left to do.
        }
    }

    private synchronized void remove() {
        removed = true;
        try {
            kill();
        } catch (DockerException ignored) {
            // Testcontainers' own hook got there first. If not, the removal below is forced.
        }
        container.stop();
    }

    private void end(String signal) {
        if (!isAlive()) {
            return;
        }
        docker().killContainerCmd(container.getContainerId()).withSignal(signal).exec();
        if (!Poll.until(Poll.PATIENCE, this::hasEnded)) {
            throw new ProcessFailure(container.getDockerImageName() + " survived SIG" + signal, output());
        }
    }

    private boolean hasEnded() {
        try {
            // Some engines deliver the signal only on thawing. Thawing first would let the server answer once more.
            thaw();
        } catch (DockerException ignored) {
            // It died in between.
        }
        return !isAlive();
    }

    private boolean exists() {
        return container.getContainerId() != null;
    }

    private boolean isPaused() {
        return exists() && Boolean.TRUE.equals(state().getPaused());
    }

    private ContainerState state() {
        return container.getCurrentContainerInfo().getState();
    }

    private DockerClient docker() {
        return container.getDockerClient();
    }

    private static void publish(CreateContainerCmd command, List<Integer> ports) {
        command.withExposedPorts(ports.stream().map(ExposedPort::tcp).toList());
        Objects.requireNonNull(command.getHostConfig())
                .withPortBindings(ports.stream()
                        .map(port -> PortBinding.parse(Ports.hostAndPort(port) + ":" + port))
                        .toList());
    }

    /** Keeps a container that fails at once, so that its log can be reported. */
    private static final class NoStartupCheck extends StartupCheckStrategy {
        @Override
        public StartupStatus checkStartupState(DockerClient docker, String containerId) {
            return StartupStatus.SUCCESSFUL;
        }
    }

    /** {@link ManagedServer} waits for readiness, in the same way on every start. */
    private static final class NoWait extends AbstractWaitStrategy {
        @Override
        protected void waitUntilReady() {}
    }
}
