/* The maths builtins for which libclc is not within OpenCL's limits of error. Each calls libdevice
 * if that is there, and has a spare way for when it is not. As in maths_rounded.h, a __nv_ function
 * is libclc's builtin when there is no libdevice. maths.cl includes this once. */
PURE float __nv_expf(float), __nv_tgammaf(float), __nv_fmodf(float, float),
    __nv_remainderf(float, float);
PURE double __nv_exp(double), __nv_tgamma(double), __nv_fmod(double, double),
    __nv_remainder(double, double);

/* For double, either library serves for these three. */
BUILTIN double exp(double x)
{
    return __nv_exp(x);
}
BUILTIN double fmod(double x, double y)
{
    return __nv_fmod(x, y);
}
BUILTIN double remainder(double x, double y)
{
    return __nv_remainder(x, y);
}

/* For float, libclc loses the denormals of fmod, remainder and exp. */
BUILTIN float fmod(float x, float y)
{
    return __has_libdevice() ? __nv_fmodf(x, y) : (float)fmod((double)x, (double)y);
}

BUILTIN float remainder(float x, float y)
{
    return __has_libdevice() ? __nv_remainderf(x, y) : (float)remainder((double)x, (double)y);
}

BUILTIN float exp(float x)
{
    if (__is_relaxed())
        return native_exp(x);
    if (__has_libdevice())
        return __nv_expf(x);
    /* e^x is 2^(x log2 e). That power is split into a whole part and a rest, with log2 e in two
     * parts for precision. */
    float bounded = clamp(x, -110.0f, 100.0f), whole = rint(bounded * M_LOG2E_F);
    float rest = fma(bounded, (float)(M_LOG2E - M_LOG2E_F), fma(bounded, M_LOG2E_F, -whole));
    return x != x ? x : ldexp(native_exp2(rest), (int)whole);
}

/* gamma(x), as the product of the result's two lanes. That product may overflow where neither lane
 * does, and tgamma of a negative number has to divide by it. The method is Stirling's series, after
 * gamma(x) = gamma(x + 1) / x has raised the argument to 8 or more. */
static double2 gamma_in_parts(double x)
{
    double product = 1, steps = 0;
    for (; x + steps < 8; steps++)
        product *= x + steps;
    double z = fmin(x + steps, 200.0), r = 1 / (z * z), root = pow(z, z / 2 - 0.25);
    double series =
        1.0 / 12 -
        r * (1.0 / 360 -
             r * (1.0 / 1260 -
                  r * (1.0 / 1680 -
                       r * (1.0 / 1188 - r * (691.0 / 360360 -
                                              r * (1.0 / 156 - r * (3617.0 / 122400 -
                                                                    r * (43867.0 / 244188))))))));
    /* What z lost to rounding comes back by the slope of lgamma between 8 and 9. */
    const double slope = 2.08, root_of_two_pi = 2.5066282746310005024;
    double lost = steps > 0 ? x - (z - steps) : 0;
    double factor = fma(expm1(series / z + lost * slope), root_of_two_pi, root_of_two_pi);
    double first = root * exp(-z) * factor;
    return steps > 0 ? (double2)(first * root / product, 1) : (double2)(first, root);
}

/* libclc takes exp(lgamma(x)), which is some hundred ulp out. Below -1 this uses the reflection
 * gamma(x) = -pi / (x sin(pi x) gamma(-x)). */
BUILTIN double tgamma(double x)
{
    if (__has_libdevice())
        return __nv_tgamma(x);
    if (x != x || (x < 0 && x == floor(x)))
        return NAN;
    double2 parts = gamma_in_parts(x < -1 ? -x : x);
    if (x < -1)
        return -M_PI / (x * sinpi(x) * parts.x) / parts.y;
    if (x == 0)
        return 1 / x;
    return parts.x * parts.y;
}

BUILTIN float tgamma(float x)
{
    return __has_libdevice() ? __nv_tgammaf(x) : (float)tgamma((double)x);
}
