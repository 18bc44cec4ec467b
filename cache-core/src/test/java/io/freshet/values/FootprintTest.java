package io.freshet.values;

import static io.freshet.values.Nodes.cold;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Codec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A codec's estimate of the heap errs high, but not by much. */
class FootprintTest {

    record Pair(Object left, Object right) {}

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseCompressedOops", "-XX:-UseCompressedOops", "-XX:ObjectAlignmentInBytes=16"})
    void estimatesAreCloseAboveWhatIsMeasured(String layout) throws Exception {
        Process survey = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        layout,
                        "-Xmx256m",
                        "-Djol.magicFieldOffset=true",
                        "-Djol.skipHotspotSAAttach=true",
                        "-Djdk.attach.allowAttachSelf=true",
                        "-cp",
                        System.getProperty("java.class.path"),
                        HeapSurvey.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(survey.getInputStream().readAllBytes(), UTF_8);
        System.out.println(layout + '\n' + output);
        assertThat(survey.waitFor()).as(output).isZero();

        Map<String, Double> ratios = output.lines()
                .map(line -> line.split("\t", -1))
                .filter(cells -> cells.length == 2)
                .collect(toMap(cells -> cells[0], cells -> Double.valueOf(cells[1])));
        assertThat(ratios).hasSizeGreaterThan(150);
        assertThat(ratios.entrySet())
                .filteredOn(ratio -> ratio.getValue() < 0.95)
                .isEmpty();
        assertThat(ratios.entrySet()).filteredOn(ratio -> ratio.getValue() > 2).hasSizeLessThan(ratios.size() / 20);
    }

    @Test
    void whatCannotBeLookedIntoCountsAsOneKibibyteBesideTheRest() {
        Runnable code = () -> {};

        long bytes = cold(Pair.class).heapBytes(new Pair(code, List.of(code, new byte[100_000])), -1);

        assertThat(bytes).isBetween(101_024L, 101_300L);
    }

    @Test
    void aValueTooDeepToEncodeIsCountedWholeAndEachObjectOnce() {
        Pair chain = new Pair("", "");
        for (int i = 0; i < 100_000; i++) {
            chain = new Pair(chain, chain);
        }

        assertThat(cold(Pair.class).heapBytes(chain, -1)).isBetween(2_400_000L, 3_300_000L);
    }

    @Test
    void aCustomCodecGuessesFromItsBytesUnlessItHasAnEstimate() {
        Function<byte[], byte[]> same = Function.identity();
        Codec<byte[]> guessing = Codec.ofImmutable("raw", same, same);
        Codec<byte[]> knowing = Codec.ofImmutable("raw", same, same, bytes -> 16L + bytes.length);

        assertThat(guessing.heapBytes(new byte[100], 100)).isEqualTo(864);
        assertThat(guessing.heapBytes(new byte[100], -1)).isEqualTo(1024);
        assertThat(knowing.heapBytes(new byte[100], -1)).isEqualTo(116);
    }
}
