package io.freshet.springtests;

record Item(long id, String name) {}
