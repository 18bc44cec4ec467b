package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.context.annotation.Import;

/** On H2 and with no servers. Freshet's own migration is left out, since it is for PostgreSQL. */
@DataJpaTest(properties = "spring.flyway.locations=classpath:db/migration", showSql = false)
@Import(Catalogue.class)
class CatalogueSliceTest {
    @Test
    void nothingIsCached(@Autowired Catalogue catalogue, @Autowired ProductRepository products) {
        catalogue.add(new ProductDetails("Kettle", "kitchen", BigDecimal.TEN));
        assertThat(catalogue.inCategory("kitchen")).extracting(Product::getName).containsExactly("Kettle");

        products.deleteAll();

        assertThat(catalogue.inCategory("kitchen")).isEmpty();
    }
}
