/** The benchmarks behind {@code docs/benchmarks.md}. */
@NullMarked
package io.freshet.benchmarks;

import org.jspecify.annotations.NullMarked;
