package io.merapi.spark;

import java.io.Serializable;

/**
 * A column that a batch has as an array.
 *
 * @param name as the user spelt it
 * @param position its place in a row
 */
record NumberColumn(String name, NumberType type, int position) implements Serializable {
}
