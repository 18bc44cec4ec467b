package com.example.shop;

import java.math.BigDecimal;

/** What a client may set. */
public record ProductDetails(String name, String category, BigDecimal price) {}
