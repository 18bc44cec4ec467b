package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.BDDMockito.given;

import io.freshet.Freshet;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.cache.CacheType;
import org.springframework.boot.cache.test.autoconfigure.AutoConfigureCache;
import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

/** Boot's other ways of testing need no servers either, even for beans that inject or name Freshet. */
class OtherSlicesTest {
    /** Each method answers how many calls have got past the caches. */
    static class Counting {
        private final AtomicInteger calls = new AtomicInteger();
        private final Freshet freshet;

        Counting(Freshet freshet) {
            this.freshet = freshet;
        }

        public int typed() {
            return freshet.cache("typed", Long.class, Integer.class).get(1L, key -> calls.incrementAndGet());
        }

        @Cacheable(cacheNames = "named", cacheManager = "freshetCacheManager")
        public int named() {
            return calls.incrementAndGet();
        }

        @Cacheable("plain")
        public int plain() {
            return calls.incrementAndGet();
        }
    }

    @Import(Counting.class)
    abstract static class WithoutFreshet {
        @Autowired
        Counting counting;

        @Test
        void freshetCachesNothing() {
            assertThat(counting.typed()).isLessThan(counting.typed());
            assertThat(counting.named()).isLessThan(counting.named());
        }
    }

    @Nested
    @JdbcTest(properties = "spring.flyway.enabled=false")
    class Jdbc extends WithoutFreshet {}

    @Nested
    @WebMvcTest
    class WebMvc extends WithoutFreshet {
        @MockitoBean
        Catalogue catalogue;

        @Test
        void theControllerAnswers(@Autowired MockMvcTester mvc) {
            given(catalogue.inCategory("kitchen"))
                    .willReturn(List.of(new Product(new ProductDetails("Kettle", "kitchen", BigDecimal.TEN))));

            assertThat(mvc.get().uri("/products?category=kitchen")).bodyText().contains("Kettle");
        }
    }

    @Nested
    @JdbcTest(properties = "spring.flyway.enabled=false")
    @AutoConfigureCache(cacheProvider = CacheType.SIMPLE)
    class WithAnotherProvider extends WithoutFreshet {
        @Test
        void thatOneCaches() {
            assertThat(counting.plain()).isEqualTo(counting.plain());
        }
    }

    @Nested
    @SpringBootTest({"spring.datasource.url=jdbc:h2:mem:shop", "spring.flyway.locations=classpath:db/migration"})
    @AutoConfigureCache
    class WholeApplication extends WithoutFreshet {}
}
