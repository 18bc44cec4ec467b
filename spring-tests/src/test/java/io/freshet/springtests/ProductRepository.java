package io.freshet.springtests;

import java.util.Optional;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.jpa.repository.JpaRepository;

@CacheConfig(cacheNames = "products")
public interface ProductRepository extends JpaRepository<Product, Long> {
    @Override
    @Cacheable
    Optional<Product> findById(Long id);

    @Override
    @CachePut(key = "#result.id")
    <S extends Product> S save(S product);

    @Override
    @CacheEvict(key = "#p0.id")
    <S extends Product> S saveAndFlush(S product);

    @Override
    @CacheEvict
    void deleteById(Long id);
}
