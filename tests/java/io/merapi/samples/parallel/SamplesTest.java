package io.merapi.samples.parallel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.api.ChildJvm;
import io.merapi.samples.SampleLauncher;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.Arrays;
import javax.imageio.ImageIO;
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
