package io.freshet.spring.cache;

import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;
import org.springframework.util.function.SingletonSupplier;

/** Gives a task the calling thread's context, by way of all {@link TaskDecorator} beans. Thread-safe. */
public final class TaskDecorators implements UnaryOperator<Runnable> {
    private final Supplier<TaskDecorator> all;

    public TaskDecorators(ObjectProvider<TaskDecorator> beans) {
        // Found late, since a decorator may depend on beans that cache.
        all = SingletonSupplier.of(
                () -> new CompositeTaskDecorator(beans.orderedStream().toList()));
    }

    @Override
    public Runnable apply(Runnable task) {
        return all.get().decorate(task);
    }
}
