package io.freshet.spring;

import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.Order;

/** Names unknown properties and lists the known ones. Boot's own message would print the value of a mistyped key. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class UnknownPropertyFailureAnalyzer extends AbstractFailureAnalyzer<UnboundConfigurationPropertiesException> {

    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("freshet");

    @Override
    protected @Nullable FailureAnalysis analyze(Throwable rootFailure, UnboundConfigurationPropertiesException cause) {
        List<ConfigurationProperty> unknown = cause.getUnboundProperties().stream()
                .filter(property -> PREFIX.isAncestorOf(property.getName()))
                .toList();
        if (unknown.isEmpty()) {
            return null;
        }
        return new FailureAnalysis(
                "Freshet does not know these properties:"
                        + indented(
                                unknown.stream().map(property -> property.getName() + " in " + property.getOrigin())),
                "Correct or remove them. The known ones are:" + indented(names("freshet", FreshetProperties.class)),
                cause);
    }

    private static String indented(Stream<String> lines) {
        return lines.collect(Collectors.joining("\n    ", "\n\n    ", ""));
    }

    private static Stream<String> names(String prefix, Class<?> type) {
        return type.isRecord()
                ? Arrays.stream(type.getRecordComponents()).flatMap(component -> names(prefix, component))
                : Stream.of(prefix);
    }

    private static Stream<String> names(String prefix, RecordComponent component) {
        String name = prefix
                + '.'
                + component.getName().replaceAll("(?=\\p{Upper})", "-").toLowerCase(Locale.ROOT);
        return component.getType() == Map.class
                ? names(
                        name + ".<name>",
                        ResolvableType.forType(component.getGenericType())
                                .getGeneric(1)
                                .toClass())
                : names(name, component.getType());
    }
}
