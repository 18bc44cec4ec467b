package io.freshet.values;

import static io.freshet.values.Nodes.carried;
import static io.freshet.values.Nodes.cold;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.Codec;
import io.freshet.UnstorableValueException;
import io.freshet.testing.Postgres;
import io.freshet.testing.Servers;
import io.freshet.values.Nodes.Declared;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.boot.registry.BootstrapServiceRegistryBuilder;
import org.hibernate.bytecode.enhance.spi.DefaultEnhancementContext;
import org.hibernate.bytecode.internal.BytecodeProviderInitiator;
import org.hibernate.cfg.Configuration;
import org.hibernate.cfg.JdbcSettings;
import org.hibernate.proxy.HibernateProxy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Real entities on PostgreSQL, encoded while they are still managed, when touching a lazy relation would load it. */
class HibernateValuesTest {

    @Entity(name = "Author")
    static class Author {
        @Id
        long id = 1;

        String name = "Ann";

        @OneToMany(mappedBy = "author")
        List<Book> books = new ArrayList<>();

        @OneToMany(mappedBy = "author")
        Set<Book> shelf = new HashSet<>();

        @ElementCollection
        Map<String, String> links = new HashMap<>(Map.of("home", "here"));
    }

    @Entity(name = "Book")
    static class Book {
        @Id
        String title;

        @ManyToOne(fetch = FetchType.LAZY)
        Author author;

        @Override
        public boolean equals(Object other) {
            return other instanceof Book book && title.equals(book.title);
        }

        @Override
        public int hashCode() {
            return title.hashCode();
        }
    }

    private static SessionFactory database;
    private Session session;

    @BeforeAll
    static void fill() {
        database = open(Author.class, Book.class);
        database.inTransaction(writer -> {
            Author author = new Author();
            writer.persist(author);
            for (String title : List.of("a", "b")) {
                Book book = new Book();
                book.title = title;
                book.author = author;
                writer.persist(book);
            }
        });
    }

    private static SessionFactory open(Class<?>... entities) {
        Postgres postgres = Servers.shared().postgres();
        Configuration configuration = new Configuration(new BootstrapServiceRegistryBuilder()
                        .applyClassLoader(entities[0].getClassLoader())
                        .build())
                .addAnnotatedClasses(entities)
                .setProperty("hibernate.hbm2ddl.auto", "create-only")
                .setProperty("hibernate.generate_statistics", true);
        configuration
                .getProperties()
                .put(JdbcSettings.JAKARTA_NON_JTA_DATASOURCE, postgres.dataSource(postgres.createDatabase()));
        return configuration.buildSessionFactory();
    }

    @AfterAll
    static void closeDatabase() {
        database.close();
    }

    @BeforeEach
    void begin() {
        session = database.openSession();
    }

    @AfterEach
    void end() {
        session.close();
    }

    private static void assertRefusedWithoutAQuery(SessionFactory in, Type type, Object value, String problem) {
        in.getStatistics().clear();
        Codec<Object> codec = cold(type);

        assertThatThrownBy(() -> codec.encode(value))
                .isInstanceOf(UnstorableValueException.class)
                .hasMessageContaining(problem);
        assertThat(codec.isImmutable(value)).isFalse();
        assertThat(codec.heapBytes(value, -1)).isGreaterThanOrEqualTo(1024);
        assertThat(in.getStatistics().getPrepareStatementCount()).isZero();
    }

    @Test
    void aLazyProxyIsRefused() {
        Book book = session.find(Book.class, "a");
        String problem = Author.class.getName() + " is a lazy Hibernate proxy";

        assertRefusedWithoutAQuery(database, Book.class, book, "at value.author: " + problem);
        assertRefusedWithoutAQuery(database, book.author.getClass(), book.author, "at value: " + problem);
    }

    @Test
    void aLazyCollectionIsRefusedEvenBehindAView() {
        Author author = session.find(Author.class, 1L);
        String problem = "is a lazy Hibernate collection";

        assertRefusedWithoutAQuery(database, Author.class, author, "at value.books: ");
        assertRefusedWithoutAQuery(database, List.class, Collections.unmodifiableList(author.books), problem);
        assertRefusedWithoutAQuery(database, Set.class, Collections.unmodifiableSet(author.shelf), problem);
        assertRefusedWithoutAQuery(database, Map.class, Collections.synchronizedMap(author.links), problem);

        assertThat(author.books).hasSize(2);
        assertThat(database.getStatistics().getPrepareStatementCount()).isOne();
    }

    @Test
    void aLoadedGraphComesBackDetachedWithPlainCollections() {
        Book book = session.find(Book.class, "a");
        Author proxy = book.author;
        Author author = Hibernate.unproxy(proxy, Author.class);
        List.of(author.books, author.shelf, author.links).forEach(Hibernate::initialize);
        assertThat(proxy).isInstanceOf(HibernateProxy.class);
        database.getStatistics().clear();

        List<Author> copies = List.of(
                carried(Book.class, book).author,
                carried(Author.class, proxy),
                carried(proxy.getClass(), proxy),
                carried(new Declared<List<Book>>() {}, author.books).get(0).author,
                carried(new Declared<Set<Book>>() {}, author.shelf).iterator().next().author);

        assertThat(database.getStatistics().getPrepareStatementCount()).isZero();
        assertThat(copies).allSatisfy(copy -> {
            assertThat(copy).isExactlyInstanceOf(Author.class).isNotSameAs(author);
            assertThat(copy.name).isEqualTo("Ann");
            assertThat(copy.books).isExactlyInstanceOf(ArrayList.class).hasSize(2);
            assertThat(copy.books).allMatch(each -> each.author == copy && copy.shelf.contains(each));
            assertThat(copy.shelf).isExactlyInstanceOf(LinkedHashSet.class);
            assertThat(copy.links).isExactlyInstanceOf(LinkedHashMap.class).containsEntry("home", "here");
        });
    }

    @Test
    void anEnhancedEntityIsRefusedUntilItsLazyAttributeIsLoaded() throws Exception {
        Class<?> type = new EnhancingLoader().enhance(Article.class);
        Object created = type.getConstructor().newInstance();
        try (SessionFactory articles = open(type);
                Session reader = articles.openSession()) {
            articles.inTransaction(writer -> writer.persist(created));
            Object article = reader.find(type, 1L);
            assertRefusedWithoutAQuery(articles, type, article, "at value.body: ");

            type.getMethod("getBody").invoke(article);

            assertThat(type.getMethod("getBody").invoke(carried(type, article))).isEqualTo("long");
        }
    }

    private static final class EnhancingLoader extends ClassLoader {
        EnhancingLoader() {
            super(HibernateValuesTest.class.getClassLoader());
        }

        Class<?> enhance(Class<?> entity) throws IOException {
            try (InputStream plain = getResourceAsStream(entity.getName().replace('.', '/') + ".class")) {
                byte[] code = BytecodeProviderInitiator.buildDefaultBytecodeProvider()
                        .getEnhancer(new DefaultEnhancementContext())
                        .enhance(entity.getName(), plain.readAllBytes());
                return defineClass(entity.getName(), code, 0, code.length);
            }
        }
    }
}
