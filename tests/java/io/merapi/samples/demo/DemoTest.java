package io.merapi.samples.demo;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.api.ChildJvm;
import io.merapi.samples.SampleLauncher;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemoTest {
    @TempDir
    private Path folder;

    @Test
    void findsAStepOnTheDevice() throws Exception {
        BufferedImage step = new BufferedImage(11, 7, BufferedImage.TYPE_BYTE_GRAY);
        for (int y = 0; y < 7; y++) {
            step.getRaster().setSamples(5, y, 6, 1, 0, new int[] {64, 64, 64, 64, 64, 64});
        }
        String out = onDevice(save(step, "png").toString(), "edges.png");
        assertTrue(out.matches("(?s)Image: +11 x 7\n.*Merapi: +[0-9.]+ ms.*Plain Java: +[0-9.]+ ms.*"), out);
        // Blurred, a row reads 0 0 0 4 20 44 60 64 64 64 64, and Sobel gives four times the neighbours' difference.
        assertArrayEquals(new int[] {0, 0, 16, 80, 160, 160, 80, 16, 0, 0, 0},
                ImageIO.read(folder.resolve("edges.png").toFile()).getRaster().getSamples(0, 6, 11, 1, 0, new int[11]));
    }

    @Test
    void takesASinglePixel() throws Exception {
        onDevice(save(new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB), "jpg").toString());
        assertArrayEquals(new byte[1], Pictures.read(folder.resolve("demo.png")).pixels());
    }

    @Test
    @Tag("extended")
    void drawsItsOwnImageOtherwise() throws Exception {
        onDevice();
        Picture edges = Pictures.read(folder.resolve("demo.png"));
        assertEquals(List.of(3000, 2000), List.of(edges.width(), edges.height()));
        assertEquals(255, edges.get(2250, 380), "the moon's rim");
        assertEquals(0, edges.get(2410, 380), "the moon's middle");
    }

    @ParameterizedTest
    @CsvSource({"1, jpg", "1, bmp", "2, png", "10, jpg", "10, png", "11, png", "12, png", "13, gif", "5, tiff"})
    void readsEveryKindOfImage(int type, String format) throws IOException {
        BufferedImage image = new BufferedImage(32, 1, type);
        for (int x = 0; x < 32; x++) {
            image.setRGB(x, 0, x < 16 ? 0xff000000 : 0xffffffff);
        }
        Picture picture = Pictures.read(save(image, format));
        assertEquals(List.of(0, 255), List.of(picture.get(0, 0), picture.get(31, 0)));
    }

    @Test
    void transparencyBecomesWhite() throws IOException {
        assertEquals(255, Pictures.read(save(new BufferedImage(1, 1, BufferedImage.TYPE_INT_ARGB), "png")).get(0, 0));
    }

    @Test
    void explainsWhatItCannotRead() throws IOException {
        Path cut = save(new BufferedImage(300, 300, BufferedImage.TYPE_INT_RGB), "png");
        Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 60));
        for (Path file : List.of(folder, cut, Files.writeString(folder.resolve("text.jpg"), "words"),
                Files.createFile(folder.resolve("empty.png")))) {
            String message = assertThrows(IOException.class, () -> Pictures.read(file)).getMessage();
            assertTrue(message.matches("cannot read \\Q" + file + "\\E: .+"), message);
        }
    }

    @Test
    void errorsAreOneLine() throws Exception {
        String large = save(new BufferedImage(8000, 4000, BufferedImage.TYPE_BYTE_BINARY), "png").toString();
        String small = save(new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB), "bmp").toString();
        assertQuits("demo: cannot read absent.jpg: no such file", "absent.jpg");
        assertQuits("demo: the image does not fit in a heap of ", large);
        assertQuits("demo: cannot write absent/out.png: ", small, "absent/out.png");
        assertQuits("demo: the result would replace ", small, small);
        assertFalse(Files.exists(folder.resolve("demo.png")));
    }

    @Test
    void isOneOfTheSamples() throws Exception {
        ChildJvm.Result unknown = new ChildJvm(folder).run(SampleLauncher.class, "nonesuch");
        assertEquals(2, unknown.status());
        assertTrue(unknown.err().matches("sample: none is called nonesuch; the choices are .*demo.*\n"), unknown.err());
        assertEquals("demo: cannot read x: no such file\n",
                new ChildJvm(folder).run(SampleLauncher.class, "Demo", "x").err());
    }

    private String onDevice(String... arguments) throws Exception {
        String out = new ChildJvm(folder).option("-Dmerapi.fallback=never").run(Demo.class, arguments)
                .succeeded().out();
        assertTrue(out.contains("\nDevice:     " + Device.best() + "\n"), out);
        return out;
    }

    private void assertQuits(String start, String... arguments) throws Exception {
        ChildJvm.Result result = new ChildJvm(folder).option("-Xmx24m").option("-Dmerapi.device=threads")
                .run(Demo.class, arguments);
        assertEquals(1, result.status());
        assertEquals(1, result.errorLines().size(), result.err());
        assertTrue(result.err().startsWith(start), result.err());
    }

    private Path save(BufferedImage image, String format) throws IOException {
        Path file = Files.createTempFile(folder, "image", "." + format);
        assertTrue(ImageIO.write(image, format, file.toFile()));
        return file;
    }
}
