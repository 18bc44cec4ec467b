package io.freshet.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.yaml.snakeyaml.Yaml;

/** What IDEs show for Freshet's properties. */
class MetadataTest {
    @Test
    void everyPropertyHasItsDescriptionAndItsDefault() throws IOException {
        // JSON is YAML, and this module has no JSON parser.
        Map<String, List<Map<String, Object>>> metadata = new Yaml()
                .load(Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json")));
        List<Map<String, Object>> properties = metadata.get("properties").stream()
                .filter(property -> property.get("name").toString().startsWith("freshet."))
                .toList();

        assertThat(properties).allSatisfy(property -> assertThat(property).containsKey("description"));
        assertThat(properties.stream().map(each -> each.get("name") + "=" + each.getOrDefault("defaultValue", "")))
                .containsExactlyInAnyOrderElementsOf(
                        declared("freshet", FreshetProperties.class).toList());
    }

    private static Stream<String> declared(String prefix, Class<?> type) {
        return Stream.of(type.getDeclaredConstructors()[0].getParameters()).flatMap(parameter -> {
            String name = prefix + '.' + DataObjectPropertyName.toDashedForm(parameter.getName());
            DefaultValue given = parameter.getAnnotation(DefaultValue.class);
            return parameter.getType().isRecord()
                    ? declared(name, parameter.getType())
                    : Stream.of(name + "=" + (given == null ? "" : String.join(",", given.value())));
        });
    }
}
