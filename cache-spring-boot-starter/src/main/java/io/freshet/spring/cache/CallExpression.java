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
import org.springframework.expression.spel.SpelCompilerMode;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.SpelParserConfiguration;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** An expression in one method's annotation, parsed once. Thread-safe. */
final class CallExpression {
    private static final String RESULT = "result";
    private static final int NOT_AN_ARGUMENT = -1;

    /** Spring's own limit would fail an expression that tags each row of a long list. */
    private static final int MAX_OPERATIONS = 100_000_000;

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
        this.expression = parse(text, method);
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

    /** Only a chain of getters is compiled. Other operators may convert differently then, and give another key. */
    private static SpelExpression parse(String text, Method method) {
        SpelExpression interpreted = parse(text, SpelCompilerMode.OFF, method);
        SpelNode tree = interpreted.getAST();
        boolean getters = tree instanceof CompoundExpression
                && tree.getChild(0) instanceof VariableReference
                && IntStream.range(1, tree.getChildCount())
                        .mapToObj(tree::getChild)
                        .allMatch(step -> step instanceof PropertyOrFieldReference
                                || (step instanceof MethodReference && step.getChildCount() == 0));
        return getters ? parse(text, SpelCompilerMode.MIXED, method) : interpreted;
    }

    private static SpelExpression parse(String text, SpelCompilerMode mode, Method method) {
        SpelParserConfiguration configuration = SpelParserConfiguration.builder()
                .compilerMode(mode)
                .compilerClassLoader(method.getDeclaringClass().getClassLoader())
                .maximumOperations(MAX_OPERATIONS)
                .build();
        return new SpelExpressionParser(configuration).parseRaw(text);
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
