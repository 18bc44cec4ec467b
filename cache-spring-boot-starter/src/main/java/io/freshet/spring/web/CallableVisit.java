package io.freshet.spring.web;

import io.freshet.Watch;
import io.freshet.node.Binding;
import io.freshet.node.Visit;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;

/** Takes a visit along to the thread that runs a controller's {@code Callable}, as Spring does with its session. */
final class CallableVisit implements CallableProcessingInterceptor {
    private final Visit visit;
    private final StaleMark stale;
    private @Nullable Binding binding;

    CallableVisit(Visit visit, StaleMark stale) {
        this.visit = visit;
        this.stale = stale;
    }

    @Override
    public <T> void preProcess(NativeWebRequest request, Callable<T> task) {
        Binding visiting = visit.bind();
        Watch reads = stale.watch(() -> {});
        binding = () -> {
            reads.close();
            visiting.close();
        };
    }

    @Override
    public <T> void postProcess(NativeWebRequest request, Callable<T> task, @Nullable Object result) {
        if (binding != null) {
            binding.close();
            binding = null;
        }
    }
}
