package io.freshet.testing.services;

import static java.util.stream.Collectors.joining;

import io.freshet.testing.DatabaseServer;
import io.freshet.testing.JavaProcess;
import io.freshet.testing.RunFiles;
import io.freshet.testing.Servers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One configuration file, and the services that read it. The jars are taken from the project at
 * {@code -Dfreshet.root}. Launching returns at once, so that services start side by side.
 */
public final class Deployment {
    private final ApiKeys apiKeys = ApiKeys.random();
    private final Path configuration;

    /** The file holds the servers' addresses and random API keys, and on top of them the given properties. */
    public Deployment(Servers servers, String database, Map<String, String> properties) {
        this(servers, servers.postgres(), database, properties);
    }

    public Deployment(Servers servers, DatabaseServer server, String database, Map<String, String> properties) {
        this(servers.springProperties(server, database), properties);
    }

    /** For servers other than one of each. */
    public Deployment(Map<String, String> connections, Map<String, String> properties) {
        Map<String, String> all = new TreeMap<>(connections);
        all.put("freshet.api-keys.read", apiKeys.read());
        all.put("freshet.api-keys.write", apiKeys.write());
        all.putAll(properties);
        configuration = RunFiles.write("freshet.yaml", yaml(all));
    }

    private static String yaml(Map<String, String> properties) {
        return properties.entrySet().stream()
                .map(property -> property.getKey() + ": '" + property.getValue().replace("'", "''") + "'\n")
                .collect(joining());
    }

    public ApiKeys apiKeys() {
        return apiKeys;
    }

    public Path configuration() {
        return configuration;
    }

    /** The overrides go on this node's command line. */
    public NodeService launchNode(String name, Map<String, String> overrides) {
        return launchNode(name, overrides, Map.of());
    }

    public NodeService launchNode(String name, Map<String, String> overrides, Map<String, String> environment) {
        return new NodeService(name, configuration, overrides, environment, apiKeys);
    }

    /** Runs the publisher's jar with these arguments, and the file after them. */
    public JavaProcess launchCommand(String... arguments) {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.add("--spring.config.location=" + configuration.toUri());
        return JavaProcess.jar("command", Service.jar("invalidation-publisher"), Service.JVM_OPTIONS, all);
    }

    /** The overrides go on this publisher's command line. */
    public PublisherService launchPublisher(String name, Map<String, String> overrides) {
        return launchPublisher(name, overrides, Map.of());
    }

    public PublisherService launchPublisher(
            String name, Map<String, String> overrides, Map<String, String> environment) {
        return new PublisherService(name, configuration, overrides, environment);
    }
}
