package io.freshet.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableSet;
import io.freshet.Codec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SamenessTest {
    /** It has no equals. */
    static final class Part {
        final String name;
        final Set<Part> parts = new LinkedHashSet<>();
        Part whole;

        Part(String name, Part... inside) {
            this.name = name;
            for (Part part : inside) {
                parts.add(part);
                part.whole = this;
            }
        }
    }

    record Entity(long id, String name) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Entity entity && entity.id == id;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(id);
        }
    }

    private final Codec<Object> codec = Nodes.cold(Object.class);

    private boolean same(Object one, Object other) {
        assertThat(codec.encode(one)).isNotEqualTo(codec.encode(other));
        return codec.isSame(codec.decode(codec.encode(one)), codec.decode(codec.encode(other)));
    }

    private static Map<String, Integer> map(String first, int one, String second, int two) {
        Map<String, Integer> map = new LinkedHashMap<>();
        map.put(first, one);
        map.put(second, two);
        return map;
    }

    @Test
    void theOrderOfASetDoesNotCountEvenInACycleWithoutEquals() {
        Part car = new Part("car", new Part("wheel", new Part("nut"), new Part("tyre")), new Part("door"));

        assertThat(same(car, new Part("car", new Part("door"), new Part("wheel", new Part("tyre"), new Part("nut")))))
                .isTrue();
        assertThat(same(car, new Part("car", new Part("door", new Part("nut")), new Part("wheel", new Part("tyre")))))
                .isFalse();
    }

    @Test
    void aMapKeepsItsPairsButNotTheirOrder() {
        assertThat(same(map("a", 1, "b", 2), map("b", 2, "a", 1))).isTrue();
        assertThat(same(map("a", 1, "b", 2), map("a", 2, "b", 1))).isFalse();
    }

    @Test
    void aLibrarysSetGoesByItsElements() {
        assertThat(same(ImmutableSet.of("a", "b"), ImmutableSet.of("b", "a"))).isTrue();
        assertThat(same(ImmutableSet.of("a", "b"), ImmutableSet.of("a", "c"))).isFalse();
    }

    @Test
    void aListKeepsItsOrderButNotItsClassOrWhatItShares() {
        Part nut = new Part("nut");

        assertThat(same(List.of(nut, nut), new ArrayList<>(List.of(new Part("nut"), new Part("nut")))))
                .isTrue();
        assertThat(same(List.of("a", "b"), List.of("b", "a"))).isFalse();
    }

    @Test
    void anEqualsThatGoesByIdHidesNothing() {
        assertThat(same(new Entity(1, "old"), new Entity(1, "new"))).isFalse();
        assertThat(same(new Entity(1, "old"), new Entity(1, null))).isFalse();
    }

    @Test
    void aDifferenceAtAnyDepthCounts() {
        Part one = new Part("old");
        Part other = new Part("new");
        for (int depth = 0; depth < 100; depth++) {
            one = new Part("box", one);
            other = new Part("box", other);
        }

        assertThat(same(one, other)).isFalse();
    }
}
