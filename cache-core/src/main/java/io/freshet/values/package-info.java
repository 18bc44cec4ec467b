/**
 * The default codec. Kryo supplies the buffers, the tracking of shared objects and cycles, and the JDK's values. This
 * package decides which class may stand where ({@code Slot}), and how a class is taken apart ({@code Form}).
 */
@NullMarked
package io.freshet.values;

import org.jspecify.annotations.NullMarked;
