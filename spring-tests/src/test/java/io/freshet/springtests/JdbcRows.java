package io.freshet.springtests;

import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;

class JdbcRows implements Rows {
    private final JdbcClient jdbc;

    JdbcRows(DataSource source) {
        jdbc = JdbcClient.create(source);
    }

    @Override
    public Item find(long id) {
        return jdbc.sql("SELECT id, name FROM item WHERE id = ?")
                .param(id)
                .query(Item.class)
                .single();
    }

    @Override
    public Item rename(long id, String name) {
        jdbc.sql("UPDATE item SET name = ? WHERE id = ?").params(name, id).update();
        return new Item(id, name);
    }
}
