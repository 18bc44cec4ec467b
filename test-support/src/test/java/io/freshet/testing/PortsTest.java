package io.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PortsTest {
    static final class OtherJvm {
        public static void main(String[] arguments) {
            // Enough that two JVMs choosing blindly would collide.
            Stream.generate(Ports::free).limit(600).forEach(System.out::println);
        }
    }

    @Test
    void neverHandsOutAPortTwiceEvenToAnotherJvm() {
        List<Integer> ours = Stream.generate(Ports::free).limit(100).toList();
        try (JavaProcess other = JavaProcess.main("ports", OtherJvm.class, List.of(), List.of())) {
            assertThat(other.awaitExit(Duration.ofSeconds(30))).isZero();
            Stream<Integer> theirs =
                    other.output().lines().filter(line -> line.matches("\\d+")).map(Integer::valueOf);
            assertThat(Stream.concat(ours.stream(), theirs))
                    .hasSize(700)
                    .doesNotHaveDuplicates()
                    .allMatch(port -> port < 32_768);
        }
    }
}
