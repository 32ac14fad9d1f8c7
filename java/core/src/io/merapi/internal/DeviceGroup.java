package io.merapi.internal;

import io.merapi.Device;
import io.merapi.internal.diagnostics.Log;
import io.merapi.internal.opencl.ClDevice;
import io.merapi.internal.opencl.Outcome;
import io.merapi.internal.opencl.Team;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Usable OpenCL devices that share launches, in order of preference. The first leads. */
public final class DeviceGroup implements Device {
    /** As in ledger.h. */
    private static final int MAX_MEMBERS = 32;
    private static final Set<Integer> WARNED_OF = ConcurrentHashMap.newKeySet();

    private final List<OpenClDevice> members;
    private final int[] indices;
    private final boolean alwaysSplits;
    private final SmallLaunches smallLaunches = new SmallLaunches();

    private DeviceGroup(List<OpenClDevice> members, boolean alwaysSplits) {
        this.members = members;
        this.alwaysSplits = alwaysSplits;
        indices = members.stream().mapToInt(member -> member.facts().index()).toArray();
    }

    /** Implements {@link Device#group}. */
    public static Device of(Collection<? extends Device> devices) {
        List<OpenClDevice> given = new ArrayList<>();
        for (Device device : Objects.requireNonNull(devices, "devices")) {
            if (Objects.requireNonNull(device, "a device is null") instanceof DeviceGroup group) {
                given.addAll(group.members);
            } else if (device instanceof OpenClDevice openCl) {
                given.add(openCl);
            } else if (((JavaDevice) device).standInReason().isEmpty()) {
                throw new IllegalArgumentException("only OpenCL devices can be in a group, not \"" + device + "\"");
            }
        }
        List<OpenClDevice> usable = given.stream().filter(device -> device.unusableReason().isEmpty()).distinct()
                .sorted(Devices.PREFERENCE).toList();
        if (usable.size() > MAX_MEMBERS) {
            throw new IllegalArgumentException("a group has at most " + MAX_MEMBERS + " devices, not " + usable.size());
        }
        if (usable.isEmpty()) {
            return JavaDevice.standIn("Device.group was given no usable OpenCL device");
        }
        return usable.size() == 1 ? usable.get(0) : new DeviceGroup(usable, false);
    }

    /** For tests: returns this group, but splitting every launch that it can, whether or not that pays. */
    public DeviceGroup alwaysSplitting() {
        return new DeviceGroup(members, true);
    }

    /** Returns a group without the members before that one, or any other device as it is. */
    static Device ledBy(Device device, ClDevice lead) {
        if (!(device instanceof DeviceGroup group) || group.indices[0] == lead.index()) {
            return device;
        }
        int first = group.members.indexOf(new OpenClDevice(lead));
        return new DeviceGroup(group.members.subList(first, group.members.size()), group.alwaysSplits);
    }

    /** Runs a launch with its team, which is null if the lead is to run it as if there were no group. */
    Outcome share(Job job, Function<Team, Outcome> launch) {
        Team team = new Team(indices, alwaysSplits);
        return alwaysSplits ? launch.apply(team) : smallLaunches.run(job, team, launch);
    }

    ClDevice lead() {
        return members.get(0).facts();
    }

    /** Lets each member lead in turn, until one does not decline. */
    Outcome attempt(Function<ClDevice, Outcome> asLead) {
        List<String> refusals = null;
        for (OpenClDevice member : members) {
            Outcome outcome = asLead.apply(member.facts());
            if (!(outcome instanceof Outcome.Declined declined)) {
                return outcome instanceof Outcome.Ran ran ? withStory(ran, member, refusals) : outcome;
            }
            refusals = refusals == null ? new ArrayList<>() : refusals;
            refusals.add(declined.reason());
        }
        return new Outcome.Declined(refusals.stream().distinct().collect(Collectors.joining("; ")));
    }

    /** Returns the costs on all members, or else the refusals of all. */
    Outcome prepareEach(Function<ClDevice, Outcome> prepare) {
        Map<ClDevice, Outcome> outcomes = new LinkedHashMap<>();
        members.forEach(member -> outcomes.put(member.facts(), prepare.apply(member.facts())));
        return outcomes.values().stream().filter(Outcome.Ran.class::isInstance).map(Outcome.Ran.class::cast)
                .reduce(Outcome.Ran::plus).map(Outcome.class::cast).orElseGet(() -> attempt(outcomes::get));
    }

    Map<Device, Double> sharesOf(Team team) {
        Map<Device, Double> shares = new LinkedHashMap<>();
        for (OpenClDevice member : members) {
            double share = team.shareOf(member.facts().index());
            if (share > 0) {
                shares.put(member, share);
            }
        }
        return Collections.unmodifiableMap(shares);
    }

    Optional<String> unsplitReasonOf(Team team) {
        List<String> reasons = new ArrayList<>();
        for (OpenClDevice member : members) {
            String failure = team.failureOf(member.facts().index());
            if (failure != null) {
                reasons.add(droppedOut(member, failure));
            }
        }
        if (team.reason() != null) {
            reasons.add(team.reason());
        } else if (reasons.isEmpty() && sharesOf(team).size() == 1) {
            reasons.add("one member had ended the launch before another could help");
        }
        return reasons.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", reasons));
    }

    private Outcome.Ran withStory(Outcome.Ran ran, OpenClDevice lead, List<String> refusals) {
        Team team = ran.team() != null ? ran.team()
                : Team.ofOne(lead.facts().index(), "there were no items of a Java kernel to split");
        for (int i = 0; refusals != null && i < refusals.size(); i++) {
            team.addFailure(indices[i], refusals.get(i));
        }
        for (int i = 0; team.hasFailures() && i < indices.length; i++) {
            String failure = team.failureOf(indices[i]);
            if (failure != null && WARNED_OF.add(indices[i])) {
                Log.warn("The rest of a group took over, since " + droppedOut(members.get(i), failure));
            }
        }
        return ran.team() != null ? ran : ran.by(team);
    }

    private static String droppedOut(OpenClDevice member, String cause) {
        return "[" + member.facts().index() + "] " + member + " dropped out: " + cause;
    }

    @Override
    public boolean isOpenCl() {
        return true;
    }

    @Override
    public String name() {
        return members.stream().map(Device::name).collect(Collectors.joining(" + "));
    }

    @Override
    public Type type() {
        return members.get(0).type();
    }

    @Override
    public String vendor() {
        return members.get(0).vendor();
    }

    @Override
    public int computeUnits() {
        long units = 0;
        for (OpenClDevice member : members) {
            units += member.computeUnits();
        }
        return (int) Math.min(units, Integer.MAX_VALUE);
    }

    @Override
    public long memoryBytes() {
        return members.get(0).memoryBytes();
    }

    @Override
    public long localMemoryBytes() {
        return members.get(0).localMemoryBytes();
    }

    @Override
    public int maxGroupSize() {
        return members.get(0).maxGroupSize();
    }

    @Override
    public boolean hasDoubles() {
        return members.stream().anyMatch(Device::hasDoubles);
    }

    @Override
    public Optional<String> unusableReason() {
        return Optional.empty();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof DeviceGroup group && members.equals(group.members);
    }

    @Override
    public int hashCode() {
        return members.hashCode();
    }

    @Override
    public String toString() {
        return members.stream().map(Device::toString).collect(Collectors.joining(" + "));
    }
}
