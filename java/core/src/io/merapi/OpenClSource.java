package io.merapi;

import io.merapi.internal.source.CheckedKernel;
import io.merapi.internal.source.Headers;
import io.merapi.internal.source.SourceText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Hand-written OpenCL C with its build options. Immutable.
 *
 * <pre>{@code
 * OpenClKernel scale = OpenClSource.of("""
 *         kernel void scale(global float *values, float factor) {
 *             values[get_global_id(0)] *= factor;
 *         }
 *         """).build(Device.best(), "scale");
 * scale.execute(Range.of(values.length), values, 2f);
 * }</pre>
 *
 * <p>Files and resources are in UTF-8, or in UTF-16 with a byte-order mark. Such a mark and the kind of line ends make
 * no difference. Text with NUL characters gives an {@link IllegalArgumentException}.
 */
public final class OpenClSource {
    private final Supplier<SourceText> text;
    private final String options;

    private OpenClSource(Supplier<SourceText> text, String options) {
        this.text = text;
        this.options = options;
    }

    private OpenClSource(SourceText text) {
        this(() -> text, "");
    }

    /** Returns this text as source. */
    public static OpenClSource of(String text) {
        return new OpenClSource(new SourceText("source.cl", Objects.requireNonNull(text, "text")));
    }

    /**
     * Reads a file. Its {@code #include "name"} looks first in its own folder, and each build reads headers anew.
     *
     * @throws IOException if it cannot be read
     */
    public static OpenClSource ofFile(Path file) throws IOException {
        SourceText text = SourceText.decode(String.valueOf(file.getFileName()), Files.readAllBytes(file));
        return new OpenClSource(() -> Headers.paste(file, text), "");
    }

    /**
     * Reads a resource that {@link Class#getResourceAsStream} finds. In a named module, its package must be open to
     * {@code io.merapi}.
     *
     * @throws IllegalArgumentException if there is none
     * @throws UncheckedIOException if it cannot be read
     */
    public static OpenClSource ofResource(Class<?> base, String name) {
        try (InputStream stream = base.getResourceAsStream(name)) {
            if (stream == null) {
                throw new IllegalArgumentException(base.getName() + " has no resource " + name
                        + (name.startsWith("/") ? "" : " in its package; a name from the root starts with /"));
            }
            return new OpenClSource(SourceText.decode(name.replaceAll(".*/", ""), stream.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException("the resource " + name + " cannot be read", e);
        }
    }

    /**
     * Returns this source with other options for the driver's compiler, such as {@code -DTILE=16 -I include}. The
     * language is OpenCL C 1.2 unless they have {@code -cl-std}.
     *
     * @throws IllegalArgumentException if they end in {@code -D} or {@code -I} with no value
     */
    public OpenClSource withOptions(String newOptions) {
        if (newOptions.indexOf(0) >= 0) {
            throw new IllegalArgumentException("the options contain a NUL character");
        }
        String line = newOptions.replaceAll("\\s", " ").strip();
        if (line.matches("(?s)(.* )?-[DI]")) { // PoCL crashes on these
            throw new IllegalArgumentException("the last of the options \"" + line + "\" needs a value");
        }
        return new OpenClSource(text, line);
    }

    /**
     * Builds one of this source's kernels.
     *
     * @throws IllegalArgumentException if the device is no usable OpenCL device; if the compiler rejects the source or
     *     the options, with its log and the lines that it names; if there is no such kernel; or if a parameter is
     *     neither a scalar nor a pointer
     * @throws UncheckedIOException if a header beside the file cannot be read
     * @throws DeviceException if the device fails
     */
    public OpenClKernel build(Device device, String kernelName) {
        return new OpenClKernel(new CheckedKernel(Objects.requireNonNull(device, "device"), text.get(), options,
                Objects.requireNonNull(kernelName, "kernelName")));
    }
}
