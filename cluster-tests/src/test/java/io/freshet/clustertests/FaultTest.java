package io.freshet.clustertests;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A test of the fault suite. Those without the tag {@code long} are its short form, which every build runs. */
@Test
@Tag("fault")
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@interface FaultTest {
    /** Its name on the command line and in the report. */
    String value();
}
