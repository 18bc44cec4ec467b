package io.freshet.spring.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.expression.ParseException;

class ExpressionsTest extends OnEachProvider {
    record Score(long id) {}

    public record Order(long id) {}

    public record Invoice(String id) {}

    @CacheConfig("expressions")
    static class Expressions extends Counted {
        public String tenant() {
            return "acme";
        }

        @Cacheable(
                key = "#root.methodName + ' ' + #root.method.parameterCount + ' ' + #root.args[0] + ' '"
                        + " + #root.target.tenant() + ' ' + #root.targetClass.simpleName + ' ' + #root.caches[0].name")
        public void root(String value) {}

        @Cacheable(key = "methodName + args[0]")
        public void implicit(String value) {}

        @Cacheable(key = "#p0 + #a1 + #third + #unknown")
        public void positions(String first, String second, String third) {}

        @Cacheable(key = "#name.toUpperCase(@turkish) + T(java.lang.Math).abs(#number)")
        public void beanAndType(String name, int number) {}

        @Cacheable(key = "(#twice = #text + #text) + #twice")
        public void assigning(String text) {}

        @Cacheable(key = "'projected' + #scores.![id]")
        public void projecting(List<Score> scores) {}

        @Cacheable(key = "{#first, #second}")
        public void listing(String first, int second) {}

        @Cacheable
        public void spread(String first, long... rest) {}

        @Cacheable(key = "'rest ' + #rest + ' of ' + #root.args.length")
        public void rest(String first, long... rest) {}

        @Cacheable(key = "#owner.id")
        public void property(Object owner) {}

        @Cacheable(key = "#missing")
        public void nullKey() {}

        @Cacheable(key = "#result.id")
        public void readByParameter(Score result) {}

        @CacheEvict(key = "#result.id")
        public void evictByParameter(Score result) {}

        @Cacheable(key = "#id.(")
        public void malformed(long id) {}
    }

    private Expressions expressions;
    private Cache cache;

    @BeforeEach
    void create() {
        expressions = provider.create(Expressions.class);
        cache = provider.cache("expressions");
    }

    private void assertCached(Object... keys) {
        assertThat(keys).allSatisfy(key -> assertThat(cache.get(key)).isNotNull());
    }

    @Test
    void theRootDescribesTheCall() {
        expressions.root("x");
        expressions.implicit("x");

        assertCached("root 1 x acme Expressions expressions", "implicitx");
    }

    @Test
    void aPropertyGivesTheSameKeyHoweverOftenItIsReadAndOfWhateverClass() {
        LongStream.range(0, 300).forEach(id -> expressions.property(new Order(id)));
        expressions.property(new Invoice("invoice"));

        assertCached(0L, 299L, "invoice");
    }

    @Test
    void argumentsGoByNameOrPosition() {
        expressions.positions("a", "b", "c");

        assertCached("abcnull");
    }

    @Test
    void theWholeLanguageIsAvailable() {
        expressions.beanAndType("i", -7);
        expressions.assigning("z");
        expressions.projecting(List.of(new Score(1), new Score(2)));
        expressions.listing("a", 1);

        assertCached("İ7", "zzzz", "projected1,2", List.of("a", 1));
    }

    @Test
    void variableArgumentsAreSpread() {
        expressions.spread("alone");
        expressions.spread("a", 1, 2);
        expressions.rest("a");
        expressions.rest("a", 1);
        expressions.rest("a", 1, 2);

        assertCached("alone", new SimpleKey("a", 1L, 2L), "rest null of 1", "rest 1 of 2", "rest 1,2 of 3");
    }

    @Test
    void aParameterMayBeCalledResult() {
        expressions.readByParameter(new Score(5));
        assertCached(5L);

        expressions.evictByParameter(new Score(5));

        assertThat(cache.get(5L)).isNull();
    }

    @Test
    void aFaultyKeyFailsItsOwnMethod() {
        assertThatIllegalArgumentException().isThrownBy(expressions::nullKey).withMessageContaining("Null key");
        assertThatThrownBy(() -> expressions.malformed(1)).isInstanceOf(ParseException.class);
    }
}
