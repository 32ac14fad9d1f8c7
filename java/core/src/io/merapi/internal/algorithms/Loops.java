package io.merapi.internal.algorithms;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Parallel.Body;
import io.merapi.Parallel.Body2D;
import io.merapi.Parallel.Body3D;
import io.merapi.Parallel.ItemBody;
import io.merapi.Range;
import io.merapi.WorkItem;
import io.merapi.internal.Engine;
import io.merapi.internal.Entry;

/** Launches a lambda for each item of a range. */
public final class Loops {
    private Loops() {
    }

    public static Execution line(Device device, Range range, Body body) {
        return Engine.execute(Entry.of(new Line(body), body.getClass()), device, range);
    }

    public static Execution rectangle(Device device, Range range, Body2D body) {
        return Engine.execute(Entry.of(new Rectangle(body), body.getClass()), device, range);
    }

    public static Execution box(Device device, Range range, Body3D body) {
        return Engine.execute(Entry.of(new Box(body), body.getClass()), device, range);
    }

    public static Execution items(Device device, Range range, ItemBody body) {
        return Engine.execute(Entry.of(new Items(body), body.getClass()), device, range);
    }

    record Line(Body body) implements Runnable {
        @Override
        public void run() {
            body.accept(WorkItem.current().globalId(0));
        }
    }

    record Rectangle(Body2D body) implements Runnable {
        @Override
        public void run() {
            WorkItem item = WorkItem.current();
            body.accept(item.globalId(0), item.globalId(1));
        }
    }

    record Box(Body3D body) implements Runnable {
        @Override
        public void run() {
            WorkItem item = WorkItem.current();
            body.accept(item.globalId(0), item.globalId(1), item.globalId(2));
        }
    }

    record Items(ItemBody body) implements Runnable {
        @Override
        public void run() {
            body.accept(WorkItem.current());
        }
    }
}
