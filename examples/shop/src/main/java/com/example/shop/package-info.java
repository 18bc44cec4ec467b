/** A product catalogue that is cached by annotations alone. */
@NullMarked
package com.example.shop;

import org.jspecify.annotations.NullMarked;
