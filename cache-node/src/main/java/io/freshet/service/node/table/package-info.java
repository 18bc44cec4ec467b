/** Tables, their keys and their values as JSON, whatever the database. */
@NullMarked
package io.freshet.service.node.table;

import org.jspecify.annotations.NullMarked;
