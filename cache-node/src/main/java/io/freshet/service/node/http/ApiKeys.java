package io.freshet.service.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.MisconfigurationException;
import io.freshet.spring.FreshetProperties;
import java.security.MessageDigest;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The API keys of this node. */
public final class ApiKeys {

    private final Map<Access, byte[]> keys = new EnumMap<>(Access.class);

    /** Throws a {@link MisconfigurationException} unless there is a key, and each is usable. */
    public ApiKeys(FreshetProperties.ApiKeys settings) {
        add(Access.READ, settings.read());
        add(Access.WRITE, settings.write());
        add(Access.ADMIN, settings.admin());
        if (keys.isEmpty()) {
            throw new MisconfigurationException(
                    "No API key is set, and cache-node serves nobody without one.",
                    "Set freshet.api-keys.read, .write or .admin to a secret, for example with"
                            + " FRESHET_APIKEYS_WRITE=$(openssl rand -hex 32) in the environment.");
        }
    }

    private void add(Access access, @Nullable String key) {
        if (key == null || key.isBlank()) {
            return;
        }
        String property = "freshet.api-keys." + access.word();
        // Boot leaves a placeholder as it is if nothing fills it, and anyone could guess that.
        if (key.contains("${")) {
            throw new MisconfigurationException(
                    property + " holds a placeholder that nothing fills.", "Set the variable that it names.");
        }
        // A secret from a file often ends in a line feed, which no header can carry.
        String token = key.strip();
        if (!token.matches("\\p{Graph}+")) {
            throw new MisconfigurationException(
                    property + " cannot be sent in a header.", "Use printable ASCII characters, without spaces.");
        }
        if (accessOf(token) != null) {
            throw new MisconfigurationException(
                    property + " is also the key for fewer rights.",
                    "Give each a secret of its own, or keep only this one: it includes the rights of the other.");
        }
        keys.put(access, token.getBytes(UTF_8));
    }

    /** What the token allows, or null if it is no key. The time taken depends only on the token's length. */
    @Nullable
    Access accessOf(String token) {
        byte[] presented = token.getBytes(UTF_8);
        Access granted = null;
        for (Map.Entry<Access, byte[]> key : keys.entrySet()) {
            if (MessageDigest.isEqual(presented, key.getValue())) {
                granted = key.getKey();
            }
        }
        return granted;
    }
}
