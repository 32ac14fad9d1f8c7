package io.merapi.internal.opencl;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The devices of one launch on a group, by their indices. The first leads it. The native library tells this object who
 * ran what.
 */
public final class Team {
    private final int[] devices;
    private final boolean alwaysSplits;
    private String reason;
    /** For each of the devices; null unless the launch was split. */
    private long[] items;
    private Map<Integer, String> failures;

    /**
     * Creates the team of one launch.
     *
     * @param devices must not change
     * @param alwaysSplits wherever that is right, whether or not it pays
     */
    public Team(int[] devices, boolean alwaysSplits) {
        this.devices = devices;
        this.alwaysSplits = alwaysSplits;
    }

    /** Returns the team of work that is never split. */
    public static Team ofOne(int device, String reason) {
        Team team = new Team(new int[] {device}, false);
        team.reason = reason;
        return team;
    }

    void memberEnded(int member, long itemsRun, String failure) {
        if (items == null) {
            items = new long[devices.length];
        }
        items[member] = itemsRun;
        if (failure != null) {
            addFailure(devices[member], failure);
        }
    }

    /** Notes why a device has left its work to others. */
    public void addFailure(int device, String failure) {
        if (failures == null) {
            failures = new HashMap<>();
        }
        failures.put(device, failure);
    }

    public boolean hasFailures() {
        return failures != null;
    }

    /** Returns null if the device has not failed. */
    public String failureOf(int device) {
        return failures == null ? null : failures.get(device);
    }

    /** Returns why the first device was left to run the launch alone, or null. */
    public String reason() {
        return reason;
    }

    /** Returns the part of the items that a device ran, from 0 to 1. */
    public double shareOf(int device) {
        long all = items == null ? 0 : Arrays.stream(items).sum();
        for (int member = 0; member < devices.length; member++) {
            if (devices[member] == device) {
                return all > 0 ? (double) items[member] / all : member == 0 ? 1 : 0;
            }
        }
        return 0;
    }
}
