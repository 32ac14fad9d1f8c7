package io.merapi.internal.algorithms;

import io.merapi.Device;
import io.merapi.Parallel.Condition;

/** Counts or lists the indices that meet a condition. */
public final class Filter {
    private Filter() {
    }

    public static int count(Device device, int size, Condition condition) {
        return (int) Reduction.BUILT_IN.fold(device, size, condition, new Matches(condition, null));
    }

    /** Notes each answer, so that the condition runs, and its arrays go to the device, only once. */
    public static int[] indices(Device device, int size, Condition condition) {
        return Steps.compute(device, condition.getClass(), steps -> {
            if (size == 0) {
                return new int[0];
            }
            byte[] answers = steps.workspace().bytes(size);
            Blocks blocks = Blocks.ofTree(steps, size, 1);
            Scan.Bases bases = Scan.bases(steps, new Matches(condition, answers), blocks);
            int[] indices = new int[(int) bases.total()];
            if (indices.length > 0) {
                steps.workspace().keepUnset(indices);
                Scan.ofEach(steps, new Noted(answers), blocks, bases.ofBlocks(), Scan.Kind.EXCLUSIVE,
                        new Collect(answers, indices));
            }
            return indices;
        });
    }

    /** The answers are null if they are not wanted. */
    record Matches(Condition condition, byte[] answers) implements Terms, Counting {
        @Override
        public long term(int index) {
            int answer = condition.test(index) ? 1 : 0;
            if (answers != null) {
                answers[index] = (byte) answer;
            }
            return answer;
        }
    }

    record Noted(byte[] answers) implements Terms, Counting {
        @Override
        public long term(int index) {
            return answers[index];
        }
    }

    record Collect(byte[] answers, int[] indices) implements Sink {
        @Override
        public void set(int index, long earlierMatches) {
            if (answers[index] != 0) {
                indices[Blocks.clamp((int) earlierMatches, indices.length)] = index;
            }
        }
    }
}
