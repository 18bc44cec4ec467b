package io.freshet.spring.cache;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** An expression in one method's annotation, parsed once. Thread-safe. */
final class CallExpression {
    private static final String RESULT = "result";
    private static final int NOT_AN_ARGUMENT = -1;

    final boolean usesResult;

    private final SpelExpression expression;
    private final EvaluationContext shared;
    private final Map<String, Integer> argumentIndexes = new HashMap<>();
    private final int parameterCount;
    private final Function<Call, Collection<? extends Cache>> caches;

    /** Set if the whole expression is one argument, as most keys are. */
    private final int soleArgument;

    /**
     * Parses it.
     *
     * @param afterCall whether {@code #result} is the method's result
     */
    CallExpression(
            String text,
            boolean afterCall,
            Method method,
            EvaluationContext shared,
            Function<Call, Collection<? extends Cache>> caches) {
        this.expression = new SpelExpressionParser().parseRaw(text);
        this.shared = shared;
        this.caches = caches;
        this.parameterCount = method.getParameterCount();
        @Nullable
        String[] names = DefaultParameterNameDiscoverer.getSharedInstance().getParameterNames(method);
        for (int i = 0; i < parameterCount; i++) {
            argumentIndexes.put("a" + i, i);
            argumentIndexes.put("p" + i, i);
            if (names != null && names[i] != null) {
                argumentIndexes.put(names[i], i);
            }
        }
        SpelNode tree = expression.getAST();
        boolean isOnlyAParameter = method.getReturnType() == void.class && argumentIndexes.containsKey(RESULT);
        usesResult = afterCall && !isOnlyAParameter && mentionsResult(tree);
        soleArgument = tree instanceof VariableReference && !usesResult
                ? argumentIndexes.getOrDefault(tree.toStringAST().substring(1), NOT_AN_ARGUMENT)
                : NOT_AN_ARGUMENT;
    }

    private static boolean mentionsResult(SpelNode node) {
        return node instanceof VariableReference
                ? node.toStringAST().equals('#' + RESULT)
                : IntStream.range(0, node.getChildCount()).anyMatch(i -> mentionsResult(node.getChild(i)));
    }

    @Nullable
    Object value(Call call, @Nullable Object result) {
        return soleArgument == NOT_AN_ARGUMENT
                ? expression.getValue(context(call, result))
                : argument(call, soleArgument);
    }

    boolean isTrue(Call call, @Nullable Object result) {
        return Boolean.TRUE.equals(expression.getValue(context(call, result), Boolean.class));
    }

    /** The elements of a collection or an array, or else the value alone. Nulls are left out. */
    List<Object> values(Call call, @Nullable Object result) {
        Object value = value(call, result);
        if (value instanceof Iterable<?> || (value != null && value.getClass().isArray())) {
            List<Object> values = new ArrayList<>();
            for (Object element : KeyFields.elements(value)) {
                if (element != null) {
                    values.add(element);
                }
            }
            return values;
        }
        return value == null ? List.of() : List.of(value);
    }

    private EvaluationContext context(Call call, @Nullable Object result) {
        return new CallContext(shared, new CallContext.Root(call, () -> caches.apply(call)), name -> {
            // As in Spring, a parameter of that name shows through a null result.
            if (usesResult && result != null && name.equals(RESULT)) {
                return result;
            }
            Integer index = argumentIndexes.get(name);
            return index == null ? null : argument(call, index);
        });
    }

    private @Nullable Object argument(Call call, int index) {
        @Nullable Object[] arguments = call.arguments;
        if (index == parameterCount - 1 && arguments.length > parameterCount) {
            return Arrays.copyOfRange(arguments, index, arguments.length);
        }
        return index < arguments.length ? arguments[index] : null;
    }
}
