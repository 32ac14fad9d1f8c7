package io.merapi.internal.opencl;

import io.merapi.internal.opencl.BufferView.Window;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * The buffers of the launch that this thread is binding. Those that overlap, or lie in one kept buffer, share a
 * {@link Region}. A later buffer can change the view of an earlier one, so the native library first shows them all.
 */
final class BufferSurvey {
    private static final ThreadLocal<BufferSurvey> CURRENT = new ThreadLocal<>();
    /** Spares launches the look-up until a kernel has had a buffer. */
    private static volatile boolean everUsed;

    private final List<Member> members = new ArrayList<>();
    private final Map<Buffer, BufferView> views = new IdentityHashMap<>();
    private final Map<Object, Region> regions = new IdentityHashMap<>();
    private boolean shared;

    /** The extent is that of a kept buffer that contains this one, and else its own. */
    private record Member(Buffer buffer, int limit, Addresses own, Addresses extent, Buffer owner) {
    }

    private BufferSurvey() {
    }

    /** The host calls this for each buffer that a kernel uses, and the kernel gets the result as if from a field. */
    static BufferView view(Buffer buffer) {
        BufferSurvey survey = CURRENT.get();
        if (survey == null) {
            everUsed = true;
            survey = new BufferSurvey();
            CURRENT.set(survey);
        }
        if (!survey.views.containsKey(buffer)) {
            survey.add(buffer);
        }
        return survey.views.get(buffer);
    }

    /** Null unless the array stands in for one. */
    static Region regionOf(Object array) {
        BufferSurvey survey = everUsed ? CURRENT.get() : null;
        return survey == null ? null : survey.regions.get(array);
    }

    static boolean hasRegions() {
        return everUsed && CURRENT.get() != null;
    }

    /** Returns whether any buffers so far share a region. */
    static boolean anyShare() {
        BufferSurvey survey = everUsed ? CURRENT.get() : null;
        return survey != null && survey.shared;
    }

    static void forget() {
        if (everUsed) {
            CURRENT.set(null);
        }
    }

    private void add(Buffer buffer) {
        int limit = buffer.limit();
        if (!buffer.isDirect()) {
            views.put(buffer, new BufferView(buffer.array(), buffer, new Window(buffer.arrayOffset(), limit)));
            return;
        }
        Addresses own = DirectBuffers.addresses(buffer, limit);
        Member member = new Member(buffer, limit, own, own, buffer);
        for (Stay stay : Stays.overlapping(own)) {
            if (stay.get() instanceof Buffer kept && stay.memory().contains(own)) {
                member = new Member(buffer, limit, own, stay.memory(), kept);
            }
        }
        if (limit == 0) {
            share(List.of(member), own);
        } else {
            members.add(member);
            regroup(member);
        }
    }

    private void regroup(Member added) {
        members.sort(Comparator.comparingLong(member -> member.extent().start()));
        for (int first = 0, end; first < members.size(); first = end) {
            Addresses hull = members.get(first).extent();
            for (end = first + 1; end < members.size() && hull.overlaps(members.get(end).extent()); end++) {
                hull = hull.hull(members.get(end).extent());
            }
            if (members.subList(first, end).stream().anyMatch(member -> member == added)) {
                share(members.subList(first, end), hull);
            }
        }
    }

    private void share(List<Member> group, Addresses memory) {
        shared |= group.size() > 1;
        Class<?> element = commonElement(group, memory);
        Object standIn = Array.newInstance(element, 0);
        int size = PrimitiveArrays.elementBytes(standIn);
        if (memory.bytes() / size > Integer.MAX_VALUE) {
            throw new UnsupportedOperationException("buffers that overlap span " + memory.bytes() + " bytes");
        }
        List<Buffer> buffers = new ArrayList<>();
        for (Member member : group) {
            Buffer buffer = member.buffer();
            boolean whole = member.own().equals(memory) && PrimitiveArrays.elementType(buffer) == element;
            Window window = new Window((int) ((member.own().start() - memory.start()) / size), member.limit());
            views.put(buffer, new BufferView(standIn, buffer, whole ? null : window));
            buffers.add(buffer);
            buffers.add(member.owner());
        }
        regions.put(standIn, new Region(memory, buffers));
    }

    /** Memory that is seen as several types, or is not aligned, is reached byte by byte. */
    private static Class<?> commonElement(List<Member> group, Addresses memory) {
        Class<?> element = PrimitiveArrays.elementType(group.get(0).buffer());
        for (Member member : group) {
            if (PrimitiveArrays.elementType(member.buffer()) != element
                    || (member.own().start() | memory.start()) % PrimitiveArrays.elementBytes(member.buffer()) != 0) {
                return byte.class;
            }
        }
        return element;
    }
}
