package io.freshet.spring.cache;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.expression.BeanResolver;
import org.springframework.expression.ConstructorResolver;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.IndexAccessor;
import org.springframework.expression.MethodResolver;
import org.springframework.expression.OperatorOverloader;
import org.springframework.expression.PropertyAccessor;
import org.springframework.expression.TypeComparator;
import org.springframework.expression.TypeConverter;
import org.springframework.expression.TypeLocator;
import org.springframework.expression.TypedValue;

/** What an expression sees of one call. Everything but the variables is shared, so it costs one small object. */
final class CallContext implements EvaluationContext {
    /** The root object, with the properties that Spring documents. */
    public static final class Root {
        private final Call call;
        private final Supplier<Collection<? extends Cache>> caches;

        Root(Call call, Supplier<Collection<? extends Cache>> caches) {
            this.call = call;
            this.caches = caches;
        }

        public Collection<? extends Cache> getCaches() {
            return caches.get();
        }

        public Method getMethod() {
            return call.method.method;
        }

        public String getMethodName() {
            return getMethod().getName();
        }

        public @Nullable Object[] getArgs() {
            return call.arguments;
        }

        public Object getTarget() {
            return call.target;
        }

        public Class<?> getTargetClass() {
            return call.method.targetClass;
        }
    }

    private final EvaluationContext shared;
    private final Root root;
    private final Function<String, @Nullable Object> variables;
    private @Nullable Map<String, @Nullable Object> assigned;

    CallContext(EvaluationContext shared, Root root, Function<String, @Nullable Object> variables) {
        this.shared = shared;
        this.root = root;
        this.variables = variables;
    }

    @Override
    public TypedValue getRootObject() {
        return new TypedValue(root);
    }

    @Override
    public @Nullable Object lookupVariable(String name) {
        return assigned != null && assigned.containsKey(name) ? assigned.get(name) : variables.apply(name);
    }

    @Override
    public void setVariable(String name, @Nullable Object value) {
        if (assigned == null) {
            assigned = new HashMap<>();
        }
        assigned.put(name, value);
    }

    @Override
    public List<PropertyAccessor> getPropertyAccessors() {
        return shared.getPropertyAccessors();
    }

    @Override
    public List<IndexAccessor> getIndexAccessors() {
        return shared.getIndexAccessors();
    }

    @Override
    public List<ConstructorResolver> getConstructorResolvers() {
        return shared.getConstructorResolvers();
    }

    @Override
    public List<MethodResolver> getMethodResolvers() {
        return shared.getMethodResolvers();
    }

    @Override
    public @Nullable BeanResolver getBeanResolver() {
        return shared.getBeanResolver();
    }

    @Override
    public TypeLocator getTypeLocator() {
        return shared.getTypeLocator();
    }

    @Override
    public TypeConverter getTypeConverter() {
        return shared.getTypeConverter();
    }

    @Override
    public TypeComparator getTypeComparator() {
        return shared.getTypeComparator();
    }

    @Override
    public OperatorOverloader getOperatorOverloader() {
        return shared.getOperatorOverloader();
    }
}
