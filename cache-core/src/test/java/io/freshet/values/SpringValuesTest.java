package io.freshet.values;

import static io.freshet.values.Nodes.carried;
import static io.freshet.values.Nodes.cold;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.UnstorableValueException;
import io.freshet.values.Nodes.Declared;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.core.ResolvableType;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.SliceImpl;
import org.springframework.data.domain.Sort;
import org.springframework.data.projection.SpelAwareProxyProjectionFactory;
import org.springframework.http.ResponseEntity;
import org.springframework.util.LinkedCaseInsensitiveMap;

class SpringValuesTest {

    record Dto(long id) {}

    private static final List<Dto> CONTENT = List.of(new Dto(1), new Dto(2));
    private static final Sort SORT =
            Sort.by(Sort.Order.desc("name").ignoreCase().nullsLast(), Sort.Order.asc("id"));

    @Test
    void pagesAndSlices() {
        for (Pageable pageable : List.of(PageRequest.of(1, 2, SORT), Pageable.unpaged(), Pageable.unpaged(SORT))) {
            Page<Dto> page = new PageImpl<>(CONTENT, pageable, 9);
            Slice<Dto> slice = new SliceImpl<>(CONTENT, pageable, true);

            Page<Dto> copy = carried(new Declared<Page<Dto>>() {}, page);

            assertThat(copy).isEqualTo(page);
            assertThat(copy.getSort()).isEqualTo(pageable.getSort());
            assertThat(copy.nextPageable()).isEqualTo(page.nextPageable());
            assertThat(carried(new Declared<Slice<Dto>>() {}, slice)).isEqualTo(slice);
        }
    }

    @Test
    void aResponseEntity() {
        for (ResponseEntity<Dto> response : List.of(
                ResponseEntity.ok().eTag("v1").header("Vary", "a", "b").body(new Dto(1)),
                ResponseEntity.status(299).<Dto>build())) {
            ResponseEntity<Dto> copy = carried(new Declared<ResponseEntity<Dto>>() {}, response);

            assertThat(copy).isEqualTo(response);
            assertThat(copy.getHeaders().get("VARY"))
                    .isEqualTo(response.getHeaders().get("Vary"));
        }
    }

    @Test
    void theRowsOfJdbcTemplateStillIgnoreCase() {
        Map<String, Object> row = new LinkedCaseInsensitiveMap<>();
        row.put("Name", "kettle");

        List<Map<String, Object>> rows = carried(new Declared<List<Map<String, Object>>>() {}, List.of(row));

        assertThat(rows.get(0).keySet()).containsExactly("Name");
        assertThat(rows.get(0).get("NAME")).isEqualTo("kettle");
    }

    @Test
    void springsOwnTypesStandForTheJdks() {
        Type synthetic =
                ResolvableType.forClassWithGenerics(List.class, Dto.class).getType();
        DefaultCodecs node = Nodes.coldNode();

        assertThat(node.of(synthetic)).isSameAs(node.of(new Declared<List<Dto>>() {}.type()));
    }

    interface NameOnly {
        String getName();
    }

    @Test
    void anInterfaceProjectionIsRefusedByName() {
        NameOnly projection =
                new SpelAwareProxyProjectionFactory().createProjection(NameOnly.class, Map.of("name", "a"));

        assertThatThrownBy(() -> cold(NameOnly.class).encode(projection))
                .isInstanceOf(UnstorableValueException.class)
                .hasMessageContaining(NameOnly.class.getName() + " is implemented by a proxy");
        assertThat(cold(NameOnly.class).isImmutable(projection)).isFalse();
    }
}
