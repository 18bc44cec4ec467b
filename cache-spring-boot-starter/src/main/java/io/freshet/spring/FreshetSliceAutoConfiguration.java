package io.freshet.spring;

import io.freshet.node.Node;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration;
import org.springframework.context.annotation.Import;

/** Stands in for Freshet in Boot's test slices. Only their imports files list it. */
@AutoConfiguration(after = {FreshetNodeAutoConfiguration.class, CacheAutoConfiguration.class})
@ConditionalOnMissingBean(Node.class)
@Import(NoOpConfiguration.class)
public final class FreshetSliceAutoConfiguration {}
