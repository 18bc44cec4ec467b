/** A cluster on loopback, and a tour of it. */
@NullMarked
package io.freshet.demo;

import org.jspecify.annotations.NullMarked;
