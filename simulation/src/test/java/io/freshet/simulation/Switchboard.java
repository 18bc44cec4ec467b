package io.freshet.simulation;

import io.freshet.simulation.Rule.Edit;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * A copy of the product and the simulation in which each rule has a switch. It is compiled from the sources once, and
 * loaded apart from the real classes, which know nothing of it.
 */
public final class Switchboard implements AutoCloseable {
    static final int NONE = -1;

    /** Read by the edited classes, in their own class loader. */
    public static int removedRule = NONE;

    private record Splice(int start, int end, String text) {}

    private final URLClassLoader loader;

    Switchboard(Path root, List<Rule> rules) throws IOException {
        Path folder = root.resolve("simulation/target/switchboard");
        Path classes = Files.createTempDirectory(Files.createDirectories(folder), "classes");
        String classPath = System.getProperty("java.class.path");
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-encoding", "UTF-8", "-cp", classPath, "-d", classes.toString()));
        for (Path source : sources(root)) {
            String edited = edit(source, rules);
            if (edited != null) {
                arguments.add(Files.writeString(folder.resolve(source.getFileName()), edited)
                        .toString());
            }
        }
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)) != 0) {
            throw new IllegalStateException("The edited sources in " + folder + " do not compile");
        }
        List<URL> urls = new ArrayList<>(List.of(classes.toUri().toURL()));
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    private static List<Path> sources(Path root) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String folder : List.of("cache-core/src/main/java", "simulation/src/test/java")) {
            try (Stream<Path> files = Files.walk(root.resolve(folder))) {
                files.filter(Files::isRegularFile).forEach(sources::add);
            }
        }
        return sources;
    }

    /** Returns null if no rule is in this file. */
    private static String edit(Path file, List<Rule> rules) throws IOException {
        StringBuilder source = new StringBuilder(Files.readString(file));
        List<Splice> splices = new ArrayList<>();
        for (int index = 0; index < rules.size(); index++) {
            for (Edit edit : rules.get(index).edits()) {
                if (file.endsWith(edit.className() + ".java")) {
                    MatchResult place = edit.find(source.toString());
                    String condition = Switchboard.class.getName() + ".removedRule == " + index;
                    splices.add(new Splice(place.start(1), place.end(1), edit.switched(place.group(1), condition)));
                }
            }
        }
        splices.sort(Comparator.comparingInt(Splice::start).reversed());
        splices.forEach(splice -> source.replace(splice.start(), splice.end(), splice.text()));
        return splices.isEmpty() ? null : source.toString();
    }

    /** Runs seeds without the rule of this index, and describes the first violation, if there is one. */
    @SuppressWarnings("unchecked")
    Optional<String> search(int rule, long firstSeed, long count) throws ReflectiveOperationException {
        Method search = loader.loadClass(Switchboard.class.getName())
                .getMethod("searchHere", int.class, long.class, long.class);
        return (Optional<String>) search.invoke(null, rule, firstSeed, count);
    }

    public static Optional<String> searchHere(int rule, long firstSeed, long count) {
        removedRule = rule;
        return Totals.of(firstSeed, count, 1, line -> {}).violations.stream()
                .findFirst()
                .map(violation -> "seed " + violation.seed() + " breaks " + violation.promise());
    }

    @Override
    public void close() throws IOException {
        loader.close();
    }
}
