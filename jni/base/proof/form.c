#include "base/proof/form.h"

static const int64_t LARGEST_FACTOR = (int64_t)1 << 40;

Form form_constant(int64_t constant)
{
    return (Form){.constant = constant};
}

Form form_symbol(StepId symbol)
{
    return (Form){.count = 1, .symbols = {symbol}, .factors = {1}};
}

bool form_combine(Form *sum, int64_t a, const Form *first, int64_t b, const Form *second, int64_t constant)
{
    if (wide_abs(a) > LARGEST_FACTOR || wide_abs(b) > LARGEST_FACTOR)
        return false;
    Wide total = (Wide)a * first->constant + (Wide)b * second->constant + constant;
    if (total < INT64_MIN || total > INT64_MAX)
        return false;
    Form result = {.constant = (int64_t)total};
    for (uint32_t i = 0, j = 0; i < first->count || j < second->count;) {
        StepId left = i < first->count ? first->symbols[i] : UINT32_MAX;
        StepId right = j < second->count ? second->symbols[j] : UINT32_MAX;
        Wide factor = left <= right ? (Wide)a * first->factors[i++] : 0;
        factor += right <= left ? (Wide)b * second->factors[j++] : 0;
        if (factor == 0)
            continue;
        if (result.count == FORM_MAX_TERMS || wide_abs(factor) > LARGEST_FACTOR)
            return false;
        result.symbols[result.count] = left < right ? left : right;
        result.factors[result.count++] = (int64_t)factor;
    }
    *sum = result;
    return true;
}

bool form_has_same_terms(const Form *a, const Form *b)
{
    bool same = a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = a->symbols[i] == b->symbols[i] && a->factors[i] == b->factors[i];
    return same;
}

bool form_equals(const Form *a, const Form *b)
{
    return a->constant == b->constant && form_has_same_terms(a, b);
}

Wide floor_divide(Wide dividend, Wide divisor)
{
    if (divisor == 1)
        return dividend;
    return dividend / divisor - (dividend % divisor < 0);
}
