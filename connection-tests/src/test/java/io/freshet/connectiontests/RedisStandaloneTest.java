package io.freshet.connectiontests;

import static io.freshet.connectiontests.Shop.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testing.SecureRedis;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisStandaloneTest extends RedisContract {

    private SecureRedis server;

    @Override
    List<SecureRedis> start() {
        server = own(SecureRedis.start(Shop.TRUSTED));
        return primaries();
    }

    @Override
    List<SecureRedis> primaries() {
        return List.of(server);
    }

    @Override
    String rights() {
        return RIGHTS;
    }

    @Override
    void addAddress(Map<String, Object> settings) {
        settings.put("spring.data.redis.port", server.port());
    }

    @ParameterizedTest
    @CsvSource({
        "-mget, 'mget'",
        "-set, 'set'",
        "-setrange, 'setrange'",
        "-pexpire, 'pexpire'",
        "-unlink, 'unlink'",
        "-eval, 'eval'",
        "-evalsha, 'evalsha'",
        "-time, 'time'",
        "resetkeys ~other:*, keys"
    })
    void everyDocumentedRightIsChecked(String taken, String named) {
        server.setUser("lacking", SECRET, RIGHTS + ' ' + taken);
        Map<String, Object> settings = newSettings();
        settings.put("spring.data.redis.username", "lacking");

        assertThat(Shop.refusal(settings)).containsPattern("NOPERM.*\\b" + named + "\\b.*Give the user");
    }

    @Test
    void aUrlGivesTheUserAndTheDatabase() {
        server.setUser("selecting", "p@ss", RIGHTS + " +select");
        Map<String, Object> settings = newSettings();
        settings.put("spring.data.redis.url", "rediss://selecting:p%40ss@" + server.address() + "/3");

        try (Shop shop = new Shop(settings)) {
            shop.awaitWorking();

            assertThat(server.run("CLIENT", "LIST")).containsPattern("db=3 .*user=selecting");
        }
    }

    @Test
    void aRedissUrlAloneTurnsTlsOnWithTheJvmsTrust() {
        Map<String, Object> settings = newSettings();
        settings.remove("spring.data.redis.ssl.bundle");
        settings.put("spring.data.redis.url", "rediss://freshet:" + SECRET + '@' + server.address());

        assertThat(Shop.refusal(settings)).contains("TLS with Redis");
    }

    @Test
    void aMissingClientCertificateStopsStartUp() {
        Map<String, Object> settings = newSettings();
        settings.keySet().removeIf(name -> name.contains("trusted.keystore"));

        assertThat(Shop.refusal(settings)).contains("TLS with Redis", "client certificate");
    }

    @Test
    void aCertificateForAnotherHostStopsStartUp() {
        Map<String, Object> settings = newSettings();
        settings.put("spring.data.redis.host", "localhost");

        assertThat(Shop.refusal(settings)).contains("must name localhost");
    }
}
