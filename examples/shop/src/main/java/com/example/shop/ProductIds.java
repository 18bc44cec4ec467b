package com.example.shop;

import io.freshet.KeyScan;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Lists the products for the Bloom filter, so that requests for other ids do not reach the database. */
@Component
class ProductIds implements KeyScan<Long> {
    private final JdbcClient jdbc;

    ProductIds(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @Override
    public void forEach(Consumer<? super Long> id) {
        jdbc.sql("SELECT id FROM product").query(row -> {
            id.accept(row.getLong(1));
        });
    }
}
