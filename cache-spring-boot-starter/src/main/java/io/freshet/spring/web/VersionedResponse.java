package io.freshet.spring.web;

import io.freshet.Version;
import io.freshet.Write;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.function.Function;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;

/**
 * Adds the version at the last moment before the headers could leave. By then the application has set its own cookies,
 * and the calling thread is the one that owns the response.
 */
final class VersionedResponse extends HttpServletResponseWrapper {
    private final RequestWrites writes;
    private final Function<Version, ResponseCookie> cookies;

    VersionedResponse(HttpServletResponse response, RequestWrites writes, Function<Version, ResponseCookie> cookies) {
        super(response);
        this.writes = writes;
        this.cookies = cookies;
    }

    void addVersion() {
        Write write = isCommitted() ? null : writes.take();
        if (write != null) {
            Version version = write.version();
            setHeader(VersionCarrier.VERSION, version.toString());
            addHeader(HttpHeaders.SET_COOKIE, cookies.apply(version).toString());
        }
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        addVersion();
        return super.getOutputStream();
    }

    @Override
    public PrintWriter getWriter() throws IOException {
        addVersion();
        return super.getWriter();
    }

    @Override
    public void flushBuffer() throws IOException {
        addVersion();
        super.flushBuffer();
    }

    @Override
    public void sendError(int status) throws IOException {
        addVersion();
        super.sendError(status);
    }

    @Override
    public void sendError(int status, String message) throws IOException {
        addVersion();
        super.sendError(status, message);
    }

    @Override
    public void sendRedirect(String location) throws IOException {
        addVersion();
        super.sendRedirect(location);
    }

    @Override
    public void sendRedirect(String location, int status) throws IOException {
        addVersion();
        super.sendRedirect(location, status);
    }

    @Override
    public void sendRedirect(String location, boolean clearBuffer) throws IOException {
        addVersion();
        super.sendRedirect(location, clearBuffer);
    }

    @Override
    public void sendRedirect(String location, int status, boolean clearBuffer) throws IOException {
        addVersion();
        super.sendRedirect(location, status, clearBuffer);
    }
}
