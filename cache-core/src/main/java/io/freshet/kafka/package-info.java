/** The log on a Kafka topic. */
@NullMarked
package io.freshet.kafka;

import org.jspecify.annotations.NullMarked;
