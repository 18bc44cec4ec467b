package io.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VersionTest {

    @Test
    void theTextFormComesBack() {
        Version version = new Version(-2, Version.UNREACHABLE);

        assertThat(version).hasToString("fffffffffffffffe-999999999999999999");
        assertThat(Version.parse(version.toString())).isEqualTo(version);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "42", "ff-1", "fffffffffffffffe--1", "fffffffffffffffe-9999999999999999999"})
    void otherTextIsRefused(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Version.parse(text));
    }
}
