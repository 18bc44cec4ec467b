/** The packaged services in JVMs of their own, and a client for them. */
@NullMarked
package io.freshet.testing.services;

import org.jspecify.annotations.NullMarked;
