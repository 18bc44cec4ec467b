/** Configures Freshet in a Spring Boot application. */
@NullMarked
package io.freshet.spring;

import org.jspecify.annotations.NullMarked;
