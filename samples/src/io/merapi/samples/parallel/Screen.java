package io.merapi.samples.parallel;

import java.awt.AWTError;
import java.awt.HeadlessException;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import javax.swing.ImageIcon;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.SwingUtilities;

/** Shows square pictures in a window, or where there is no display writes the first to NAME.png. */
final class Screen {
    private static final long FRAME_MILLIS = 16;

    private final String name;
    private final int side;
    private final JFrame window;
    private final JLabel picture;

    Screen(String name, int side) {
        this.name = name;
        this.side = side;
        window = windowOrNull(name);
        picture = window == null ? null : new JLabel();
    }

    /** Returns whether another picture is wanted. Closing the window ends the program. */
    boolean show(int[] pixels) throws InterruptedException {
        BufferedImage image = new BufferedImage(side, side, BufferedImage.TYPE_INT_RGB);
        image.getRaster().setDataElements(0, 0, side, side, pixels);
        if (window == null) {
            write(image, Path.of(name + ".png"));
            return false;
        }
        SwingUtilities.invokeLater(() -> {
            picture.setIcon(new ImageIcon(image));
            if (!window.isVisible()) {
                window.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
                window.add(picture);
                window.pack();
                window.setVisible(true);
            }
        });
        Thread.sleep(FRAME_MILLIS);
        return true;
    }

    private static JFrame windowOrNull(String title) {
        try {
            return new JFrame(title);
        } catch (HeadlessException | AWTError | LinkageError noDisplay) {
            return null;
        }
    }

    private static void write(BufferedImage image, Path file) {
        try (OutputStream out = Files.newOutputStream(file)) {
            ImageIO.write(image, "png", out);
        } catch (IOException e) {
            Console.quit("cannot write " + file + ": " + e);
        }
        Console.print("Wrote", "%s", file);
    }
}
