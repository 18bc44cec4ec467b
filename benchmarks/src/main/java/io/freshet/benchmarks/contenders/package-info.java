/** Freshet and its peers behind one interface, each set up for speed with its own options. */
@NullMarked
package io.freshet.benchmarks.contenders;

import org.jspecify.annotations.NullMarked;
