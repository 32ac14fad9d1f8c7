/** Builds the user's own OpenCL C, and checks its arguments. */
package io.merapi.internal.source;
