#include "support/runtime_blend.h"

#include <string.h>

Program *blend_program(const Device *device)
{
    static const char source[] =
        "kernel void blend(global const uint *restrict in, long in_shift,\n"
        "                  global uint *restrict out, long out_shift,\n"
        "                  global uint *restrict tally, long tally_shift, int width, int halo, int first,\n"
        "                  int mode, int tally_count, int8 slice, global uint *fault)\n"
        "{\n"
        "    in_shift /= 4, out_shift /= 4, tally_shift /= 4;\n"
        "    int x = slice.s0 * get_local_size(0) + get_global_id(0);\n"
        "    int y = slice.s1 * get_local_size(1) + get_global_id(1);\n"
        "    if (x >= slice.s4 || y >= slice.s5) return;\n"
        "    int i = y * width + x, at = first + i;\n"
        "    uint value = in[in_shift + at];\n"
        "    if (value == UINT_MAX) { atomic_xchg(fault, 1); return; }\n"
        "    if (tally_count > 0) atomic_inc(&tally[tally_shift + i % tally_count]);\n"
        "    value += 7 * in[in_shift + at + halo];\n"
        "    if (mode == 1) value += 3 * out[out_shift + at];\n"
        "    if (mode != 2 || i % 3 != 0) out[out_shift + at] = value;\n"
        "}\n";
    Error err = {0};
    Program *program = NULL;
    expect_ok(program_acquire(device, source, "blend", "", &program, &err), &err);
    return program;
}

static int32_t item_count(const Blend *blend)
{
    return blend->range.size[0] * blend->range.size[1];
}

static void footprints_of_box(Reach *reach, const Box *box, Footprint *footprints)
{
    const BlendRule *rule = &((const Blend *)reach)->rule;
    Span items = {(uint32_t)(rule->first + box->start[1] * rule->width + box->start[0]),
                  (uint32_t)(rule->first + (box->end[1] - 1) * rule->width + box->end[0])};
    Span tally = {0, (uint32_t)rule->tally_count};
    memset(footprints, 0, BLEND_ARG_COUNT * sizeof *footprints);
    footprints[BLEND_IN].read = (Span){items.start, items.end + (uint32_t)rule->halo};
    footprints[BLEND_OUT] = (Footprint){.read = rule->mode == BLEND_ACCUMULATES ? items : (Span){0},
                                        .written = items,
                                        .overwritten = rule->mode == BLEND_OVERWRITES ? items : (Span){0}};
    footprints[BLEND_TALLY] = (Footprint){.read = tally, .written = tally};
}

static void set_array(Blend *blend, size_t index, HostArray *array, const char *name)
{
    blend->args[index] = array_arg(array);
    blend->args[index].name = name;
    blend->args[index].element_bytes = sizeof(uint32_t);
    blend->args[index].written = index != BLEND_IN;
    blend->args[index + 1] = (LaunchArg){.kind = LAUNCH_SHIFT};
}

static LaunchArg int_arg(int32_t value)
{
    return (LaunchArg){.kind = LAUNCH_SCALAR, .bytes = sizeof value, .scalar.bits32 = (uint32_t)value};
}

