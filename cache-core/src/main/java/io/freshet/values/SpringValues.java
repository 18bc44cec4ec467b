package io.freshet.values;

import io.freshet.values.CompositeForm.Part;
import io.freshet.values.ContainerForm.Setting;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The few of Spring's values that cannot be copied field by field, reached by reflection so that Spring is optional. */
final class SpringValues {

    /** JdbcTemplate's rows. They stand where only Map is declared, so they must be built in for a cold node to read. */
    static final BuiltIn CASE_INSENSITIVE_MAP = new BuiltIn(
            "case-insensitive map",
            type -> type.getName().equals(SpringValues.CASE_INSENSITIVE_MAP_CLASS),
            SpringValues::caseInsensitiveMap);

    private static final String CASE_INSENSITIVE_MAP_CLASS = "org.springframework.util.LinkedCaseInsensitiveMap";
    private static final String HEADERS_CLASS = "org.springframework.http.HttpHeaders";
    private static final String READ_ONLY_HEADERS_CLASS = "org.springframework.http.ReadOnlyHttpHeaders";

    private SpringValues() {}

    static boolean isHeaders(Class<?> type) {
        return type.getName().equals(HEADERS_CLASS) || type.getName().equals(READ_ONLY_HEADERS_CLASS);
    }

    /** Headers are what keeps a ResponseEntity from being an ordinary class. */
    static @Nullable Form formOf(DeclaredType type, Catalogue catalogue) throws ReflectiveOperationException {
        if (!isHeaders(type.raw())) {
            return null;
        }
        boolean readOnly = type.raw().getName().equals(READ_ONLY_HEADERS_CLASS);
        Class<?> headers = readOnly ? type.raw().getSuperclass() : type.raw();
        Constructor<?> create = headers.getConstructor();
        Method headerSet = headers.getMethod("headerSet");
        Method putAll = headers.getMethod("putAll", Map.class);
        Method seal = headers.getMethod("readOnlyHttpHeaders", headers);
        DeclaredType text = DeclaredType.of(String.class);
        Slot lines = catalogue.slot(DeclaredType.of(Map.class, text, DeclaredType.of(List.class, text)));
        return new AssembledForm(
                List.of(new Part("", lines)),
                false,
                value -> new Object[] {copyOfHeaders((Set<?>) headerSet.invoke(value))},
                items -> {
                    Object built = create.newInstance();
                    putAll.invoke(built, items[0]);
                    return readOnly ? seal.invoke(null, built) : built;
                });
    }

    private static Map<Object, List<?>> copyOfHeaders(Set<?> entries) {
        Map<Object, List<?>> lines = new LinkedHashMap<>();
        for (Object entry : entries) {
            Map.Entry<?, ?> line = (Map.Entry<?, ?>) entry;
            lines.put(line.getKey(), new ArrayList<>((List<?>) line.getValue()));
        }
        return lines;
    }

    private static Form caseInsensitiveMap(DeclaredType declared, Catalogue catalogue) {
        Class<?> type = catalogue.load(CASE_INSENSITIVE_MAP_CLASS);
        Method getLocale = Reflection.call(() -> type.getMethod("getLocale"));
        Constructor<?> create = Reflection.call(() -> type.getConstructor(int.class, Locale.class));
        return new ContainerForm(
                JdkContainers.keyAndValue(declared, Map.class, catalogue),
                new Setting(
                        new Part(".locale", catalogue.slot(DeclaredType.of(Locale.class))),
                        map -> Reflection.call(() -> getLocale.invoke(map))),
                (size, locale) -> Reflection.call(() -> create.newInstance(size, Objects.requireNonNull(locale))),
                UnaryOperator.identity(),
                false);
    }
}
