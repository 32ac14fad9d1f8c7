/**
 * The operations of {@code Parallel}, as Java kernels. Not public API.
 *
 * <p>Each cuts its range into {@link io.merapi.internal.algorithms.Blocks} and has two sets of kernels with the same
 * results. In those named Block, one item walks a block, which suits processors. In those named Tile, a group takes it
 * a tile at a time through local memory, which suits GPUs.
 *
 * <p>One kernel serves all four element types, because a value travels as its bits in a {@code long}. The conversions
 * vanish once the calls are inlined. Kernels are records so that the thread pool can copy them for each lambda.
 */
package io.merapi.internal.algorithms;
