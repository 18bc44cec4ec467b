package io.freshet.values;

import java.util.function.BiFunction;
import java.util.function.Predicate;

/** One of the fixed kinds of value that any process may read, and that the bytes identify by number. */
record BuiltIn(String name, Predicate<Class<?>> covers, BiFunction<DeclaredType, Catalogue, Form> form) {}
