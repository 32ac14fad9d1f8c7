package io.merapi.internal.opencl;

/** How a launch, or the preparation of one, ended. */
public sealed interface Outcome {
    /** It succeeded. Translation and build take no time when their results were cached. Only a group has a team. */
    record Ran(long translateNanos, long buildNanos, long uploadNanos, long kernelNanos, long downloadNanos,
            long bytesUploaded, long bytesDownloaded, int checksKept, int mergedItems, int slices, Team team)
            implements Outcome {
        public static final Ran NOTHING = new Ran(0, 0, 0, 0, 0, 0, 0);

        /** For what is no launch on a device. */
        public Ran(long translateNanos, long buildNanos, long uploadNanos, long kernelNanos, long downloadNanos,
                long bytesUploaded, long bytesDownloaded) {
            this(translateNanos, buildNanos, uploadNanos, kernelNanos, downloadNanos, bytesUploaded, bytesDownloaded,
                    0, 0, 0, null);
        }

        /** Returns the same costs with that team. */
        public Ran by(Team newTeam) {
            return new Ran(translateNanos, buildNanos, uploadNanos, kernelNanos, downloadNanos, bytesUploaded,
                    bytesDownloaded, checksKept, mergedItems, slices, newTeam);
        }

        /** Returns the costs of both, and the first team. */
        public Ran plus(Ran other) {
            return new Ran(translateNanos + other.translateNanos, buildNanos + other.buildNanos,
                    uploadNanos + other.uploadNanos, kernelNanos + other.kernelNanos,
                    downloadNanos + other.downloadNanos, bytesUploaded + other.bytesUploaded,
                    bytesDownloaded + other.bytesDownloaded, checksKept + other.checksKept,
                    Math.max(mergedItems, other.mergedItems), slices + other.slices, team != null ? team : other.team);
        }
    }

    /** The kernel threw. What it wrote has come back, and the stack trace is set. */
    record Threw(Throwable thrown) implements Outcome {
    }

    /** It cannot run on this device. Host data is untouched, so it may run elsewhere. */
    record Declined(String reason) implements Outcome {
    }

    /** It failed after host data had changed, so it must not run again. */
    record Failed(String reason) implements Outcome {
    }
}
