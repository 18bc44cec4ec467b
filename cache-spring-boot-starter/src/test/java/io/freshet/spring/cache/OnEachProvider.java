package io.freshet.spring.cache;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a subclass's tests on Spring's interceptor and on Freshet's. */
@ParameterizedClass
@EnumSource(Provider.class)
abstract class OnEachProvider extends TwoNodes {
    @Parameter
    Provider provider;
}
