package io.merapi.samples.parallel;

import io.merapi.CounterRandom;
import io.merapi.Device;
import io.merapi.Parallel;
import io.merapi.Resident;
import java.util.Arrays;

/** Clusters points with reductions over arrays that stay on the device. Argument: the number of points. */
public final class KMeans {
    private static final int CLUSTERS = 6;
    private static final int MAX_ROUNDS = 500;

    private final int count;
    private final int[] x;
    private final int[] y;
    private final int[] cluster;
    private final int[] centreX = new int[CLUSTERS];
    private final int[] centreY = new int[CLUSTERS];

    private KMeans(int count) {
        this.count = count;
        x = new int[count];
        y = new int[count];
        cluster = new int[count];
        CounterRandom random = new CounterRandom(1, 0);
        for (int i = 0; i < count; i++) {
            x[i] = (int) random.nextGaussian(i % 3 * 1000, 300);
            y[i] = (int) random.nextGaussian(i % 2 * 1000, 300);
        }
        System.arraycopy(x, 0, centreX, 0, CLUSTERS);
        System.arraycopy(y, 0, centreY, 0, CLUSTERS);
    }

    public static void main(String[] arguments) {
        KMeans means = new KMeans(Console.argument(arguments, "the number of points", 1 << 20, CLUSTERS, 1 << 26));
        Console.print("Device", "%s", Device.best());
        int rounds = 1;
        try (Resident kept = Device.best().keep(means.x, means.y, means.cluster)) {
            while (means.improve() && rounds < MAX_ROUNDS) {
                rounds++;
            }
            kept.download(means.cluster);
        }
        Console.print("Rounds", "%d", rounds);
        Console.print("Found", "x %s, y %s", Arrays.toString(means.centreX), Arrays.toString(means.centreY));
        Console.check(means.isSettled(), "each point has its nearest centre, and each centre is its points' mean");
    }

    /** Returns whether a centre moved. */
    private boolean improve() {
        Parallel.forEach(count, i -> cluster[i] = nearest(i));
        boolean moved = false;
        for (int next = 0; next < CLUSTERS; next++) {
            int c = next;
            int members = Parallel.count(count, i -> cluster[i] == c);
            if (members > 0) {
                int meanX = (int) (total(x, c) / members);
                int meanY = (int) (total(y, c) / members);
                moved |= meanX != centreX[c] || meanY != centreY[c];
                centreX[c] = meanX;
                centreY[c] = meanY;
            }
        }
        return moved;
    }

    private long total(int[] coordinate, int c) {
        return Parallel.sumLong(count, i -> cluster[i] == c ? coordinate[i] : 0);
    }

    private int nearest(int i) {
        int best = 0;
        int least = Integer.MAX_VALUE;
        for (int c = 0; c < CLUSTERS; c++) {
            int square = (x[i] - centreX[c]) * (x[i] - centreX[c]) + (y[i] - centreY[c]) * (y[i] - centreY[c]);
            if (square < least) {
                least = square;
                best = c;
            }
        }
        return best;
    }

    /** In plain Java. */
    private boolean isSettled() {
        long[] members = new long[CLUSTERS];
        long[] sumX = new long[CLUSTERS];
        long[] sumY = new long[CLUSTERS];
        boolean settled = true;
        for (int i = 0; i < count; i++) {
            settled &= cluster[i] == nearest(i);
            members[cluster[i]]++;
            sumX[cluster[i]] += x[i];
            sumY[cluster[i]] += y[i];
        }
        for (int c = 0; c < CLUSTERS; c++) {
            settled &= members[c] == 0 || sumX[c] / members[c] == centreX[c] && sumY[c] / members[c] == centreY[c];
        }
        return settled;
    }
}
