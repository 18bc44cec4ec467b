/** Freshet and its peers behind one interface, each in the fastest set-up that keeps its copies coherent. */
@NullMarked
package io.freshet.benchmarks.contenders;

import org.jspecify.annotations.NullMarked;
