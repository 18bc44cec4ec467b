package io.freshet.values;

import jakarta.persistence.Basic;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;

/** An entity to enhance. A nested class could not be defined again in another loader. */
@Entity(name = "Article")
public class Article {
    @Id
    long id = 1;

    @Basic(fetch = FetchType.LAZY)
    String body = "long";

    public String getBody() {
        return body;
    }
}
