package io.freshet.springtests;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.PreUpdate;
import jakarta.persistence.Table;
import jakarta.persistence.Version;

/** An item as a plain entity, which has no relations. */
@Entity
@Table(name = "item")
public class Product {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    public Long id;

    public String name;

    @Version
    public Integer version;

    /** Stands for bean validation, which runs at the same point. */
    @PreUpdate
    void validate() {
        if ("invalid".equals(name)) {
            throw new UnsupportedOperationException("invalid name");
        }
    }

    @Override
    public String toString() {
        return name + " v" + version;
    }
}
