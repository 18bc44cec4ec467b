package io.freshet.node;

import io.freshet.Keys;
import io.freshet.log.CacheNames;
import io.freshet.node.TagTokens.Token;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;

/** The tags of one copy. On the log they are keys of a reserved cache. Thread-safe. */
final class Tags {
    static final String CACHE = CacheNames.TAGS;
    static final int MAX_PER_COPY = 10_000;
    static final Tags NONE = new Tags(List.of(), List.of(), List.of(), new AtomicLong());

    /** A token, its entry in the map, the tag's text, and for a lone tag this object and its lists. */
    private static final int OVERHEAD_BYTES = 352;

    final List<String> texts;

    /** By {@link Likeness}. They are not stored in Redis, and no receipt vouches for them. */
    final List<String> implied;

    private final List<Token> tokens;
    private final AtomicLong endings;
    private volatile long checkedAtEndings = -1;

    Tags(List<String> texts, List<String> implied, List<Token> tokens, AtomicLong endings) {
        this.implied = implied;
        this.texts = texts;
        this.tokens = tokens;
        this.endings = endings;
    }

    static Set<String> texts(Collection<String> tags) {
        Set<String> texts = new LinkedHashSet<>();
        for (String tag : tags) {
            if (tag.isEmpty()) {
                throw new IllegalArgumentException("A tag cannot be empty");
            }
            texts.add(Keys.join(List.of(tag)));
        }
        return texts;
    }

    boolean isEmpty() {
        return tokens.isEmpty();
    }

    /** Looks at each token only if some tag of the node was invalidated since the last time. Allocates nothing. */
    @SuppressWarnings("ReferenceEquality")
    boolean areLive() {
        if (this == NONE) {
            return true;
        }
        long now = endings.get();
        if (now != checkedAtEndings) {
            for (int i = 0; i < tokens.size(); i++) {
                if (tokens.get(i).ended) {
                    return false;
                }
            }
            checkedAtEndings = now;
        }
        return true;
    }

    void forEach(BiConsumer<String, Token> action) {
        for (int i = 0; i < texts.size(); i++) {
            // The first token is that of all tags.
            action.accept(texts.get(i), tokens.get(i + 1));
        }
    }

    int weight() {
        int bytes = 0;
        for (String text : texts) {
            bytes += OVERHEAD_BYTES + text.length();
        }
        for (String text : implied) {
            bytes += OVERHEAD_BYTES + text.length();
        }
        return bytes;
    }
}
