package io.freshet.spring;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration;
import org.springframework.context.annotation.Import;

/** Switches Freshet off under {@code spring.cache.type=none}. A process that must ignore that property excludes this. */
@AutoConfiguration(before = CacheAutoConfiguration.class)
@ConditionalOnProperty(name = "spring.cache.type", havingValue = "none")
@Import(NoOpConfiguration.class)
public final class FreshetOffAutoConfiguration {}
