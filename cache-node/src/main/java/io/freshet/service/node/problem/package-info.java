/** Why a request fails. */
@NullMarked
package io.freshet.service.node.problem;

import org.jspecify.annotations.NullMarked;
