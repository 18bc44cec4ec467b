package io.freshet.setup;

import io.freshet.node.Transaction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** A transaction's connection as its body sees it: it reports savepoints, and cannot commit without the outbox. */
record LentConnection(Connection connection, Transaction transaction) implements InvocationHandler {

    static Connection of(Connection connection, Transaction transaction) {
        return (Connection) Proxy.newProxyInstance(
                LentConnection.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                new LentConnection(connection, transaction));
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "equals" -> {
                return proxy == arguments[0];
            }
            case "close" -> {
                // Query libraries close the connection that they are given.
                return null;
            }
            case "commit" -> throw refusal();
            case "setAutoCommit" -> {
                if (arguments[0].equals(true)) {
                    throw refusal();
                }
            }
            case "rollback" -> {
                if (method.getParameterCount() == 0) {
                    throw refusal();
                }
                transaction.rollingBackToSavepoint();
            }
            default -> {}
        }
        try {
            return method.invoke(connection, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private static IllegalStateException refusal() {
        return new IllegalStateException("Freshet ends this transaction: return to commit, or throw to roll back");
    }
}
