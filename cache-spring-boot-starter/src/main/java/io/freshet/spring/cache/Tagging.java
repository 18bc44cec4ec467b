package io.freshet.spring.cache;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** The expressions of a method's {@code @CacheTags} or {@code @CacheEvictTags}. */
record Tagging(List<CallExpression> expressions) {
    boolean needsResult() {
        return expressions.stream().anyMatch(expression -> expression.usesResult);
    }

    /** They see the content of an {@code Optional}. Without a result, the expressions that use it are left out. */
    List<String> tags(Call call, @Nullable Object returned) {
        Object result = ObjectUtils.unwrapOptional(returned);
        List<String> tags = new ArrayList<>();
        for (CallExpression expression : expressions) {
            if (result != null || !expression.usesResult) {
                expression.values(call, result).forEach(tag -> tags.add(text(tag)));
            }
        }
        return tags;
    }

    private static String text(Object tag) {
        Object canonical = tag instanceof String ? tag : CacheKey.of(tag).canonical();
        if (canonical instanceof CacheKey.Parts) {
            throw new IllegalArgumentException(
                    "A tag is text or a simple value, not a " + tag.getClass().getName());
        }
        return canonical.toString();
    }
}
