/* Small functions that Numba's code expects of its own extension module. */
#include <math.h>
#include <stdint.h>

double numba_gamma(double x) { return tgamma(x); }
float numba_gammaf(float x) { return tgammaf(x); }
double numba_ldexp(double x, int exponent) { return ldexp(x, exponent); }
float numba_ldexpf(float x, int exponent) { return ldexpf(x, exponent); }
double numba_frexp(double x, int *exponent) { return frexp(x, exponent); }
float numba_frexpf(float x, int *exponent) { return frexpf(x, exponent); }

/* Numba reshapes only contiguous arrays, so the new shape alone gives the strides. */
int numba_attempt_nocopy_reshape(int64_t, const int64_t *, const int64_t *, int64_t axes,
                                 const int64_t *shape, int64_t *strides, int64_t item_size,
                                 int is_by_columns) {
    for (int64_t step = 0; step < axes; step++) {
        int64_t axis = is_by_columns ? step : axes - 1 - step;
        strides[axis] = item_size;
        item_size *= shape[axis];
    }
    return 1;
}
