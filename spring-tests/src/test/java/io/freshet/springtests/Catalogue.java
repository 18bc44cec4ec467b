package io.freshet.springtests;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.Transactional;

/** An annotated service that hands out entities. */
class Catalogue {
    @PersistenceContext
    private EntityManager entities;

    @Autowired
    private ProductRepository products;

    @CachePut(cacheNames = "products", key = "#result.id")
    @Transactional
    public Product rename(long id, String name) {
        Product product = entities.find(Product.class, id);
        product.name = name;
        return product;
    }

    @CachePut(cacheNames = "products", key = "#id")
    public Product refresh(long id) {
        return entities.find(Product.class, id);
    }

    @CacheEvict(cacheNames = "products", key = "#p0.id")
    public void createByRepository(Product product) {
        products.saveAll(List.of(product));
    }

    @CachePut(cacheNames = "products", key = "#p0.id")
    @Transactional
    public Product create(Product product) {
        entities.persist(product);
        return product;
    }

    @Cacheable("reviewed")
    public ReviewedItem withLazyReviews(long id) {
        return entities.find(ReviewedItem.class, id);
    }

    @Cacheable("reviewed")
    public ReviewedItem withReviews(long id) {
        return entities.createQuery(
                        "FROM ReviewedItem i LEFT JOIN FETCH i.reviews WHERE i.id = :id", ReviewedItem.class)
                .setParameter("id", id)
                .getSingleResult();
    }

    /** The review has no id until the flush. */
    @CachePut(cacheNames = "reviews", key = "#result.id")
    @CacheEvict(cacheNames = "reviewed", key = "#id")
    @Transactional
    public Review review(long id, String text) {
        Review review = new Review();
        review.text = text;
        entities.find(ReviewedItem.class, id).reviews.add(review);
        return review;
    }
}
