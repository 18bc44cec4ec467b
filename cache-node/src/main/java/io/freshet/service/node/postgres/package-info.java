/** All that is particular to PostgreSQL. */
@NullMarked
package io.freshet.service.node.postgres;

import org.jspecify.annotations.NullMarked;
