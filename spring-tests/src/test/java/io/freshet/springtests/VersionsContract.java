package io.freshet.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Version;
import io.freshet.testing.Link;
import io.freshet.testing.Servers;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Read-your-writes over HTTP. A reaches Kafka by a link and is the reader here, so that it can be cut off.
 *
 * <p>The application renames an item on {@code POST /items/{id}}, and answers a {@code GET} with its name.
 */
abstract class VersionsContract extends TwoNodes {
    static final String VERSION = "Freshet-Version";
    static final String MIN_VERSION = "Freshet-Min-Version";

    final Client client = Client.withoutCookies();

    private Link kafka;

    abstract App startWeb(Map<String, Object> settings);

    @Override
    App start(Map<String, Object> settings) {
        settings.put("freshet.read-your-writes", true);
        return startWeb(settings);
    }

    @Override
    App startA(Map<String, Object> settings) {
        kafka = Servers.shared().kafka().link();
        settings.put("spring.kafka.bootstrap-servers", Servers.shared().kafka().bootstrapServers(kafka));
        return start(settings);
    }

    @AfterEach
    void mendLink() {
        kafka.restore();
    }

    @Override
    @AfterAll
    void stopNodes() {
        try (Link last = kafka) {
            super.stopNodes();
        }
    }

    String item() {
        return "/items/" + id;
    }

    /** A goes on serving the old name to those who do not ask for more, since the bound is long. */
    void cutOffWithOldName(String path) {
        assertThat(client.get(a, path).body()).isEqualTo("old");
        kafka.cut();
    }

    static String versionOf(HttpResponse<String> response) {
        return response.headers()
                .firstValue(VERSION)
                .orElseThrow(() -> new AssertionError("No version in " + response));
    }

    static List<String> cookiesOf(HttpResponse<String> response) {
        return response.headers().allValues("Set-Cookie");
    }

    @Test
    void theNextRequestSeesTheWriteOnTheOtherNode() {
        Client browser = Client.withCookies();
        for (int round = 0; round < 10; round++) {
            String version = versionOf(client.post(b, item() + "?name=header" + round));
            assertThat(client.get(a, item(), MIN_VERSION, version).body()).isEqualTo("header" + round);

            browser.post(b, item() + "?name=cookie" + round);
            assertThat(browser.get(a, item()).body()).isEqualTo("cookie" + round);
        }
    }

    @Test
    void aHeaderIsHonouredWhileTheNodeIsCutOff() {
        cutOffWithOldName(item());

        String version = versionOf(client.post(b, item() + "?name=new"));

        assertThat(client.get(a, item(), MIN_VERSION, version).body()).isEqualTo("new");
    }

    @Test
    void aCookieIsHonouredWhileTheNodeIsCutOffAlsoBesideAnOlderHeader() {
        Client browser = Client.withCookies();
        String older = versionOf(client.post(b, "/items/" + neighbour + "?name=new"));
        a.catchUp();
        cutOffWithOldName(item());

        browser.post(b, item() + "?name=new");

        assertThat(browser.get(a, item(), MIN_VERSION, older).body()).isEqualTo("new");
    }

    @Test
    void theApplicationsOwnCookiesSurviveAndSoDoesFreshets() {
        List<String> cookies = cookiesOf(client.post(b, item() + "/with-cookies"));

        assertThat(cookies).contains("before=1", "after=2").hasSize(3);
        assertThat(cookies)
                .filteredOn(cookie -> cookie.startsWith("freshet-version-"))
                .singleElement()
                .asString()
                .containsIgnoringCase("HttpOnly")
                .contains("SameSite=Lax", "Path=/;");
    }

    @Test
    void aRequestThatFailsAfterItsCommitStillCarriesTheVersion() {
        cutOffWithOldName(item());

        HttpResponse<String> failed = client.post(b, item() + "/then-fail");

        assertThat(failed.statusCode()).isEqualTo(500);
        assertThat(client.get(a, item(), MIN_VERSION, versionOf(failed)).body()).isEqualTo("new");
    }

    @Test
    void aRequestThatWritesNothingCarriesNothing() {
        for (HttpResponse<String> response : List.of(client.get(b, item()), client.post(b, item() + "/query"))) {
            assertThat(response.body()).isEqualTo("old");
            assertThat(response.headers().firstValue(VERSION)).isEmpty();
            assertThat(cookiesOf(response)).isEmpty();
        }
    }

    @Test
    void versionsThatNoWriteGaveCauseNoLoad() {
        HttpResponse<String> written = client.post(b, "/items/" + neighbour + "?name=new");
        Version real = Version.parse(versionOf(written));
        String cookieName = cookiesOf(written).get(0).split("=", 2)[0];
        a.catchUp();
        client.get(a, item());
        a.bean(Usage.class).reset();

        for (Object forged : List.of(
                "",
                "nonsense",
                "0123456789abcdef--1",
                real + "9".repeat(30),
                "f".repeat(2000),
                new Version(real.logId(), real.number() + 1_000_000),
                new Version(real.logId(), Version.UNREACHABLE - 1),
                new Version(real.logId() + 2, 1),
                new Version(real.logId() + 2, real.number() + 1_000_000))) {
            assertThat(client.get(a, item(), MIN_VERSION, forged.toString()).body())
                    .isEqualTo("old");
            assertThat(client.get(a, item(), "Cookie", cookieName + '=' + forged)
                            .body())
                    .isEqualTo("old");
        }

        assertThat(a.bean(Usage.class).connections).hasValue(0);
    }

    @Test
    void nothingIsSentWhenTheOptionIsOff() {
        try (App plain = startWeb(settingsWithoutPublisher())) {
            HttpResponse<String> response = client.post(plain, item() + "?name=new");

            assertThat(response.headers().firstValue(VERSION)).isEmpty();
            assertThat(cookiesOf(response)).isEmpty();
            assertEverywhere("new");
        }
    }
}
