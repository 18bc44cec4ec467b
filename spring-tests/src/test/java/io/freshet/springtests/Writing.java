package io.freshet.springtests;

import static io.freshet.springtests.Threads.inBackground;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** The ways to annotate a method that writes. */
enum Writing {
    EVICT,
    EVICT_IN_TRANSACTION,
    EVICT_RESULT,
    EVICT_RESULT_IN_TRANSACTION,
    PUT,
    PUT_IN_TRANSACTION,
    PUT_RESULT,
    PUT_RESULT_IN_TRANSACTION;

    Item call(App app, long id, Callable<Item> body) throws Exception {
        Items items = app.items;
        return switch (this) {
            case EVICT -> items.evict(id, body);
            case EVICT_IN_TRANSACTION -> items.evictInTransaction(id, body);
            case EVICT_RESULT -> items.evictResult(body);
            case EVICT_RESULT_IN_TRANSACTION -> items.evictResultInTransaction(body);
            case PUT -> items.put(id, body);
            case PUT_IN_TRANSACTION -> items.putInTransaction(id, body);
            case PUT_RESULT -> items.putResult(body);
            case PUT_RESULT_IN_TRANSACTION -> items.putResultInTransaction(body);
        };
    }

    CompletableFuture<Item> start(App app, long id, Callable<Item> body) {
        return inBackground(() -> {
            try {
                return call(app, id, body);
            } catch (Exception e) {
                throw new CompletionException(e);
            }
        });
    }

    boolean isTransactional() {
        return name().endsWith("IN_TRANSACTION");
    }

    boolean needsResult() {
        return name().contains("RESULT");
    }
}
