package io.freshet.springtests;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.List;

/** An item with its reviews, which are loaded lazily and saved by cascade. */
@Entity
@Table(name = "item")
public class ReviewedItem {
    @Id
    public Long id;

    @OneToMany(cascade = CascadeType.ALL)
    @JoinColumn(name = "item_id")
    public List<Review> reviews = new ArrayList<>();
}
