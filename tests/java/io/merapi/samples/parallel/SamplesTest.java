package io.merapi.samples.parallel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.api.ChildJvm;
import io.merapi.samples.SampleLauncher;
import java.awt.Frame;
import java.awt.event.WindowEvent;
import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import javax.imageio.ImageIO;
import javax.swing.Icon;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.Timer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("extended")
class SamplesTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource({"k-means, 5003", "monte-carlo, 20011", "spatial-hash, 9"})
    void checksItselfOnTheDevice(String name, String size) throws Exception {
        assertChecked(new ChildJvm(folder), name, size);
    }

    @ParameterizedTest
    @CsvSource({"mandelbrot, 97, 97", "nbody, 101, 800"})
    void writesAPictureWhereTheDisplayDoesNotOpen(String name, String size, int side) throws Exception {
        assertChecked(new ChildJvm(folder).environment("DISPLAY", ""), name, size);
        BufferedImage image = ImageIO.read(folder.resolve(name + ".png").toFile());
        assertEquals(side, image.getWidth());
        assertTrue(Arrays.stream(image.getRGB(0, 0, side, side, null, 0, side)).distinct().count() > 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mandelbrot", "nbody"})
    void showsMovingPicturesInAWindowUntilItIsClosed(String name) throws Exception {
        String out = new ChildJvm(folder).under("xvfb-run", "--auto-servernum").option("-Dmerapi.fallback=never")
                .option("-XX:-CheckJNICalls") // the JDK's own font code fails that check
                .run(Viewer.class, name, "97").succeeded().out();
        assertTrue(out.contains("two pictures in " + name), out);
        assertFalse(Files.exists(folder.resolve(name + ".png")));
    }

    /** Runs a sample, and closes its window once that has shown a second picture. */
    static final class Viewer {
        private static Icon first;

        public static void main(String[] arguments) throws Throwable {
            // A frame counts as visible while its constructor is still running.
            new Timer(50, tick -> Arrays.stream(Frame.getFrames()).filter(Frame::isShowing)
                    .forEach(window -> look((JFrame) window))).start();
            SampleLauncher.main(arguments);
            System.exit(1); // only closing the window ends a sample that has one
        }

        private static void look(JFrame window) {
            Icon shown = ((JLabel) window.getContentPane().getComponent(0)).getIcon();
            first = first == null ? shown : first;
            if (shown != first) {
                System.out.println("two pictures in " + window.getTitle());
                window.dispatchEvent(new WindowEvent(window, WindowEvent.WINDOW_CLOSING));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "many", "99999999999"})
    void refusesABadSize(String size) throws Exception {
        ChildJvm.Result result = new ChildJvm(folder).run(SampleLauncher.class, "spatial-hash", size);
        assertEquals(1, result.status());
        assertEquals("sample: the one argument is the levels of refinement, from 1 to 20; got " + size,
                result.err().strip());
    }

    @Test
    void thePriceIsTheKnownOne() throws Exception {
        String out = new ChildJvm(folder).option("-Dmerapi.device=threads")
                .run(SampleLauncher.class, "monte-carlo", "1000").succeeded().out();
        assertTrue(out.contains("Exact:  9.1218"), out);
    }

    private static void assertChecked(ChildJvm jvm, String name, String size) throws Exception {
        String out = jvm.option("-Dmerapi.fallback=never").run(SampleLauncher.class, name, size).succeeded().out();
        assertTrue(out.contains("Check:"), out);
        assertFalse(out.contains("thread pool"), out);
    }
}
