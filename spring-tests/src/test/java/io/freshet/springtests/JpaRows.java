package io.freshet.springtests;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

class JpaRows implements Rows {
    @PersistenceContext
    private EntityManager entities;

    @Override
    public Item find(long id) {
        return new Item(id, entities.find(Product.class, id).name);
    }

    /** Only a flush writes it. */
    @Override
    public Item rename(long id, String name) {
        entities.find(Product.class, id).name = name;
        return new Item(id, name);
    }
}
