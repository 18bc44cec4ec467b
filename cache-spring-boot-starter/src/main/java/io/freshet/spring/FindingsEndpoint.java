package io.freshet.spring;

import io.freshet.Finding;
import io.freshet.Freshet;
import java.util.List;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Lists the entries that this node's auditor has lately found outdated. */
@Endpoint(id = "findings")
public final class FindingsEndpoint {

    /** The findings, latest first. */
    public record Listing(List<Finding> findings) implements OperationResponseBody {}

    private final Freshet freshet;

    FindingsEndpoint(Freshet freshet) {
        this.freshet = freshet;
    }

    @ReadOperation
    public Listing findings() {
        return new Listing(freshet.findings());
    }
}
