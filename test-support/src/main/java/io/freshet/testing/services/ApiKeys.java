package io.freshet.testing.services;

import java.security.SecureRandom;
import java.util.HexFormat;

/** The bearer tokens of one deployment. */
public record ApiKeys(String read, String write) {
    private static final SecureRandom RANDOM = new SecureRandom();

    static ApiKeys random() {
        return new ApiKeys(token(), token());
    }

    private static String token() {
        byte[] bytes = new byte[12];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