void blend_prepare(Blend *blend)
{
    BlendRule *rule = &blend->rule;
    if (blend->range.dimensions == 1)
        blend->range.size[1] = blend->range.group[1] = 1;
    blend->range.size[2] = blend->range.group[2] = 1;
    rule->width = blend->range.size[0];
    size_t count = (size_t)rule->first + (size_t)item_count(blend) + (size_t)rule->halo + BLEND_MARGIN;
    blend->in = counting_array(count, 0);
    blend->out = counting_array(count, 0);
    blend->old_out = counting_array(count, 0);
    blend->new_out = counting_array(count, 0);
    blend->tally = counting_array((size_t)rule->tally_count, 0);
    blend->new_tally = counting_array((size_t)rule->tally_count, 0);
    set_array(blend, BLEND_IN, &blend->in, "in");
    set_array(blend, BLEND_OUT, &blend->out, "out");
    set_array(blend, BLEND_TALLY, &blend->tally, "tally");
    blend->args[BLEND_OUT].kept = blend->kept_out;
    blend->args[BLEND_WIDTH] = int_arg(rule->width);
    blend->args[BLEND_HALO] = int_arg(rule->halo);
    blend->args[BLEND_FIRST] = int_arg(rule->first);
    blend->args[BLEND_MODE] = int_arg(rule->mode);
    blend->args[BLEND_TALLY_COUNT] = int_arg(rule->tally_count);
    blend->args[BLEND_SLICE] = (LaunchArg){.kind = LAUNCH_SLICE};
    blend->args[BLEND_FAULT] = (LaunchArg){.kind = LAUNCH_FAULT};
    blend->reach = (Reach){.whole = blend->whole, .of_box = footprints_of_box};
    footprints_of_box(&blend->reach, &(Box){.end = {blend->range.size[0], blend->range.size[1], 1}},
                      blend->whole);
}

void blend_free(const Blend *blend)
{
    const HostArray *arrays[] = {&blend->in,      &blend->out,     &blend->tally,
                                 &blend->old_out, &blend->new_out, &blend->new_tally};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free_array(arrays[i]);
}

void blend_refill(Blend *blend, int passes)
{
    static uint32_t seed; /* new contents each time, so that what a buffer held before cannot pass for them */
    seed += 1000;
    refill_array(&blend->in, seed);
    refill_array(&blend->out, seed + 1);
    refill_array(&blend->old_out, seed + 1);
    refill_array(&blend->new_out, seed + 1);
    refill_array(&blend->tally, seed);
    refill_array(&blend->new_tally, seed);
    uint32_t fault = 0;
    for (int pass = 0; pass < passes; pass++)
        for (int32_t i = 0; i < item_count(blend); i++)
            blend_item(&blend->rule, i, blend->in.values, 0, blend->new_out.values, 0,
                       blend->new_tally.values, 0, &fault);
}

Status blend_launch(Blend *blend, Program *program, FakeHeap *heap, Error *err)
{
    const Launch launch = {.program = program,
                           .range = blend->range,
                           .arg_count = BLEND_ARG_COUNT,
                           .args = blend->args,
                           .host = &heap->host,
                           .judge = blend->judge,
                           .passes = blend->passes,
                           .reach = &blend->reach,
                           .cannot_fail = !blend->can_fail,
                           .watcher = blend->watcher};
    Status status = launch_run(&launch, &blend->result, err);
    assert_int_equal(heap->pins, 0);
    return status;
}

static void expect_same(const HostArray *actual, const HostArray *expected)
{
    if (memcmp(actual->values, expected->values, actual->count * sizeof(uint32_t)) == 0)
        return;
    size_t i = 0;
    while (actual->values[i] == expected->values[i])
        i++;
    print_error("element %zu of %zu is wrong\n", i, actual->count);
    assert_int_equal(actual->values[i], expected->values[i]);
}

void blend_expect_done(const Blend *blend)
{
    expect_same(&blend->out, &blend->new_out);
    expect_same(&blend->tally, &blend->new_tally);
}

void blend_expect_untouched(const Blend *blend)
{
    expect_same(&blend->out, &blend->old_out);
    expect_counting(&blend->tally, blend->old_out.values[0] - 1);
}

size_t blend_expect_old_or_new(const Blend *blend)
{
    size_t changed = 0;
    for (size_t i = 0; i < blend->out.count; i++) {
        if (blend->out.values[i] == blend->old_out.values[i])
            continue;
        if (blend->out.values[i] != blend->new_out.values[i])
            assert_int_equal(blend->out.values[i], blend->new_out.values[i]);
        changed++;
    }
    return changed;
}

void blend_check(Blend *blend, Program *program, FakeHeap *heap)
{
    Error err = {0};
    blend_refill(blend, blend->passes ? blend->passes->count : 1);
    expect_ok(blend_launch(blend, program, heap, &err), &err);
    assert_int_equal(blend->result.fault.site, 0);
    blend_expect_done(blend);
}
