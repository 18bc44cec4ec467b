package io.freshet.node;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Write;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SessionsTest {
    private final Rig rig = new Rig();

    private void inRequestWithSession(Runnable request) {
        try (Binding visit = rig.node.visit(null, write -> {}).bind()) {
            rig.inSession = true;
            request.run();
        } finally {
            rig.inSession = false;
        }
    }

    @Test
    void aLoadInARequestsSessionIsCached() {
        inRequestWithSession(() -> rig.read("k"));

        assertThat(rig.read("k").source()).isEqualTo(L1);
    }

    @Test
    void itIsAsOldAsTheRequest() {
        inRequestWithSession(() -> {
            rig.writeElsewhere("k", "new");
            rig.publish();
            rig.cache.get("k", key -> "what the session read before");
        });

        assertThat(rig.get("k")).isEqualTo("new");
    }

    @Test
    void aSessionWithUnsavedChangesSharesNothing() {
        rig.unsavedChanges = true;
        inRequestWithSession(() -> rig.cache.get("k", key -> "unsaved"));

        assertThat(rig.get("k")).isNull();
    }

    @Test
    void aSessionFromBeforeTheRequestHasNoKnownAge() {
        rig.inSession = true;
        inRequestWithSession(() -> rig.read("k"));

        assertThat(rig.read("k").source()).isEqualTo(DATABASE);
    }

    @Test
    void aVisitHearsOfEachCommittedWrite() {
        List<Write> writes = new ArrayList<>();
        try (Binding visit = rig.node.visit(null, writes::add).bind()) {
            rig.cache.invalidate("alone");
            rig.begin(false);
            rig.cache.invalidate("committed");
            assertThat(writes).hasSize(1);
            rig.commit();
            rig.begin(false);
            rig.commit();
        }

        assertThat(writes)
                .hasSize(2)
                .allSatisfy(write -> assertThat(write.version().number()).isEqualTo(rig.claimed + 1));
    }
}
