package io.freshet.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Command lines for the same java that runs this JVM. */
final class JavaCommand {
    private JavaCommand() {}

    static List<String> jar(List<String> options, Path jar, List<String> arguments) {
        return of(options, List.of("-jar", jar.toAbsolutePath().toString()), arguments);
    }

    static List<String> main(List<String> options, String classpath, String main, List<String> arguments) {
        return of(options, List.of("-cp", classpath, main), arguments);
    }

    /** On this JVM's classpath. Surefire sets the property to the real one even when it boots from a manifest. */
    static List<String> main(List<String> options, Class<?> main, List<String> arguments) {
        return main(options, System.getProperty("java.class.path"), main.getName(), arguments);
    }

    private static List<String> of(List<String> options, List<String> program, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(program);
        command.addAll(arguments);
        return command;
    }
}
