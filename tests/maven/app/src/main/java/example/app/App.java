package example.app;

import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Parallel;
import java.util.Arrays;

/** Runs a lambda, a reduction, a kernel and an Aparapi kernel, and prints the results and where they came from. */
public final class App {
    private App() {
    }

    public static void main(String[] arguments) {
        System.out.println(App.class.getModule().getName() + " " + Kernel.class.getModule().getName());
        int[] squares = new int[4];
        report(squares, Parallel.forEach(4, i -> squares[i] = i * i));
        System.out.println(Parallel.sumDouble(4, i -> squares[i]));
        report(squares, new Kernel() {
            @Override
            public void run() {
                squares[getGlobalId()] += 10;
            }
        }.execute(4));
        com.aparapi.Kernel old = new com.aparapi.Kernel() {
            private int scratch;

            @Override
            public void run() {
                scratch = squares[getGlobalId()];
                squares[getGlobalId()] = -scratch;
            }
        };
        old.execute(4);
        System.out.println(Arrays.toString(squares) + " " + old.isRunningCL());
    }

    private static void report(int[] result, Execution done) {
        System.out.println(Arrays.toString(result) + " " + done.device().isOpenCl());
    }
}
