package io.merapi.internal.algorithms;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.internal.pool.Specialized;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A record that the thread pool cannot copy still works, only several times slower, so no other test would fail. */
class InliningTest {
    @Test
    void whatCallsALambdaOrAColumnOnThreadsIsCopied() {
        Terms ints = new Terms.OfInt(i -> i, Integer::sum, 0);
        Column column = new Column.OfInt(new int[0]);
        List<Object> records = List.of(new Loops.Line(i -> {}), new Loops.Rectangle((x, y) -> {}),
                new Loops.Box((x, y, z) -> {}), new Loops.Items(item -> {}), ints,
                new Terms.OfLong(i -> i, Long::sum, 0), new Terms.OfFloat(i -> i, Float::sum, 0),
                new Terms.OfDouble(i -> i, Double::sum, 0), new Filter.Matches(i -> true, null),
                new Fold.BlockFold(ints, null, 0, null), new Scan.BlockScan(ints, null, 0, null, true, column),
                new Search.BlockSearch(ints, null, null, null), new BlockSort.Count(null, column),
                new BlockSort.Move(null, column, column));
        for (Object record : records) {
            assertTrue(Specialized.copyOf(Object.class, record).getClass().isHidden(), record.getClass().getName());
        }
    }
}
