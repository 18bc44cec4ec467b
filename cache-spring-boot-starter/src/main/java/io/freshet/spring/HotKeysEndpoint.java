package io.freshet.spring;

import static java.util.Objects.requireNonNullElse;

import io.freshet.Freshet;
import io.freshet.HotKey;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** Lists the keys of a cache that this node has lately read most. */
@Endpoint(id = "hotkeys")
public final class HotKeysEndpoint {
    private static final int DEFAULT_LIMIT = 100;

    /** The keys, hottest first. */
    public record Listing(List<HotKey> keys) implements OperationResponseBody {}

    private final Freshet freshet;

    HotKeysEndpoint(Freshet freshet) {
        this.freshet = freshet;
    }

    @ReadOperation
    public Listing hotKeys(@Selector String cache, @Nullable Integer limit) {
        try {
            return new Listing(freshet.hotKeys(cache, requireNonNullElse(limit, DEFAULT_LIMIT)));
        } catch (IllegalArgumentException e) {
            String reason = String.valueOf(e.getMessage());
            throw new InvalidEndpointRequestException(reason, reason, e);
        }
    }
}
