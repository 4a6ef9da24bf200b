/* Small functions that Numba's code expects of its own extension module. */
#include <math.h>
#include <stdint.h>

double numba_gamma(double x) { return tgamma(x); }
float numba_gammaf(float x) { return tgammaf(x); }
double numba_ldexp(double x, int exponent) { return ldexp(x, exponent); }
float numba_ldexpf(float x, int exponent) { return (float)ldexp(x, exponent); }
double numba_frexp(double x, int *exponent) { return frexp(x, exponent); }
float numba_frexpf(float x, int *exponent) { return (float)frexp(x, exponent); }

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

/* `np.dot` and `@`, for floats, in the terms of BLAS: matrices are by columns, and 't' turns one.
 * Numba only ever asks for the plain product, and so alpha and beta are ignored. */
static double item(char kind, const void *array, int64_t index) {
    return kind == 's' ? ((const float *)array)[index] : ((const double *)array)[index];
}

int numba_xxgemm(char kind, char turn_a, char turn_b, int64_t rows, int64_t columns, int64_t terms,
                 void *, void *a, int64_t a_stride, void *b, int64_t b_stride, void *, void *product,
                 int64_t stride) {
    for (int64_t column = 0; column < columns; column++)
        for (int64_t row = 0; row < rows; row++) {
            double sum = 0;
            for (int64_t at = 0; at < terms; at++)
                sum += item(kind, a, turn_a == 't' ? row * a_stride + at : at * a_stride + row) *
                       item(kind, b, turn_b == 't' ? at * b_stride + column : column * b_stride + at);
            if (kind == 's')
                ((float *)product)[column * stride + row] = (float)sum;
            else
                ((double *)product)[column * stride + row] = sum;
        }
    return 0;
}

int numba_xxgemv(char kind, char turn, int64_t m, int64_t n, void *, void *a, int64_t stride,
                 void *x, void *, void *y) {
    int64_t rows = turn == 't' ? n : m, terms = turn == 't' ? m : n;
    return numba_xxgemm(kind, turn, 'n', rows, 1, terms, 0, a, stride, x, 0, 0, y, 0);
}

int numba_xxdot(char kind, char, int64_t terms, void *x, void *y, void *sum) {
    return numba_xxgemm(kind, 't', 'n', 1, 1, terms, 0, x, 0, y, 0, 0, sum, 0);
}
