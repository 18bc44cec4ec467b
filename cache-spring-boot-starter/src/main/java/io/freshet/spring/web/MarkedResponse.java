package io.freshet.spring.web;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.function.Consumer;

/**
 * Adds Freshet's headers at the last moment before they could leave. By then the application has set its own cookies,
 * and the calling thread is the one that owns the response.
 */
final class MarkedResponse extends HttpServletResponseWrapper {
    private final Consumer<HttpServletResponse> marks;

    MarkedResponse(HttpServletResponse response, Consumer<HttpServletResponse> marks) {
        super(response);
        this.marks = marks;
    }

    void mark() {
        if (!isCommitted()) {
            marks.accept(this);
        }
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        mark();
        return super.getOutputStream();
    }

    @Override
    public PrintWriter getWriter() throws IOException {
        mark();
        return super.getWriter();
    }

    @Override
    public void flushBuffer() throws IOException {
        mark();
        super.flushBuffer();
    }

    @Override
    public void sendError(int status) throws IOException {
        mark();
        super.sendError(status);
    }

    @Override
    public void sendError(int status, String message) throws IOException {
        mark();
        super.sendError(status, message);
    }

    @Override
    public void sendRedirect(String location) throws IOException {
        mark();
        super.sendRedirect(location);
    }

    @Override
    public void sendRedirect(String location, int status) throws IOException {
        mark();
        super.sendRedirect(location, status);
    }

    @Override
    public void sendRedirect(String location, boolean clearBuffer) throws IOException {
        mark();
        super.sendRedirect(location, clearBuffer);
    }

    @Override
    public void sendRedirect(String location, int status, boolean clearBuffer) throws IOException {
        mark();
        super.sendRedirect(location, status, clearBuffer);
    }
}
