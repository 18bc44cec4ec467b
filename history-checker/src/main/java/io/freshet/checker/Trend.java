package io.freshet.checker;

import java.util.List;

/**
 * Whether a quantity grew during a soak. The first quarter of its samples is warm-up.
 *
 * @param early the median of the second quarter
 * @param late the median of the last quarter
 * @param limit the most that counts as flat
 */
public record Trend(double early, double late, double limit) {
    public static final int MIN_SAMPLES = 8;

    private static final double TOLERANCE = 0.05;

    /** The slack is for quantities so small that chance moves them by more than the tolerance. */
    public static Trend of(List<Double> samples, double slack) {
        int count = samples.size();
        if (count < MIN_SAMPLES) {
            throw new IllegalArgumentException(count + " samples show no trend");
        }
        double early = median(samples.subList(count / 4, count / 2));
        double late = median(samples.subList(count - count / 4, count));
        return new Trend(early, late, early + Math.max(early * TOLERANCE, slack));
    }

    private static double median(List<Double> samples) {
        List<Double> sorted = samples.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    public boolean isFlat() {
        return late <= limit;
    }
}
